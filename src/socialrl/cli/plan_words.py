"""The words for the next move, in the terminal."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING

from socialrl.cli.output import Terminal, plain, say

if TYPE_CHECKING:
    from socialrl.dealfile import Deal
    from socialrl.planner.script import Script

_WIDEST = 100


def polished(deal: Deal, script: Script, model: str) -> Script:
    from socialrl.llm import load_model
    from socialrl.planner.script import polish

    return polish(deal, script, load_model(model))


def show_script(screen: Terminal, script: Script) -> None:
    screen.print("\nWhat to say", style="bold")
    say(screen, script.message)  # unwrapped, so that it can be pasted
    if script.notes:
        screen.print()
    for note in script.notes:
        _item(screen, "Note: ", note)
    if script.questions:
        screen.print("\nQuestions to ask", style="bold")
    for question in script.questions:
        _item(screen, "- ", question)
    if script.objections:
        screen.print("\nIf they say", style="bold")
    for objection in script.objections:
        _item(screen, "- ", f"“{objection.they_say}”")
        _item(screen, "  ", objection.answer)


def _item(screen: Terminal, lead: str, text: str) -> None:
    width, indent = min(screen.width, _WIDEST), " " * len(lead)
    say(screen, textwrap.fill(plain(text), width, initial_indent=lead, subsequent_indent=indent))
