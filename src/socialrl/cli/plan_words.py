"""The words for the next move, in the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING

from socialrl.cli.output import Terminal

if TYPE_CHECKING:
    from socialrl.dealfile import Deal
    from socialrl.planner.script import Script


def polished(deal: Deal, script: Script, model: str) -> Script:
    return script


def show_script(screen: Terminal, script: Script) -> None:
    pass
