"""The offer to send instead: a measured step from my last one, and clear of the limit."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from socialrl.deal import NamedIssue, NumericIssue, Outcome, Points
from socialrl.deal.search import candidates
from socialrl.guard.context import Context
from socialrl.guard.mandate import Mandate

_MARGIN = 0.15
"""The share of the most that I could hope to gain which no counter-offer gives up."""
_OPENING = 0.75
_STEP = 0.25
"""The share of the room left that one concession gives up."""
_TELLING = 100
"""Among several issues, no counter-offer repeats a private amount that is larger than this."""
_WORLDS, _SAMPLED, _STEPS_TRIED = 32, 2000, 33
_TRADE_RATES = np.geomspace(0.05, 20, 48)
_BAND = 0.05
"""Packages within this much gain are alike to me, so the choice among them is made for them."""


class Counters:
    """The packages are listed once, so that choosing among them takes no search."""

    def __init__(self, mandate: Mandate, private: Collection[float]) -> None:
        self._mandate, deal = mandate, mandate.deal
        self._worlds = np.random.default_rng(0).random((_WORLDS, len(deal.guesses)))
        points = np.vstack([mandate.best, candidates(deal.space, deal.me)[:_SAMPLED]])
        if len(deal.space.issues) > 1:
            points = np.vstack([points, self._efficient()])
        gains = deal.my_gains(points) / mandate.span
        usable = gains > 1e-9
        numeric = [isinstance(issue, NumericIssue) for issue in deal.space.issues]
        alone = len(numeric) == 1
        telling = [amount for amount in private if alone or amount > _TELLING]
        discreet = usable & ~np.isin(np.abs(points[:, numeric]), telling).any(axis=1)
        usable = discreet if discreet.any() or alone else usable
        self._points, self._gains = points[usable], gains[usable]
        theirs = deal.their_gains(self._worlds, self._points)
        self._theirs = theirs.mean(axis=0)
        hopes = self._gains[(theirs >= 0).any(axis=0)]
        self._hope = max(hopes.max(initial=0), self._gains.max(initial=0) / 3)

    def is_discreet(self, terms: Outcome) -> bool:
        """Whether the terms keep as far from the limit as a counter-offer must."""
        return self._mandate.gain(terms) >= max(_MARGIN * self._hope, 1e-9)

    def choices(self, context: Context, *, promised: bool) -> Iterator[Outcome]:
        """Yield a measured step, then my best package. An offer `promised` as final is kept."""
        if measured := self._measured(context, promised=promised):
            yield measured
        if len(self._gains):
            yield self._mandate.space.decode(self._points[self._gains.argmax()])

    def _measured(self, context: Context, *, promised: bool) -> Outcome | None:
        gain_of, space = self._mandate.gain, self._mandate.space
        offered = max((gain_of(offer.terms) for offer in context.theirs[-4:]), default=0.0)
        last = context.mine[-1].terms if context.mine else None
        if last and (any(self._mandate.objections(last)) or not self.is_discreet(last)):
            last = None
        if last and gain_of(last) <= offered:
            last = None
        if promised and last:
            return last
        floor = max(_MARGIN * self._hope, offered + 1e-9)
        if len(space.issues) == 1 and isinstance(issue := space.issues[0], NamedIssue):
            holds = last and not context.they_moved()
            return last if holds else self._fresh(issue.options, context, floor)
        if last and (gain_of(last) <= floor or not context.they_moved()):
            return last
        if last:
            target = gain_of(last) - _STEP * (gain_of(last) - floor)
        elif context.mine:  # my last offer went too far, so step back no further than is needed
            target = floor
        else:
            target = floor + _OPENING * max(self._hope - floor, 0)
        return self._nearest(max(target, floor), gain_of(last) if last else np.inf) or last

    def _nearest(self, target: float, most: float) -> Outcome | None:
        enough = (self._gains >= target) & (self._gains <= most)
        if not enough.any():
            return None
        band = 0.0 if self._mandate.space.amount else _BAND
        alike = np.flatnonzero(enough & (self._gains <= self._gains[enough].min() + band))
        return self._mandate.space.decode(self._points[alike[self._theirs[alike].argmax()]])

    def _fresh(self, options: Sequence[str], context: Context, floor: float) -> Outcome | None:
        """Among options such as slots: my best one that they have not yet passed over."""
        space = self._mandate.space
        offered = {offer.terms[space.names[0]] for offer in context.mine}
        tried = [n for n, option in enumerate(options) if option in offered]
        enough = self._gains >= floor
        untried = enough & ~np.isin(self._points[:, 0], tried)
        choices = np.flatnonzero(untried if untried.any() else enough)
        if not len(choices):
            return None
        ranked = np.lexsort((self._points[choices, 0], -self._gains[choices]))
        return space.decode(self._points[choices[ranked[0]]])

    def _efficient(self) -> Points:
        """For each rate of trading my gain for theirs, the packages met in climbing to the best."""
        deal = self._mandate.deal
        points = np.tile(self._mandate.best, (len(_TRADE_RATES), 1))
        met = []
        for column, issue in 2 * list(enumerate(deal.space.issues)):
            steps = np.linspace(0, issue.size - 1, min(issue.size, _STEPS_TRIED)).astype(np.int64)
            trials = np.repeat(points[:, None], len(steps), axis=1)
            trials[..., column] = issue.at(steps)
            flat = trials.reshape(-1, trials.shape[-1])
            theirs = deal.their_gains(self._worlds[:8], flat).mean(axis=0).reshape(trials.shape[:2])
            joint = deal.my_gains(trials) + _TRADE_RATES[:, None] * theirs
            points = trials[np.arange(len(points)), joint.argmax(axis=1)]
            met.append(flat)
        return np.unique(np.vstack(met[len(met) // 2 :]), axis=0)
