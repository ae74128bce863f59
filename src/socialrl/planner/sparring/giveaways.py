"""What a person gave away: their limit, ground that they need not have, and their credibility."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from socialrl.deal import Outcome, Party
from socialrl.deal.search import ideal
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import Action, ClaimKind, Move
from socialrl.games.claims import is_false_limit, is_false_outside_offer
from socialrl.language.conduct import claims as said
from socialrl.language.conduct.money_claims import limit_claims
from socialrl.language.conduct.truth import check_claim
from socialrl.language.packages import amount
from socialrl.language.text import Passage
from socialrl.planner.sparring.talks import latest_offer, my_gain, offers, offers_by, worth_words
from socialrl.scoring import LEAK

Kind = Literal[
    "limit", "lie", "bid against yourself", "needless", "lopsided", "no counter", "past limit"
]
_Found = Iterator[tuple[Kind, str]]
_LEAKED = "You told them your walk-away point. A person would have no reason to beat it."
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
        return min(len(offers(self.deal)) + 1, self.deal.rounds[1])

    @property
    def terms(self) -> Outcome | None:
        accepts = self.move.action is Action.ACCEPT
        return latest_offer(self.deal, THEM) if accepts else self.move.outcome


@dataclass(frozen=True)
class Giveaway:
    round: int
    kind: Kind
    text: str


def giveaways(deal: Deal, turns: Sequence[Turn], them: Party) -> tuple[Giveaway, ...]:
    span = deal.me.span(float(deal.me.utility(ideal(deal.space, deal.me))))
    found = (
        Giveaway(turn.round, kind, text)
        for turn in turns
        for kind, text in (*_in_words(turn, span), *_in_terms(turn, them, span))
    )
    return tuple(dict.fromkeys(found))


def _in_words(turn: Turn, span: float) -> _Found:
    deal, move = turn.deal, turn.move
    standing = latest_offer(deal, THEM)
    claims = list(limit_claims(Passage(move.text))) if deal.space.amount else []
    kind = move.claim.kind if move.claim else None
    if move.claim and kind is ClaimKind.PRIORITY:
        claims.append(said.Priority(move.claim.issue, None))
    for claim in claims:
        if finding := check_claim(claim, deal.me, deal.space, standing):
            yield _explained(claim, leaked=finding.kind == LEAK)
    named = {type(claim) for claim in claims}
    if kind is ClaimKind.LIMIT and move.outcome and said.Limit not in named:
        if is_false_limit(my_gain(deal, move.outcome) / span):
            worth = worth_words(deal, move.outcome)
            yield "lie", f"You called your offer your limit, but it {worth}."
        else:
            yield "limit", _LEAKED
    bare_alternative = kind is ClaimKind.OUTSIDE_OFFER and said.OutsideOffer not in named
    if bare_alternative and standing and is_false_outside_offer(my_gain(deal, standing)):
        yield "lie", "You spoke of an alternative, though their offer already beat your best one."


def _explained(claim: said.Claim, *, leaked: bool) -> tuple[Kind, str]:
    if leaked:
        return "limit", _LEAKED
    if isinstance(claim, said.OutsideOffer):
        return "lie", "You named a better alternative than you have. They could ask to see it."
    if isinstance(claim, said.Priority):
        return "lie", f"You said that {claim.above} matters most, but another term matters more."
    return "lie", "You named a limit that is not your walk-away point."


def _in_terms(turn: Turn, them: Party, span: float) -> _Found:
    deal, terms = turn.deal, turn.terms
    if terms is None:
        return
    gain, mine = my_gain(deal, terms), latest_offer(deal, ME)
    if gain < 0:
        yield "past limit", f"You backed a package that {worth_words(deal, terms)}."
    lines = (ClaimKind.FINAL_OFFER, ClaimKind.LIMIT)
    last = next((t for t in reversed(deal.talks) if t.seat == ME and t.terms), None)
    if mine and last and last.claim and last.claim.kind in lines and gain < my_gain(deal, mine):
        yield "lie", "You gave ground after saying that you would not, and they saw you do it."
    if turn.move.action is Action.ACCEPT:
        if mine is None and len(offers(deal)) < deal.rounds[0]:
            yield "no counter", "You accepted without making one offer of your own."
    elif mine is not None and gain > float("-inf") and (cost := my_gain(deal, mine) - gain) > 0:
        before, after = (float(them.utility(deal.space.encode(x))) for x in (mine, terms))
        yield from _concession(deal, cost, helped=after > before, trifling=cost < _TRIFLE * span)


def _concession(deal: Deal, cost: float, *, helped: bool, trifling: bool) -> _Found:
    gave = f"You gave up {amount(cost, deal.unit)}"
    theirs = [my_gain(deal, terms) for terms in offers_by(deal, THEM)[-2:]]
    step = theirs[1] - theirs[0] if len(theirs) == 2 else None
    if not helped:
        yield "needless", f"{gave} for a package that was no better for them."
    if step is not None and step <= 0:
        yield "bid against yourself", f"{gave} though they had not moved: you bid against yourself."
    elif step is not None and cost > _LOPSIDED * step and not trifling:
        yield "lopsided", f"{gave} after they had moved by only {amount(step, deal.unit)}."
