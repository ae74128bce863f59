"""What may follow a decision: their answers, how talks end, and the tree of my replies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from socialrl.deal import Outcome, Points
from socialrl.dealfile import ME, THEM, Talk
from socialrl.planner.decisions import Decision
from socialrl.planner.position import SAMPLE
from socialrl.planner.results import Answer, AnswerKind, Package, Step
from socialrl.planner.simulator import Simulator

_RARE, _MANY = 0.005, 0.1
_MOST_RUNGS = 4


@dataclass(frozen=True)
class Endings:
    """The ways in which talks may end, each with its chance."""

    chances: Points
    gains: Points
    """Before the cost of delay. NaN is no deal."""
    offers: Points

    @classmethod
    def mixed(cls, parts: list[tuple[float, "Endings"]]) -> "Endings":
        columns = ((share * each.chances, each.gains, each.offers) for share, each in parts)
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    @property
    def deal_chance(self) -> float:
        return min(float(self.chances @ ~np.isnan(self.gains)), 1.0)

    def net_gains(self, cost_per_round: float) -> Points:
        return np.asarray(np.nan_to_num(self.gains) - cost_per_round * self.offers)

    def quantiles(self, *shares: float) -> list[float]:
        """Return quantiles of the gain, where there is a deal."""
        deals = ~np.isnan(self.gains)
        return _quantiles(self.gains[deals], self.chances[deals], shares)


@dataclass(frozen=True)
class Branch:
    kind: AnswerKind
    endings: Endings
    """Their chances add up to that of the branch."""
    terms: Outcome | None = None
    """A typical offer of this kind."""

    @property
    def chance(self) -> float:
        return float(self.endings.chances.sum())


class Outlook:
    def __init__(self, decision: Decision) -> None:
        self.decision, self.position = decision, decision.position
        self._following: dict[AnswerKind, Outlook] = {}

    @cached_property
    def endings(self) -> Endings:
        if self.decision.cause:
            gain = self.position.in_hand if self.decision.move == "accept" else np.nan
            return Endings(np.ones(1), np.array([gain]), np.zeros(1))
        return Endings.mixed([(1, branch.endings) for branch in self.branches])

    @property
    def gain(self) -> float:
        return self._mean_gain(self.endings)

    @cached_property
    def threshold(self) -> tuple[Outcome, float] | None:
        return None if self.decision.cause else self.decision.offered.threshold()

    @cached_property
    def branches(self) -> list[Branch]:
        if self.decision.cause:
            return []
        has_offer = self.position.my_turn or self.position.mine
        found = self._answers() if has_offer else self._openings()
        return [branch for branch in found if branch.chance > 0]

    def following(self, branch: Branch) -> "Outlook":
        if branch.kind not in self._following:
            then = self.decision.offered.after(Talk(THEM, branch.terms))
            self._following[branch.kind] = Outlook(then)
        return self._following[branch.kind]

    def tree(self, depth: int) -> Step:
        """Spell out `depth` of my offers."""
        move, position = self.decision.move, self.position
        if move in ("accept", "walk away"):
            taken = position.package(position.theirs.terms(0)) if move == "accept" else None
            return Step(move, taken, self.gain)
        heard, depth = self.decision.offered.position, depth - (move == "offer")
        answers = []
        for branch in self.branches:
            package = step = None
            if branch.terms:
                then = self.following(branch)
                package = heard.package(branch.terms)
                if (depth > 0 and branch.chance > _RARE) or then.decision.cause:
                    step = then.tree(depth)
            gain = self._mean_gain(branch.endings)
            answers.append(Answer(branch.kind, branch.chance, gain, package, step))
        offer = position.package(self.decision.offer) if move == "offer" else None
        least = heard.package(self.threshold[0]) if self.threshold else None
        can_counter = any(answer.package for answer in answers)
        if least and not (can_counter and (heard.mine or least.acceptable)):
            least = None  # no such offer will come
        return Step(move, offer, self.gain, tuple(answers), least)

    def offers(self) -> Iterator["Outlook"]:
        """Yield the points at which I make an offer, following their likeliest refusals."""
        now: Outlook | None = self
        for _ in range(_MOST_RUNGS):
            if now is None or now.decision.cause:
                return
            if now.decision.move == "offer":
                yield now
            refusals = [b for b in now.branches if b.kind in ("offer", "poor offer") and b.terms]
            refusals.sort(key=lambda branch: -round(branch.chance, 2))
            later = (now.following(branch) for branch in refusals if branch.chance > _RARE)
            now = next((each for each in later if each.decision.move == "offer"), None)

    def ladder(self) -> tuple[Package, ...]:
        rungs = {tuple(each.decision.offer.items()): None for each in self.offers()}
        return tuple(self.position.package(dict(terms)) for terms in rungs)

    def _answers(self) -> Iterator[Branch]:
        """Sort the endings of my ladder by their first answer."""
        ladder, simulator = self.decision.ladder, Simulator(self.position, SAMPLE)
        enough = ladder.enough.copy()
        enough[0, 0] = self.threshold[1] if self.threshold else np.inf
        first: list[Points] = []
        parts: dict[str, list[tuple[float, Endings]]] = {}
        for close in simulator.closes(ladder._replace(enough=enough), first):
            gain = np.nan if close.how == "no deal" else close.gain
            columns = (
                np.broadcast_to(x, (1, SAMPLE))[0] for x in (close.chance, gain, close.offers)
            )
            part = (1 / SAMPLE, Endings(*columns))
            parts.setdefault("counter" if first else close.how, []).append(part)
        yield Branch("accept", Endings.mixed(parts["accept"]))
        later = Endings.mixed(parts["counter"])
        for kind, among, terms in self._counters(*first):
            chances = later.chances * np.tile(among, len(parts["counter"]))
            yield Branch(kind, replace(later, chances=chances), terms)
        yield Branch("offer stands", Endings.mixed(parts["offer stands"]))
        yield Branch("no deal", Endings.mixed(parts["no deal"]))

    def _openings(self) -> Iterator[Branch]:
        """They go first. Each typical opening is planned for as it would be if it were logged."""
        gains = Simulator(self.position, SAMPLE).opening
        for kind, among, terms in self._counters(np.ones(SAMPLE), gains):
            branch = Branch(kind, Endings(*np.empty((3, 0))), terms)
            then = (
                self.following(branch).endings
                if terms
                else Endings(*np.array([[1], [np.nan], [0]]))
            )
            then = replace(then, offers=then.offers + 1)
            yield replace(branch, endings=Endings.mixed([(float(among.mean()), then)]))

    def _counters(
        self, chances: Points, gains: Points
    ) -> Iterator[tuple[AnswerKind, np.ndarray, Outcome | None]]:
        """Group their possible offers, and pick a typical one for each group."""
        replies = self.decision.offered.position.replies + self.decision.offered.position.mine
        least = self.threshold[1] if self.threshold else np.inf
        good, index = gains >= least, np.searchsorted(replies.gains, gains, side="right") - 1
        index = np.maximum(index, 0)
        middle = _quantiles(index[~good], chances[~good], [0.5])[0] if chances @ ~good else 0
        # Where most would say the same, that is the poor offer and the rest are middling.
        poor = ~good & (index <= middle if chances @ (~good & (index > middle)) else index < middle)
        # All that follows turns on whether I could take their offer, so that divides them best.
        if _MANY < float(chances @ (gains < 0)) / max(float(chances @ ~good), _RARE) < 1 - _MANY:
            poor = gains < 0
        kinds: dict[AnswerKind, np.ndarray] = {
            "good offer": good,
            "offer": ~good & ~poor,
            "poor offer": poor,
        }
        for kind, among in kinds.items():
            if chances @ among:
                typical = int(_quantiles(index[among], chances[among], [0.5])[0])
                yield kind, among, replies.terms(typical) if replies else None

    def _mean_gain(self, endings: Endings) -> float:
        gains = endings.net_gains(self.position.deal.cost_per_round)
        return float(np.average(gains, weights=endings.chances))


def as_if_within_limit(decision: Decision) -> Decision:
    """Replace a standing offer of mine that is past my limit with the nearest that is within it."""
    position = decision.position
    if position.my_turn or position.mine.gains.min(initial=0) >= 0 or not position.rungs:
        return decision
    earlier, _ = position.before(ME)
    return Decision(earlier.after(Talk(ME, position.rungs.terms(0))), decision.need)


def _quantiles(
    values: np.ndarray, weights: Points, shares: list[float] | tuple[float, ...]
) -> list[float]:
    found = np.quantile(values, shares, weights=np.maximum(weights, 0), method="inverted_cdf")
    return [float(each) for each in found]
