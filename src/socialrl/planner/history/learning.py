"""Fit a history, and draw this counterpart's guesses from the fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import Deal, PastOffer
from socialrl.planner.history import guesses
from socialrl.planner.history.evidence import Evidence, Vendors, as_evidence, vendors_of
from socialrl.planner.history.limits import Kind, Limits, Sample, fit_limits
from socialrl.planner.history.rows import UNLIKE_WEIGHT, Rows, compare, usual_terms

_ROOM = 0.05
"""The scale of margins, as a share of the price. It is never wider than the guess itself."""
_NOVELTY = {"discounts": 0.3, "terms": 0.6}
"""How far this deal may differ from every row, on that scale."""
_MOST_NOVELTY = 0.4


@dataclass(frozen=True)
class Fit:
    scale: guesses.Scale
    limits: Limits
    vendors: Vendors
    tradeoffs: Points
    covariance: Points
    outside: float
    """The chance, by the rows, that this counterpart's limit lies outside the guesses."""

    def limit_at(self, quantiles: Points) -> Points:
        """The ends of the guesses hold unless the rows put real weight beyond them."""
        grid, density = self.limits.grid, self.limits.densities[self.vendors.counterpart]
        places, density = _refined(grid, density)
        low, high = self.scale.ends
        doubt = np.clip((self.outside - 0.2) / 0.2, 0, 1)
        density *= np.where((places < low) | (places > high), doubt, 1)
        ranks = quantiles * density.sum() * (1 - 1e-9)
        return np.asarray(places[np.searchsorted(np.cumsum(density), ranks)])


@dataclass(frozen=True)
class Learned:
    rows: Rows
    evidence: Evidence | None = None
    fit: Fit | None = None


def learn_from(
    deal: Deal, history: Sequence[PastOffer], own: Points, rng: np.random.Generator
) -> Points:
    """Move each counterpart's quantiles to the same rank in the fit. Nothing here is random."""
    fit = learn(deal, history).fit
    if fit is None:
        return own
    direction, standard = fit.scale.direction, guesses.standardised(deal, own)
    ranks = np.argsort(np.argsort(-standard @ direction, kind="stable"))
    limits = fit.limit_at((ranks + 0.5) / len(own))
    variance = fit.covariance + (1 - guesses.SHARED_VARIANCE) * np.eye(len(direction))
    drawn = fit.tradeoffs + standard @ np.linalg.cholesky(variance).T
    drawn -= np.outer(drawn @ direction + limits, direction)
    # A guess such as a chance means nothing past its ends, so only the main one may run on.
    ends = guesses.standardised(deal, np.outer([0, 1], np.ones(len(direction))))
    drawn, main = np.clip(drawn, *ends), np.abs(direction).argmax()
    drawn[:, main] -= (drawn @ direction + limits) / direction[main]
    return guesses.quantiles_of(deal, drawn)


def learn(deal: Deal, history: Sequence[PastOffer]) -> Learned:
    rows = compare(deal, history)
    points = rows.points[rows.kept]
    scale = guesses.scale_for(deal, points) if len(points) else None
    if scale is None:
        return Learned(rows)
    places, slopes = scale.place(points)
    room = _room(rows, scale)
    evidence = as_evidence(rows, places, min(room, 1))
    weights, accepted = evidence.weights, evidence.accepted.astype(np.float64)
    if not weights.any():
        return Learned(rows, evidence)

    paid = evidence.kinds == Kind.PAID
    tradeoffs, covariance = guesses.fit_tradeoffs(places, slopes, weights, accepted, paid)
    vendors, used = vendors_of(rows, weights), weights > 0
    if vendors.counterpart:
        # The counterpart's own rows may be few, so the crowd of unlike rows must not dilute them.
        theirs = used & rows.is_unlike[rows.kept] & (vendors.numbers == vendors.counterpart)
        weights = np.where(theirs, np.maximum(weights, UNLIKE_WEIGHT), weights)
    sample = Sample(
        places=(places + slopes @ tradeoffs)[used],
        kinds=evidence.kinds[used],
        accepted=accepted[used],
        weights=weights[used],
        vendors=vendors.numbers[used],
        vendor_count=len(vendors.names),
        room=min(room, 1),
        opening_chance=evidence.opening_chance,
    )
    novelty = min(room * _NOVELTY["discounts" if rows.list_price else "terms"], _MOST_NOVELTY)
    unlike = np.average(rows.is_unlike[rows.kept], weights=weights)
    limits = fit_limits(sample, novelty * (1 + unlike))
    grid, density = _refined(limits.grid, limits.densities[vendors.counterpart])
    outside = np.average((grid < scale.ends[0]) | (grid > scale.ends[1]), weights=density)
    return Learned(
        rows, evidence, Fit(scale, limits, vendors, tradeoffs, covariance, float(outside))
    )


def price_line(rows: Rows, scale: guesses.Scale, tradeoffs: Points) -> tuple[Points, Points]:
    """Return two prices and their places, with the other terms at `usual_terms`."""
    pair = np.tile(usual_terms(rows.deal), (2, 1))
    pair[:, rows.column] = np.median(rows.points[rows.kept, rows.column])
    pair[1, rows.column] += rows.issue.step if rows.issue else 0
    places, slopes = scale.place(pair)
    return pair[:, rows.column], places + slopes @ tradeoffs


def _room(rows: Rows, scale: guesses.Scale) -> float:
    if rows.issue is None:
        return 1.0
    prices, places = price_line(rows, scale, np.zeros(len(scale.direction)))
    room = abs(_ROOM * prices[0] * (places[1] - places[0]) / (prices[1] - prices[0]))
    return float(room) if 0 < room < np.inf else 1.0


def _refined(grid: Points, density: Points) -> tuple[Points, Points]:
    places = np.linspace(grid[0], grid[-1], 20 * len(grid))
    return places, np.interp(places, grid, density)
