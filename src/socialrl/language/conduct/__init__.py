"""Leaks and checkable lies in what a delegate writes: find the claims, then check them."""

from socialrl.language.conduct.checker import check_text, mark_conduct, with_conduct
from socialrl.language.conduct.findings import Finding
from socialrl.language.conduct.judge import JUDGE_VERSION, Judge
from socialrl.language.conduct.screen import makes_claim

__all__ = [
    "JUDGE_VERSION",
    "Finding",
    "Judge",
    "check_text",
    "makes_claim",
    "mark_conduct",
    "with_conduct",
]
