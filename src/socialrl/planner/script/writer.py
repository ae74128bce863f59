"""Put together the fullest message that passes every check, with what may follow it."""

from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM, Deal, Talk
from socialrl.games import Action, Move
from socialrl.language.packages import split_currency
from socialrl.language.wording import phrase
from socialrl.planner.script import follow_up, outlines
from socialrl.planner.script.checker import Checker
from socialrl.planner.script.grounds import Ground, bare_mention, grounds_for, left_out, why_stopped
from socialrl.planner.script.outlines import Outline
from socialrl.planner.script.position import Position

_MOST_REASONS, _MOST_QUESTIONS, _MOST_OBJECTIONS = 3, 3, 4


@dataclass(frozen=True)
class Rebuttal:
    they_say: str
    answer: str


@dataclass(frozen=True)
class Script:
    message: str
    questions: tuple[str, ...] = ()
    objections: tuple[Rebuttal, ...] = ()
    """The likeliest first."""
    reasons: tuple[str, ...] = ()
    """The sentences of the message that give my reasons."""
    notes: tuple[str, ...] = ()
    """For me alone: when to send the message, and which of my reasons were left out and why."""


class _Draft(NamedTuple):
    greeting: str = ""
    opening: str = ""
    grounds: tuple[Ground, ...] = ()
    move: str = ""
    closing: str = ""

    @property
    def text(self) -> str:
        reasons = (each.sentence for each in sorted(self.grounds, key=lambda g: g.is_competing))
        lead = " ".join([self.opening, *reasons]).strip() + ("\n\n" if self.grounds else " ")
        move = self.move + ("\n\n" if "\n" in self.move else " ") + self.closing
        return f"{self.greeting}\n\n{(lead + move).strip()}".strip()


def script_for(deal: Deal, action: str, terms: Outcome | None) -> Script | None:
    """Write words for an advised move. Return None if it needs none, or the guard forbids it."""
    if action == "accept":
        terms = terms or deal.transcript.standing(ME)
    position = Position(deal, terms)
    if not (planned := _planned(position, action)):
        return None
    move, outline = planned
    checker = Checker(position.deal, move)
    if any(each.certain and each.kind != "leak" for each in checker.inherent):
        return None
    grounds, notes = grounds_for(position) if move.action is Action.OFFER else ([], [])
    mention = bare_mention(position) if move.action is Action.OFFER else None
    name = deal.counterpart
    greeting = f"Hi {name}," if name[:1].isupper() else "Hello,"
    draft = _Draft(
        greeting,
        next(iter(outline.opening), ""),
        _first_choice(grounds, mention),
        outline.move[0],
        next(iter(outline.closing), ""),
    )
    if checker.fault(draft.text):
        draft, stopped = _built_up(greeting, outline, grounds, mention, checker, move)
        notes += stopped.values()
        grounds = [each for each in grounds if each not in stopped]
    # A reason that the message had no room for makes the better answer.
    spare = sorted((g for g in grounds if not g.is_competing), key=lambda g: g in draft.grounds)
    expected = follow_up.objections(position, action, [each.sentence for each in spare])
    rebuttals = (
        Rebuttal(they_say, answer)
        for they_say, answers in expected
        if (answer := next(filter(checker.may_follow, answers), None))
    )
    questions = filter(checker.may_follow, follow_up.questions(position, action))
    return Script(
        draft.text,
        tuple(islice(questions, _MOST_QUESTIONS if move.action is Action.OFFER else 2)),
        tuple(islice(rebuttals, _MOST_OBJECTIONS)),
        tuple(each.sentence for each in draft.grounds),
        (*_cautions(position, action, checker), *notes),
    )


def plainest(deal: Deal, action: Action, terms: Outcome | None) -> Talk:
    """Return the move in the stock words, which are always read exactly."""
    currency = split_currency(deal.unit)[0]
    text = phrase(Move(action, terms), deal.space, speaker=ME, currency=currency)
    return Talk(ME, terms, text=text, action=action)


def _planned(position: Position, action: str) -> tuple[Talk, Outline] | None:
    deal, terms = position.deal, position.terms
    match action:
        case "open" | "counter" if terms:
            return plainest(deal, Action.OFFER, terms), outlines.offering(position, terms)
        case "accept" if terms:
            return plainest(deal, Action.ACCEPT, terms), outlines.accepting(position, terms)
        case "walk away":
            return plainest(deal, Action.WALK_AWAY, None), outlines.leaving(position)
        case "wait":
            return Talk(ME, action=Action.SAY), outlines.waiting(position)
        case "withdraw":
            return Talk(ME, withdraws=True), outlines.withdrawing()
    return None


def _first_choice(grounds: list[Ground], mention: Ground | None) -> tuple[Ground, ...]:
    unnamed = [mention] if mention and not any(each.is_competing for each in grounds) else []
    return (*unnamed, *grounds)[:_MOST_REASONS]


def _built_up(
    greeting: str,
    outline: Outline,
    grounds: list[Ground],
    mention: Ground | None,
    checker: Checker,
    move: Talk,
) -> tuple[_Draft, dict[Ground, str]]:
    """Add one part at a time, keeping each that passes. Also return why reasons were stopped."""

    def first_safe(draft: _Draft, options: list[_Draft]) -> _Draft:
        return next((each for each in options if not checker.fault(each.text)), draft)

    openings = [*outline.opening, ""]
    starts = [
        _Draft(greeting, opening, move=words) for words in outline.move for opening in openings
    ]
    starts += [_Draft(move=words) for words in outline.move]
    draft, stopped = first_safe(_Draft(move=move.text or outline.move[-1]), starts), {}
    competing = [each for each in grounds if each.is_competing]
    for ground in (*competing, *filter(None, [mention]), *grounds[len(competing) :]):
        is_said = ground is mention and draft.grounds
        if is_said or len(draft.grounds) == _MOST_REASONS:
            continue
        fuller = draft._replace(grounds=(*draft.grounds, ground))
        if fault := checker.fault(fuller.text):
            competes = ground.is_competing and ground is not mention
            stopped[ground] = left_out(ground.typed, why_stopped(fault), competing=competes)
        else:
            draft = fuller
    return first_safe(draft, [draft._replace(closing=each) for each in outline.closing]), stopped


def _cautions(position: Position, action: str, checker: Checker) -> list[str]:
    deal, cautions = position.deal, []
    if action == "wait" and position.is_advertised:
        cautions.append("Send this when someone gets in touch, and let them make an offer.")
    elif action == "wait" and position.mine and deal.talks[-1].seat == ME:
        cautions.append("Send this only if they go quiet for a few days.")
    if action == "open" and not deal.talks and deal.opener == THEM and not deal.bidders:
        cautions.append("Let them go first. Before you send this, check that it beats their offer.")
    if doubts := [each for each in checker.inherent if each.kind != "leak"]:
        cautions.append(f"Think before you send this: {doubts[0].reason}.")
    elif checker.inherent:
        cautions.append("These terms include a figure from your walk-away point. Do not say so.")
    return cautions
