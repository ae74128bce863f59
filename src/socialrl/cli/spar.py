"""`socialrl spar`"""

import io
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.text import Text

from socialrl.cli import options
from socialrl.cli.output import console, plain, print_json

if TYPE_CHECKING:
    from socialrl.planner.sparring import Reply, Sparring

_STYLES = {"you": "", "them": "bold", "coach": "cyan"}
_PROMPT = "You    "


def spar(
    deal: Annotated[Path, typer.Argument(help="A deal file.")],
    persona: Annotated[
        str, typer.Option(metavar="NAME", help="One of plain, friendly, tough, bluffer or hurried.")
    ] = "plain",
    counterpart: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="Who makes their moves, such as fitted:FILE."),
    ] = None,
    model: options.SparringModel = None,
    seed: Annotated[
        int | None,
        typer.Option(min=0, help="The same seed gives the same counterpart.", show_default="new"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Practise a deal in plain words against a counterpart with hidden limits."""
    from socialrl.dealfile import read_deal
    from socialrl.llm import load_model
    from socialrl.planner.sparring import Sparring, debrief_sections

    # A debrief reveals the limits, so the next practice needs new ones.
    seed = secrets.randbelow(100_000) if seed is None else seed
    voice = load_model(model) if model else None
    sparring = Sparring(
        read_deal(deal), persona=persona, model=voice, seed=seed, counterpart=counterpart
    )
    screen = console(stderr=as_json)
    _show(screen, sparring.transcript)
    with suppress(KeyboardInterrupt):
        _converse(sparring, screen)
    if sparring.progress.question:
        screen.print("The last question got no answer, so nothing was sent.")
    with console(stderr=True).status("Going over your moves"):
        debrief = sparring.debrief()
    for section in debrief_sections(debrief, sparring.deal):
        screen.print(f"\n{section.title}", style="bold")
        for line in section.lines:
            _print_indented(screen, "- ", line)
    again = f"--persona {persona} --seed {seed}" + (
        f" --counterpart {counterpart}" * bool(counterpart)
    )
    screen.print(plain(f"\nTo meet the same counterpart again: {again}"))
    if as_json:
        played = {"seed": seed, "persona": persona, "transcript": sparring.transcript}
        print_json(asdict(debrief) | played)


def _converse(sparring: "Sparring", screen: Console) -> None:
    from socialrl.planner.sparring.commands import command

    for line in _lines(screen):
        if sparring.result and command(line.strip()) != "undo":
            return
        _show(screen, sparring.say(line))
        if sparring.result == "stopped":
            return
        if sparring.result and sys.stdin.isatty():
            last_chance = "The talks are over. Press Enter for the debrief, or type undo."
            _print_indented(screen, "Coach".ljust(len(_PROMPT)), last_chance, _STYLES["coach"])


def _lines(screen: Console) -> Iterator[str]:
    """Yield the user's lines. Piped ones are echoed as though they had been typed."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    if not sys.stdin.isatty():
        for line in sys.stdin:
            _print_indented(screen, _PROMPT, line.strip())
            yield line
        return
    with suppress(ImportError):
        import readline  # noqa: F401  (it gives input() editing and history)
    try:
        while True:
            # Only input()'s own prompt survives editing, but it would go to standard output.
            yield screen.input(_PROMPT) if screen.stderr else input(_PROMPT)
    except EOFError:
        screen.print()


def _show(screen: Console, replies: Iterable["Reply"]) -> None:
    for reply in replies:
        label = reply.speaker.capitalize().ljust(len(_PROMPT))
        _print_indented(screen, label, reply.text, _STYLES[reply.speaker])


def _print_indented(screen: Console, label: str, text: str, style: str = "") -> None:
    """Print wrapped text after `label`, with a hanging indent."""
    lines = Text(plain(text)).wrap(screen, max(screen.width - len(label), 20))
    for number, line in enumerate(lines):
        margin = " " * len(label) if number else label
        screen.print(margin + line.plain.rstrip(), style=style, soft_wrap=True)
