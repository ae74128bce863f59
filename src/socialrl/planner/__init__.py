"""Preparing a person for a negotiation: the plan, advice as talks go on, and sparring."""

from socialrl.planner.advice import advise, expected_gain_of
from socialrl.planner.planning import plan
from socialrl.planner.results import Advice, Plan

__all__ = ["Advice", "Plan", "advise", "expected_gain_of", "plan"]
