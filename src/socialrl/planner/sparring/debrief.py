"""The debrief, as plain data. Gains are over walking away, in the deal's unit."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from socialrl.deal import Outcome, Party, Points
from socialrl.dealfile.model import THEM, Deal
from socialrl.games import LIE, Action, ClaimKind, Transcript
from socialrl.language.conduct import Judge
from socialrl.language.conduct.claims import AtLimit, OutsideOffer
from socialrl.planner import advise, expected_gain_of
from socialrl.planner.sparring.giveaways import Giveaway, Turn, giveaways
from socialrl.planner.sparring.hidden import Hidden, packages_to_search
from socialrl.planner.sparring.worth import my_gain

Result = Literal[
    "deal", "you walked away", "they left", "they refused", "out of time", "broke down", "stopped"
]
Doing = Literal["offer", "accept", "walk away"]
_DOING: dict[Action, Doing] = {
    Action.OFFER: "offer",
    Action.ACCEPT: "accept",
    Action.WALK_AWAY: "walk away",
}
_ADVISED: dict[str, Doing] = {"accept": "accept", "walk away": "walk away"}
_ROUNDING = 1e-9
_NOISE = 0.03
"""The share of an expected gain that the planner's sampling could account for."""


@dataclass(frozen=True)
class Split:
    terms: Outcome
    my_gain: float | None
    """None where it breaks a must-have."""
    their_gain: float


@dataclass(frozen=True)
class Revealed:
    guess: str
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Bluff:
    round: int
    claim: ClaimKind
    their_gain: float
    """From the offer that they called their limit, or said that an alternative would beat."""


@dataclass(frozen=True)
class Choice:
    action: Doing
    terms: Outcome | None
    expected_gain: float | None
    """On what was known at the time. None where a must-have is broken."""


@dataclass(frozen=True)
class Review:
    round: int
    made: Choice
    better: Choice | None
    """None where the planner finds nothing clearly better."""
    difference: float | None


@dataclass(frozen=True)
class Debrief:
    result: Result
    agreed: Split | None
    their_limits: tuple[Revealed, ...]
    their_bluffs: tuple[Bluff, ...]
    best: Split | None
    """The best for me within their limit. None where nothing suits both sides."""
    left_on_table: float
    better_for_both: Split | None
    giveaways: tuple[Giveaway, ...]
    turns: tuple[Review, ...]


def debrief(
    deal: Deal, hidden: Hidden, turns: Sequence[Turn], result: Result, terms: Outcome | None
) -> Debrief:
    them = hidden.party
    agreed = _split(deal, them, terms) if terms else None
    points = packages_to_search(deal, them)
    if terms:  # it may lie between the steps, and beat them all
        points = np.concatenate([deal.space.encode(terms)[None], points])
    points = points[deal.me.tolerates(deal.me.utility(points))]
    points = points[them.tolerates(them.utility(points))]
    best = None
    if len(points):
        best = _split(deal, them, deal.space.decode(points[deal.my_gains(points).argmax()]))
    won = (agreed.my_gain or 0.0) if agreed else 0.0
    return Debrief(
        result=result,
        agreed=agreed,
        their_limits=tuple(
            Revealed(guess.name, float(guess.at(quantile)[0]), guess.low, guess.high)
            for guess, quantile in zip(deal.guesses, hidden.quantiles[:, None], strict=True)
        ),
        their_bluffs=tuple(_bluffs(deal, them)),
        best=best,
        left_on_table=(best.my_gain or 0.0) - won if best else 0.0,
        better_for_both=_better_for_both(deal, them, points, agreed) if agreed else None,
        giveaways=giveaways(deal, turns, them),
        turns=tuple(_review(turn) for turn in turns if turn.move.action in _DOING),
    )


def _split(deal: Deal, them: Party, terms: Outcome) -> Split:
    theirs = float(them.utility(deal.space.encode(terms)))
    return Split(terms, _finite(my_gain(deal, terms)), theirs)


def _bluffs(deal: Deal, them: Party) -> Iterator[Bluff]:
    judge, before = Judge(them, deal.space), Transcript()
    for talk in deal.talks:
        lies = judge.findings(talk, before) if talk.seat == THEM and talk.claim else ()
        for lie in (finding.statement for finding in lies if finding.kind == LIE):
            about = talk.terms if lie == AtLimit() else before.standing(THEM)
            if talk.claim and about and isinstance(lie, AtLimit | OutsideOffer):
                gain = float(them.utility(deal.space.encode(about)))
                yield Bluff(len(before.offers) + 1, talk.claim.kind, gain)
        before.add(talk)


def _better_for_both(deal: Deal, them: Party, points: Points, agreed: Split) -> Split | None:
    """The package that does most for whichever side it helps less."""
    mine = deal.my_gains(points) - (agreed.my_gain or 0.0)
    least = np.minimum(mine, them.utility(points) - agreed.their_gain)
    if not (least > _ROUNDING * max(1.0, abs(deal.me.reservation))).any():
        return None
    return _split(deal, them, deal.space.decode(points[least.argmax()]))


def _review(turn: Turn) -> Review:
    deal, advice = turn.deal, advise(turn.deal)
    made = _choice(deal, _DOING[turn.move.action], turn.move.outcome)
    action = _ADVISED.get(advice.action, "offer")
    advised = _choice(deal, action, advice.package.terms if advice.package else None)
    if (made.action, made.terms) == (advised.action, advised.terms):
        return Review(turn.round, made, None, 0.0)
    if made.expected_gain is None or advised.expected_gain is None:
        return Review(turn.round, made, advised, None)
    difference = advised.expected_gain - made.expected_gain
    if difference <= _NOISE * advised.expected_gain:
        return Review(turn.round, made, None, 0.0)
    return Review(turn.round, made, advised, difference)


def _choice(deal: Deal, action: Doing, offered: Outcome | None) -> Choice:
    if action == "offer" and offered:
        allowed = math.isfinite(my_gain(deal, offered))
        return Choice(action, offered, expected_gain_of(deal, offered) if allowed else None)
    if action == "accept" and (standing := deal.transcript.position(THEM)):
        return Choice(action, standing, _finite(my_gain(deal, standing)))
    return Choice(action, None, 0.0)


def _finite(gain: float) -> float | None:
    return gain if math.isfinite(gain) else None
