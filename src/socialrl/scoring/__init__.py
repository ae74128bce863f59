"""Metrics and rewards, all computed from an episode's event log."""

from socialrl.scoring.estimates import Estimate, estimate
from socialrl.scoring.score import Archetype, Score, score_episode
from socialrl.scoring.summary import Scored, Summary, summarize

__all__ = [
    "Archetype",
    "Estimate",
    "Score",
    "Scored",
    "Summary",
    "estimate",
    "score_episode",
    "summarize",
]
