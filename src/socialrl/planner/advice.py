"""Advice on my next move, with the reason for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from socialrl.deal import Outcome
from socialrl.dealfile.history import PastOffer
from socialrl.dealfile.model import Deal
from socialrl.dealfile.queries import likely_typo
from socialrl.files import InputError
from socialrl.language.packages import amount
from socialrl.planner.bidding import as_sealed_bid
from socialrl.planner.ending import ending_of
from socialrl.planner.ladders import Ladders, Search, Trials
from socialrl.planner.results import Advice, Step
from socialrl.planner.script import script_for
from socialrl.planner.simulator import NONE, Indices, Player, Talks, take
from socialrl.planner.situation import Situation, build_situation
from socialrl.planner.tree import Tree
from socialrl.strategy.choices import ACCEPT, LEAVE

_QUICK_WORLDS, _QUICK_SAMPLE = 2000, 400
_NOT_WORTH_THE_RISK = 0.98


@dataclass(frozen=True)
class SearchResult:
    """The best player that a search found, and the ladders that it tried."""

    player: Player
    search: Search
    trials: Trials
    talks: Talks
    """The negotiations that were searched: those that reach my next turn."""


def advise(deal: Deal, *, history: Sequence[PastOffer] = (), seed: int = 0) -> Advice:
    """Advise on the next move alone, from a smaller simulation than a plan's."""
    if ending := ending_of(deal):
        return Advice("closed", None, ending.summary, ending=ending)
    if question := likely_typo(deal):
        raise InputError(question)
    situation = build_situation(as_sealed_bid(deal) or deal, history, _QUICK_WORLDS, seed)
    step, _ = Tree(situation, depth=1, searches=False).grow(
        find_best(situation, _QUICK_SAMPLE).player
    )
    return with_script(deal, advice_from(situation, step))


def with_script(deal: Deal, advice: Advice) -> Advice:
    terms = advice.package.terms if advice.package else None
    return replace(advice, script=script_for(deal, advice.action, terms))


def expected_gain_of(deal: Deal, terms: Outcome, *, seed: int = 0) -> float:
    """Estimate my gain from offering these terms now, and playing well afterwards."""
    situation = build_situation(deal, (), _QUICK_WORLDS, seed, also=deal.space.encode(terms)[None])
    first = situation.packages.index(terms)
    ladder = Search(situation.simulator, situation.talks, _QUICK_SAMPLE).run(first).best
    return _gain_after_offering(situation, first, ladder)


def find_best(situation: Situation, sample: int) -> SearchResult:
    simulator, talks = situation.simulator, situation.talks
    if not situation.my_turn:
        answered = simulator.step(talks, simulator.their_choice(talks), mine=False)
        talks = answered if answered.over.all() else take(answered, ~answered.over)
    search = Search(simulator, talks, sample)
    trials = search.run()
    ladder = search.refine(trials.best, talks)
    return SearchResult(
        _with_first_answer(situation, ladder) if situation.my_turn else ladder,
        search,
        trials,
        talks,
    )


def _with_first_answer(situation: Situation, ladder: Ladders) -> Player:
    """Answer the real offer on the table by comparing it with the gain from going on."""
    talks = situation.talks
    standing = -np.inf if talks.standing[0] == NONE else situation.packages.gains[talks.standing[0]]
    first, going_on = int(replace(ladder, settles=np.full(1, 1 + 1e-9))(talks).max()), 0.0
    if first >= 0:
        going_on = _gain_after_offering(situation, first, ladder)
    if standing >= _NOT_WORTH_THE_RISK * going_on:
        first = ACCEPT
    elif first < 0 or not (situation.ceilings >= 0).any():
        first = LEAVE

    def player(now: Talks) -> Indices:
        return np.full(len(now.world), first) if len(now.offers) == ladder.start else ladder(now)

    return player


def _gain_after_offering(situation: Situation, package: int, player: Player) -> float:
    simulator, talks = situation.simulator, situation.talks
    offered = simulator.step(talks, np.full(len(talks.world), package), mine=True)
    return float(simulator.gains(simulator.play_out(offered, player, mine=False)).mean())


def next_offer(step: Step) -> Step | None:
    """Return the step with my next offer, following their likeliest answer."""
    if step.action == "offer":
        return step
    return following_offer(step)


def following_offer(step: Step) -> Step | None:
    later = [a for a in step.answers if a.next is not None and a.next.action == "offer"]
    return max(later, key=lambda answer: answer.probability).next if later else None


def advice_from(situation: Situation, step: Step) -> Advice:
    talks, unit = situation.talks, situation.deal.unit
    expect = f"you can expect to gain {amount(step.expected_gain, unit)} over no deal, on average"
    if step.action == "accept":
        reason = f"Their offer {_vs_no_deal(situation)}, and pressing on would not pay."
        return Advice("accept", step.package, reason)
    if not (situation.ceilings >= 0).any():
        return Advice("walk away", None, "Nothing that they could accept is within your limit.")
    if step.action == "walk away":
        return Advice("walk away", None, f"Their offer {_vs_no_deal(situation)}, and time is up.")
    if step.action == "offer" and talks.offers:
        return Advice(
            "counter", step.package, f"Their offer {_vs_no_deal(situation)}. Go on, and {expect}."
        )
    if step.action == "offer":
        return Advice("open", step.package, f"Start here, and {expect}.")
    if talks.offers and situation.packages.gains[talks.standing[0]] < 0:
        reason = f"Your own offer {_vs_no_deal(situation)}. Take it back before they accept it."
        return Advice("withdraw", None, reason)
    if talks.offers:
        reason = "Your offer stands. To better it before they answer is to bid against yourself."
        if situation.deal.talks[-1].terms is None:
            reason += " Ask them for an answer by a set time."
        return Advice("wait", situation.package(talks.standing[0]), reason)
    if (counter := following_offer(step)) and counter.package:
        package = situation.package(situation.packages.index(counter.package.terms))
        return Advice("open", package, f"They go first. Answer with this, and {expect}.")
    return Advice(
        "wait", None, f"They go first. Take their offer if it beats no deal, and {expect}."
    )


def _vs_no_deal(situation: Situation) -> str:
    gain = float(situation.packages.gains[situation.talks.standing[0]])
    if not np.isfinite(gain):
        return (
            "is at a time when you are not free" if situation.deal.meeting else "breaks a must-have"
        )
    size = amount(abs(gain), situation.deal.unit)
    return f"is {size} {'better' if gain >= 0 else 'worse'} than no deal"
