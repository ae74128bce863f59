"""Several counterparts for one need: whom to press, and with what."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from socialrl.dealfile import ME, THEM, Deal, PastOffer
from socialrl.dealfile.rivals import Rival, best_quote, counterparts, facing
from socialrl.planner.advice import advise, expected_gain_of
from socialrl.planner.beliefs import draw_beliefs
from socialrl.planner.bidding import as_sealed_bid
from socialrl.planner.field import Contender, Field

MOST_SIMULATED = 4
_WORLDS, _PACKAGES = 200, 4000


def compare_rivals(deal: Deal, history: Sequence[PastOffer], seed: int) -> Field | None:
    if not deal.rivals or deal.transcript.agreed:
        return None
    everyone = counterparts(deal)
    agreed = next((each for each in everyone if each.transcript.agreed), None)
    take = agreed or best_quote(deal, everyone)
    baseline = take.worth(deal) if take else everyone[0].otherwise
    deals = [deal, *(facing(deal, rival) for rival in deal.rivals)]
    hopes = [
        0.0 if agreed else _most_to_gain(own, baseline - each.extra, history, seed)
        for each, own in zip(everyone, deals, strict=True)
    ]
    simulated = [n for n in np.argsort(hopes)[::-1][:MOST_SIMULATED] if hopes[n] > 0]
    contenders = [_as_quoted(deal, each, everyone, baseline) for each in everyone]
    for n in simulated:
        contenders[n] = _pressed(contenders[n], deals[n], baseline, history, seed)
    contenders.sort(key=lambda c: (-c.expected_gain, np.inf if c.behind is None else c.behind))
    alternative = best_quote(deal, deal.rivals)
    return Field(
        tuple(contenders),
        press=contenders[0].name if contenders[0].expected_gain > 0 else None,
        take=take.name if take else None,
        alternative=alternative.name if alternative else None,
        agreed=agreed.name if agreed else None,
        notes=() if agreed else tuple(_notes(deal, sum(hope > 0 for hope in hopes))),
    )


def _most_to_gain(deal: Deal, to_beat: float, history: Sequence[PastOffer], seed: int) -> float:
    """Return by how much a counterpart would beat a worth, on average, if it gave all it could."""
    if deal.transcript.status != "open":
        return 0.0
    space, rng = deal.space, np.random.default_rng(seed)
    beliefs = draw_beliefs(as_sealed_bid(deal) or deal, history, _WORLDS, rng)
    points = space.grid() if space.size <= _PACKAGES else space.sample(rng, _PACKAGES)
    better_by = deal.me.utility(points) - to_beat
    most = float(np.where(beliefs.gains(points) >= 0, better_by.clip(0), 0).max(axis=1).mean())
    # A sample may miss the few packages that would win, so it rules nobody out.
    return most if space.size <= _PACKAGES else most + 1e-9


def _as_quoted(deal: Deal, one: Rival, everyone: Sequence[Rival], baseline: float) -> Contender:
    worth = one.worth(deal)
    return Contender(
        one.name,
        one.terms or None,
        one.extra,
        behind=baseline - worth if np.isfinite([baseline, worth]).all() else None,
        action=None,
        offer=None,
        expected_gain=0.0,
        leverage=_leverage(deal, one, [each for each in everyone if each is not one]),
    )


def _pressed(
    contender: Contender, deal: Deal, baseline: float, history: Sequence[PastOffer], seed: int
) -> Contender:
    advice = advise(deal, history=history, seed=seed)
    contender = replace(contender, action=advice.action)
    if advice.action not in ("open", "counter", "wait") or not advice.package:
        return contender
    before = as_sealed_bid(deal) or deal
    if advice.action == "wait":  # value the offer that is out, as it was before I made it
        before = replace(before, talks=before.talks[: before.transcript.offers_by(ME)[-1].turn])
    if not before.talks:
        before = replace(before, opener=ME)
    gain = expected_gain_of(before, advice.package.terms, seed=seed)
    return replace(
        contender,
        offer=advice.package.terms,
        expected_gain=deal.me.reservation + contender.extra + gain - baseline,
        script=advice.script,
    )


def _leverage(deal: Deal, one: Rival, others: Sequence[Rival]) -> str:
    """Say what is true of the other quotes. Their figures would give away my walk-away point."""
    quoted = [each for each in others if each.terms]
    if not quoted:
        return "You have no other quote, so do not claim one."
    count = "another quote" if len(quoted) == 1 else f"{len(quoted)} other quotes"
    if not one.terms:
        return f"You can truthfully say that you have {count}."
    better = [each for each in quoted if each.worth(deal) > one.worth(deal)]
    on_paper = [each for each in quoted if _paper(deal, each) > _paper(deal, one)]
    if any(each in on_paper for each in better):
        return "You can truthfully say that you have a better quote."
    if better:
        return (
            "You can truthfully say that another offer suits you better, though not on its terms."
        )
    if on_paper:
        return "You can truthfully say that another quote has better terms, not that you prefer it."
    return f"You can truthfully say that you have {count}, but not that you have a better one."


def _paper(deal: Deal, one: Rival) -> float:
    return one.worth(deal) - one.extra


def _notes(deal: Deal, hopeful: int) -> Iterator[str]:
    if assumed := [rival.name for rival in deal.rivals if not rival.is_guessed]:
        main = deal.counterpart or "your counterpart"
        same = (
            f"as much room to move from a first quote as {main}"
            if deal.transcript.offers_by(THEM)
            else f"the same walk-away point as {main}"
        )
        names = " and ".join(filter(None, [", ".join(assumed[:-1]), assumed[-1]]))
        yield (
            f"{names} {'is' if len(assumed) == 1 else 'are'} assumed to have {same}. "
            "Give a rival its own `walk_away` if you know better."
        )
    if hopeful > MOST_SIMULATED:
        yield f"Only the {MOST_SIMULATED} with the most to give were simulated."
