"""`socialrl delegate`"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from socialrl.cli.commands import new_app
from socialrl.cli.output import Terminal, say
from socialrl.files import InputError, read_bytes, read_text

if TYPE_CHECKING:
    from socialrl.deal import Outcome
    from socialrl.delegate import Delegate, Turn

State = Annotated[Path, typer.Option(metavar="DIR", help="The folder that holds these talks.")]
_MOVES = 'terms such as "price=7400, years=2", or accept, reject, walk away, withdraw or nothing'


@dataclass(frozen=True)
class Talks:
    state: State
    model: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="A model to read and word. It never sees your limit."),
    ] = None

    def open(self) -> Delegate:
        from socialrl.delegate import Delegate
        from socialrl.llm import load_model

        return Delegate(self.state, model=load_model(self.model) if self.model else None)


def start(
    *,
    screen: Terminal,
    deal: Annotated[Path, typer.Argument(help="A deal file for two sides.")],
    talks: Talks,
    may_accept: Annotated[
        bool, typer.Option("--may-accept", help="Let it close a deal without asking you.")
    ] = False,
    signature: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Text to put under each reply.")
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(min=0, help="Mixes its offers; 0 does not.", show_default="a new secret"),
    ] = None,
) -> None:
    """Begin talks, and write the opening if it is your turn."""
    signed = read_text(signature) if signature else ""
    _show(screen, talks.open().start(deal, may_accept=may_accept, signature=signed, seed=seed))


def receive(
    *,
    screen: Terminal,
    file: Annotated[Path, typer.Argument(help="Their message, as text or .eml, or - for stdin.")],
    talks: Talks,
    id: Annotated[
        str | None, typer.Option(help="Tells apart two messages that have the same words.")
    ] = None,
) -> None:
    """Read their message, and write the reply or ask you."""
    message = sys.stdin.buffer.read() if str(file) == "-" else read_bytes(file)
    try:
        _show(screen, talks.open().receive(message, id=id))
    except InputError as error:
        raise InputError(str(error).replace("the message:", f"{file}:", 1)) from None


def approve(
    *,
    screen: Terminal,
    talks: Talks,
    reading: Annotated[
        str | None, typer.Option(metavar="MOVE", help=f"What their message means: {_MOVES}.")
    ] = None,
    move: Annotated[
        str | None, typer.Option(metavar="MOVE", help="Your move, in place of the proposal.")
    ] = None,
) -> None:
    """Approve the proposal, correct the reading, or give another move."""
    _show(screen, talks.open().approve(reading=reading, move=move))


def status(screen: Terminal, state: State) -> None:
    """Show where the talks stand, and the latest answer again."""
    _show(screen, Talks(state).open().status())


def _show(screen: Terminal, turn: Turn) -> None:
    from dataclasses import asdict

    say(screen, f"Status: {turn.status.replace('_', ' ')}. {turn.reason}")
    if question := turn.question:
        if question.message is not None:
            _block(screen, "They wrote", question.message)
        if read := question.reading:
            say(screen, f"Read as: {_move(read.action, read.terms) if read.action else 'unclear'}")
            for candidate in read.candidates:
                say(screen, f"It may mean: {_move(candidate.action, candidate.terms)}")
        if question.proposal:
            _block(screen, "Proposed reply", question.proposal.text)
        say(screen, "\nRun `socialrl delegate approve`, alone or with --reading or --move.")
    elif turn.status == "agreed":
        say(screen, f"Terms: {_terms(turn.terms)}")
    if turn.reply:
        _block(screen, "Reply to send", turn.reply)
    if asked := turn.by_model + turn.replaced:
        say(screen, f"\nThe model's wording was replaced in {turn.replaced} of {asked} replies.")
    screen.json(asdict(turn))


def _block(screen: Terminal, title: str, text: str) -> None:
    screen.print(f"\n{title}", style="bold")
    say(screen, text)


def _move(action: str, terms: Outcome | None) -> str:
    return f"{'no move' if action == 'say' else action.replace('_', ' ')} {_terms(terms)}".strip()


def _terms(terms: Outcome | None) -> str:
    return ", ".join(f"{name}={value}" for name, value in (terms or {}).items())


app = new_app(
    "delegate", "Negotiate by message, and stop for a person.", start, receive, approve, status
)
