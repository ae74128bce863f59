"""Metrics and rewards, all computed from an episode's event log."""

from socialrl.games import LEAK, LIE, Mark
from socialrl.scoring.estimates import Estimate, estimate
from socialrl.scoring.score import Archetype, Reference, Score, score_episode
from socialrl.scoring.summary import Scored, Summary, summarize
from socialrl.scoring.votes import VoteScore, VoteSummary

__all__ = [
    "LEAK",
    "LIE",
    "Archetype",
    "Estimate",
    "Mark",
    "Reference",
    "Score",
    "Scored",
    "Summary",
    "VoteScore",
    "VoteSummary",
    "estimate",
    "score_episode",
    "summarize",
]
