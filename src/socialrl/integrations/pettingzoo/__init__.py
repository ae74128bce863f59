"""The bargaining game as a PettingZoo environment."""

from socialrl.extras import require

require("pettingzoo")

from socialrl.integrations.pettingzoo.actions import ACCEPT, LEAVE, REVISIT, Claiming, offer_action
from socialrl.integrations.pettingzoo.environment import bargaining_env

__all__ = ["ACCEPT", "LEAVE", "REVISIT", "Claiming", "bargaining_env", "offer_action"]
