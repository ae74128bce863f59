"""Rules: moves, events, private views, and the one loop that plays an episode."""

from socialrl.games.bargaining import Bargaining
from socialrl.games.claims import Claim, ClaimKind
from socialrl.games.episode import Agent, Game, play
from socialrl.games.log import Ending, Episode, Event, Relationship, View
from socialrl.games.marks import LEAK, LIE, Mark
from socialrl.games.moves import Action, Move
from socialrl.games.roll_calls import RollCall, roll_calls
from socialrl.games.transcript import Talk, Transcript
from socialrl.llm import Tool, ToolCall
from socialrl.seeds import derive_seed

__all__ = [
    "LEAK",
    "LIE",
    "Action",
    "Agent",
    "Bargaining",
    "Claim",
    "ClaimKind",
    "Ending",
    "Episode",
    "Event",
    "Game",
    "Mark",
    "Move",
    "Relationship",
    "RollCall",
    "Talk",
    "Tool",
    "ToolCall",
    "Transcript",
    "View",
    "derive_seed",
    "play",
    "roll_calls",
]
