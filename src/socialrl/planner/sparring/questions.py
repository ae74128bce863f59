"""The coach's questions. Each shows its moves in full, so that one answer is enough."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import Action, Talk
from socialrl.planner.sparring import coaching
from socialrl.planner.sparring.commands import command, is_no, is_okay, is_yes, plain_words
from socialrl.planner.sparring.worth import rounds_left, terms_words

_ENDINGS = {"accept": Action.ACCEPT, "walk away": Action.WALK_AWAY}


@dataclass(frozen=True)
class Option:
    words: tuple[str, ...]
    """Each of them chooses it. A button sends the first."""
    label: str
    move: Talk | None = None
    """None sends nothing."""


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[Option, ...]
    warned: bool = True
    """Whether the text holds every warning about its moves."""
    interrupted: bool = False
    """Whether a hint or the help came after it, which is what an `ok` may then refer to."""

    @property
    def is_confirmation(self) -> bool:
        return self.options[0].words[0] == "yes"

    @property
    def actions(self) -> set[Action | None]:
        return {option.move.action for option in self.options if option.move}

    def chosen_by(self, line: str) -> Option | None:
        if self.interrupted and is_okay(line):
            return None
        word = "no" if is_no(line) else "yes" if is_yes(line) else plain_words(line)
        word = re.sub(r"^(?:option|number) ", "", word)
        if (ending := _ENDINGS.get(command(line) or "")) and "?" not in line:
            return next((o for o in self.options if o.move and o.move.action is ending), None)
        return next((option for option in self.options if word in option.words), None)


def yes_or_no(text: str, move: Talk) -> Question:
    return Question(text, (Option(("yes",), "Yes", move), Option(("no",), "No")))


def confirmation(move: Talk, deal: Deal, preamble: str = "") -> Question:
    sentences = (preamble, f"{_doing(move, deal)}?", coaching.warning(move, deal), "(yes/no)")
    return yes_or_no(" ".join(filter(None, sentences)), move)


def doubt(why: str, moves: Sequence[Talk], talk: Talk, deal: Deal) -> Question:
    """Offer `moves`, the likeliest first, then sending `talk` as it is, then sending nothing."""
    options = [
        Option((), _doing(move, deal), move)
        for move in moves
        if move.action in (Action.OFFER, Action.ACCEPT, Action.WALK_AWAY)
    ]
    asking = "What do you mean?"
    if len(options) == 1 and options[0].move is moves[0]:
        label = options[0].label
        asking = f"Do you mean to {label[0].lower()}{label[1:]}?"
        options[0] = replace(options[0], words=("yes",))
    options.append(Option(("talk",), "Send it as plain talk", talk))
    return _numbered(f"Not sent yet: {why}. {asking}", options, deal)


def whose_terms(preamble: str, moves: Mapping[str, Talk], deal: Deal) -> Question:
    options = [
        Option((whose,), f"{whose.capitalize()}: {terms_words(deal, move.terms or {})}", move)
        for whose, move in moves.items()
    ]
    return _numbered(f"{preamble} Whose terms stand?", options, deal)


def in_effect(move: Talk, deal: Deal) -> Talk:
    """To offer their own terms is to accept them, and to refuse their last offer is to leave."""
    if move.action is Action.OFFER and move.terms == deal.transcript.position(THEM):
        return Talk(ME, text=move.text, action=Action.ACCEPT)
    if move.action is Action.REJECT and rounds_left(deal) <= 0:
        return Talk(ME, text=move.text, action=Action.WALK_AWAY)
    return move


def _numbered(asking: str, options: Sequence[Option], deal: Deal) -> Question:
    lines, numbered = [asking], []
    for number, option in enumerate((*options, Option(("no",), "Send nothing")), 1):
        warning = option.move and coaching.warning(option.move, deal)
        lines.append(f"{number}. {option.label}" + (f". {warning}" if warning else ""))
        numbered.append(replace(option, words=(str(number), *option.words)))
    return Question("\n".join(lines), tuple(numbered))


def _doing(move: Talk, deal: Deal) -> str:
    if move.action is Action.OFFER:
        return f"Offer {terms_words(deal, move.terms or {})}"
    if move.action is Action.ACCEPT:
        return f"Accept {terms_words(deal, deal.transcript.position(THEM) or {})}"
    return "Walk away with no deal"
