"""Where talks stand, really or in a branch of the plan, and the offers that could come next."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from socialrl.deal import NumericIssue, Outcome, Points
from socialrl.dealfile import ME, THEM, Talk
from socialrl.games import Transcript
from socialrl.planner.beliefs import Beliefs
from socialrl.planner.evidence import weigh
from socialrl.planner.packages import Packages, ceilings_of
from socialrl.planner.progress import TOKEN, review
from socialrl.planner.results import Package
from socialrl.planner.sampling import Indices
from socialrl.planner.situation import Situation
from socialrl.scoring.leakage import OFFERS

SAMPLE = 2000
_MOST_RUNGS = 200
_OVERTIME = 2


class Position:
    def __init__(self, situation: Situation, talks: Sequence[Talk]) -> None:
        deal = situation.deal
        self.situation, self.deal, self.transcript = situation, deal, Transcript(talks)
        offers = self.transcript.offers
        points = np.array([deal.space.encode(offer.terms) for offer in offers])
        self.offers = Packages.of(deal, points.reshape(len(offers), len(deal.space.issues)))
        self.made = {s: [n for n, o in enumerate(offers) if o.seat == s] for s in (ME, THEM)}
        self.mine, self.theirs = (
            self.offers.take(self.made[seat][-1:] if self.transcript.position(seat) else [])
            for seat in (ME, THEM)
        )
        """Each side's standing offer, if it has one."""
        self.in_hand = float(self.theirs.gains.max(initial=-np.inf))
        """My gain from accepting."""
        self.my_turn = offers[-1].seat == THEM or not self.mine if offers else deal.opener == ME
        self.progress = review(deal, self.transcript, self.offers.points)
        self.evidence = weigh(
            situation, self.transcript, self.offers.points, self.progress.has_rival
        )
        self.reach = situation.reach + self.evidence.shift

    def after(self, *talks: Talk) -> "Position":
        return Position(self.situation, [*self.transcript.talks, *talks])

    def before(self, seat: int) -> tuple["Position", list[Talk]]:
        """Return the position before this side's last offer, and the turns from that offer on."""
        turn, talks = self.transcript.offers[self.made[seat][-1]].turn, self.transcript.talks
        return Position(self.situation, talks[:turn]), talks[turn:]

    @property
    def zone(self) -> float:
        """The chance that some package suits us both."""
        return (
            1.0 if self.in_hand >= 0 else min(float(self.evidence.weights @ (self.reach >= 0)), 1)
        )

    def worlds(self, count: int) -> Indices:
        """Sample worlds by weight, evenly from the least room for a deal to the most."""
        order = np.argsort(self.reach, kind="stable")
        marks = (np.arange(count) + 0.5) / count
        return order[np.searchsorted(np.cumsum(self.evidence.weights[order]), marks)]

    def beliefs_in(self, worlds: Indices) -> Beliefs:
        quantiles = self.situation.beliefs.quantiles
        return Beliefs(self.deal, quantiles[worlds], self.evidence.shift[worlds])

    def their_gains_in(self, worlds: Indices) -> Points:
        """Return their gains from the situation's packages, as [world, package]."""
        return self.situation.their_gains[worlds] + self.evidence.shift[worlds, None]

    @cached_property
    def beliefs(self) -> Beliefs:
        """A fair sample of the worlds, in order of the room for a deal."""
        return self.beliefs_in(self.worlds(SAMPLE))

    @cached_property
    def ceilings(self) -> Points:
        """The most that they could give me, in a sample of worlds."""
        return ceilings_of(self.situation.packages.gains, self.their_gains_in(self.worlds(200)))

    @cached_property
    def reserve(self) -> float:
        """The gain that my first offers keep back, so that they do not point at my limit.

        They are planned for a decoy limit: a secret quantile of what the other side could give, if
        that is tighter than my own. Whether to accept is still judged by my own.
        """
        quantile = self.situation.reserve_quantile
        if quantile is None or len(self.made[ME]) >= OFFERS or self.offers_left <= 2:
            return 0.0
        return max(float(np.quantile(self.ceilings, quantile)), 0.0)

    def package(self, terms: Outcome) -> Package:
        one = Packages.of(self.deal, self.deal.space.encode(terms)[None])
        acceptable = (self.beliefs.gains(one.points) >= 0).mean()
        return Package(terms, float(one.gains[0]), float(acceptable))

    @cached_property
    def deadline(self) -> tuple[int, int] | None:
        """The earliest and the latest that the last offer may be, where there is a firm one."""
        if not (self.deal.has_deadline or self.situation.habits.rational):
            return None
        fewest, most = self.deal.rounds
        made = len(self.offers)
        return (fewest, most) if made <= most else (made, made + _OVERTIME)

    @property
    def offers_left(self) -> float:
        """How many more offers there can be, before a deadline or the end of my alternative."""
        last = np.inf if self.deadline is None else self.deadline[1]
        if self.deal.expires_in is not None:
            last = min(last, len(self.deal.transcript.offers) + self.deal.expires_in)
        return last - len(self.offers)

    @cached_property
    def front(self) -> Packages:
        if self._is_one_choice:
            return self._untried_options()
        opening = self.offers.points[self.made[THEM][0]] if self.made[THEM] else None
        return self.situation.front(opening)

    @property
    def _is_one_choice(self) -> bool:
        """Such as a meeting's time, where an option as good for me may suit them far better."""
        return len(self.deal.space.issues) == 1 and self.situation.stakes.column is None

    def _untried_options(self) -> Packages:
        """For each of my gains, return the option that they are likeliest to like."""
        options, tried = self.situation.packages, self.offers.points[self.made[ME], 0]
        liking = self.evidence.weights @ np.maximum(self.situation.their_gains, -1e30)
        order = np.argsort(-liking, kind="stable")
        options = options.take(order[~np.isin(options.points[order, 0], tried)])
        options = options.take(np.isfinite(options.gains))
        return options.take(np.unique(options.gains, return_index=True)[1])

    @cached_property
    def rungs(self) -> Packages:
        """The offers that I may yet make, the worst for me first, and my standing one last."""
        front, progress = self.front, self.progress
        front = self._no_worse_on_the_main_term(front)
        if self.mine and self.mine.gains[0] < 0:  # I take back no more than my limit requires
            return front.take(np.arange(min(len(front), 1)))
        if not self.mine:
            most = self.ceilings.max() + self.situation.stakes.room * self.situation.stakes.rate
            front = front.take((front.gains <= most) | (np.arange(len(front)) == 0))
        elif progress.my_last_word or (progress.stalls and progress.their_last_word):
            front = front.take([])
        elif self._is_one_choice:
            front = front.take(front.gains <= self.mine.gains[0])
            if front and self.my_turn:  # they have refused my last one
                return front
        else:
            last = self.mine.gains[0]
            front = front.take(front.gains < last - TOKEN * (last - max(self.in_hand, 0)))
        spaced = np.linspace(0, len(front) - 1, min(len(front), _MOST_RUNGS)).round()
        return front.take(spaced.astype(np.intp)) + self.mine.take(self.mine.gains > self.in_hand)

    def _no_worse_on_the_main_term(self, front: Packages) -> Packages:
        """Nobody answers an offer by asking for less salary, whatever else would make up for it."""

        def useful(found: Packages) -> Packages:
            return found.take((found.gains >= 0) & (found.gains > self.in_hand))

        front, stakes = useful(front), self.situation.stakes
        if stakes.column is None or not self.theirs:
            return front
        theirs = self.theirs.points[0, stakes.column]
        kept = front.take((front.points[:, stakes.column] - theirs) * stakes.slope <= 0)
        if len(kept) < len(front) and self.mine:
            partway = useful(_between(self.theirs, self.mine))
            partway = partway.take(partway.gains < kept.gains.min(initial=np.inf))
            sound = (partway.points[:, stakes.column] - theirs) * stakes.slope <= 0
            kept = partway.take(sound) + kept
            kept = kept.take(np.unique(kept.gains, return_index=True)[1])
        return kept if kept or self.in_hand >= 0 else front

    @cached_property
    def replies(self) -> Packages:
        """The offers that they might make next, the worst for me first."""
        if len(self.deal.space.issues) > 1 and self.mine and self.theirs:
            found = _between(self.theirs, self.mine)
        else:
            found = self.front + _beyond(self.front, self.situation)
        most = self.mine.gains.min(initial=np.inf)
        found = found.take(
            ((found.gains > self.in_hand) | (not self.theirs)) & (found.gains < most)
        )
        # Of two that are alike for me, the later one suits them better.
        found = found.take(np.unique(found.gains, return_index=True)[1])
        return self.theirs + found


def _between(theirs: Packages, mine: Packages) -> Packages:
    """Return packages that meet mine part of the way. Options change first, halfway or last."""
    deal, start, end = theirs.deal, theirs.points[0], mine.points[0]
    shares = np.tile(np.linspace(0, 1, 41), 3)
    switches = shares > np.repeat([0.99, 0.5, 0], 41)
    columns = []
    for issue, first, last in zip(deal.space.issues, start, end, strict=True):
        if isinstance(issue, NumericIssue):
            steps = np.rint((first + shares * (last - first) - issue.low) / issue.step)
            columns.append(np.clip(issue.at(steps.astype(np.int64)), *sorted((first, last))))
        else:
            columns.append(np.where(switches, last, first))
    return Packages.of(deal, np.stack(columns, axis=1))


def _beyond(front: Packages, situation: Situation) -> Packages:
    """Push the main term their way from the end of the front, since they know of no range."""
    deal, stakes = situation.deal, situation.stakes
    issue = None if stakes.column is None else deal.space.issues[stakes.column]
    if not front or not isinstance(issue, NumericIssue) or issue.whole:
        return front.take([])
    points = np.repeat(front.points[:1], 40, axis=0)
    amounts = points[:, stakes.column] + np.linspace(0, 2, 40) * stakes.room / stakes.slope
    amounts = issue.at(np.rint((amounts - issue.low) / issue.step).astype(np.int64))
    points[:, stakes.column] = amounts
    return Packages.of(deal, points[(amounts > 0) | (issue.low < 0)])
