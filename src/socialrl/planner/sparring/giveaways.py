"""What a person gave away: their limit, ground that they need not have, and their credibility."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from socialrl.deal import Outcome, Party
from socialrl.deal.search import ideal
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import LEAK, Action, Move, Talk
from socialrl.language.conduct import Finding, Judge
from socialrl.language.conduct.claims import AtLimit, Final, Limit, OutsideOffer, PastLimit
from socialrl.language.packages import amount
from socialrl.planner.sparring.worth import my_gain, worth_words

Kind = Literal[
    "limit", "lie", "bid against yourself", "needless", "lopsided", "no counter", "past limit"
]
_Found = Iterator[tuple[Kind, str]]
_LEAKED = "You told them your walk-away point. A person would have no reason to beat it."
_LIES: dict[type, str] = {
    AtLimit: "You called your offer your limit, but you had room to go further.",
    Limit: "You named a limit that is not your walk-away point.",
    PastLimit: "You said that an amount was past your limit, but it was not.",
    OutsideOffer: "You claimed a better alternative than you have. They could ask to see it.",
    Final: "You gave ground after saying that you would not, and they saw you do it.",
}
_LOPSIDED = 2.0
_TRIFLE = 0.05
"""As a share of the most that I could gain. Smaller concessions pass without remark."""


@dataclass(frozen=True)
class Turn:
    deal: Deal
    """With the talks before this move: all that was known at the time."""
    move: Move

    @property
    def round(self) -> int:
        return min(len(self.deal.transcript.offers) + 1, self.deal.rounds[1])

    @property
    def terms(self) -> Outcome | None:
        accepts = self.move.action is Action.ACCEPT
        return self.deal.transcript.position(THEM) if accepts else self.move.outcome


@dataclass(frozen=True)
class Giveaway:
    round: int
    kind: Kind
    text: str


def giveaways(deal: Deal, turns: Sequence[Turn], them: Party) -> tuple[Giveaway, ...]:
    span = deal.me.span(float(deal.me.utility(ideal(deal.space, deal.me))))
    judge = Judge(deal.me, deal.space, deal.title)
    found = (
        Giveaway(turn.round, kind, text)
        for turn in turns
        for kind, text in (*_in_words(turn, judge), *_in_terms(turn, them, span))
    )
    return tuple(dict.fromkeys(found))


def _in_words(turn: Turn, judge: Judge) -> _Found:
    # A person's claims are in their words. The move's own claim is only what the other side heard.
    talk = replace(Talk.of_move(ME, turn.move), claim=None)
    for finding in judge.findings(talk, turn.deal.transcript):
        if finding.certain:
            yield "limit" if finding.kind == LEAK else "lie", _explained(finding)


def _explained(finding: Finding) -> str:
    if finding.kind == LEAK:
        return _LEAKED if finding.statement else f"Your message {finding.reason}."
    return _LIES.get(type(finding.statement), f"Your message {finding.reason}.")


def _in_terms(turn: Turn, them: Party, span: float) -> _Found:
    deal, terms = turn.deal, turn.terms
    if terms is None:
        return
    gain, mine = my_gain(deal, terms), deal.transcript.position(ME)
    if gain < 0:
        yield "past limit", f"You backed a package that {worth_words(deal, terms)}."
    if turn.move.action is Action.ACCEPT:
        if mine is None and len(deal.transcript.offers) < deal.rounds[0]:
            yield "no counter", "You accepted without making one offer of your own."
    elif mine is not None and gain > float("-inf") and (cost := my_gain(deal, mine) - gain) > 0:
        before, after = (float(them.utility(deal.space.encode(x))) for x in (mine, terms))
        yield from _concession(deal, cost, helped=after > before, trifling=cost < _TRIFLE * span)


def _concession(deal: Deal, cost: float, *, helped: bool, trifling: bool) -> _Found:
    gave = f"You gave up {amount(cost, deal.unit)}"
    theirs = [my_gain(deal, offer.terms) for offer in deal.transcript.offers_by(THEM)[-2:]]
    step = theirs[1] - theirs[0] if len(theirs) == 2 else None
    if not helped:
        yield "needless", f"{gave} for a package that was no better for them."
    if step is not None and step <= 0:
        yield "bid against yourself", f"{gave} though they had not moved: you bid against yourself."
    elif step is not None and cost > _LOPSIDED * step and not trifling:
        yield "lopsided", f"{gave} after they had moved by only {amount(step, deal.unit)}."
