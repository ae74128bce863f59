"""Words for my next move. See docs/negotiating/words.md."""

from socialrl.planner.script.polish import polish
from socialrl.planner.script.writer import Rebuttal, Script, script_for

__all__ = ["Rebuttal", "Script", "polish", "script_for"]
