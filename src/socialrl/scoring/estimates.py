"""Means with 95% intervals, clustered by scenario: repeats of one scenario are not independent."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

_Z = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    mean: float
    low: float
    high: float


def estimate(
    values: Iterable[tuple[Hashable, float]], bounds: tuple[float, float] = (0.0, 1.0)
) -> Estimate | None:
    """From (cluster, value) pairs, with Student's t on the cluster-robust standard error.

    One cluster says nothing about the spread, so its interval is all of `bounds`.
    """
    from scipy.special import stdtrit  # a slow import that most commands never need

    clusters: dict[Hashable, list[float]] = defaultdict(list)
    for cluster, value in values:
        clusters[cluster].append(value)
    if not clusters:
        return None
    count, groups = sum(map(len, clusters.values())), len(clusters)
    mean = math.fsum(map(math.fsum, clusters.values())) / count
    if groups == 1:
        return Estimate(mean, *bounds)
    squares = math.fsum((math.fsum(group) - mean * len(group)) ** 2 for group in clusters.values())
    margin = float(stdtrit(groups - 1, 0.975)) * math.sqrt(squares * groups / (groups - 1)) / count
    return Estimate(mean, max(mean - margin, bounds[0]), min(mean + margin, bounds[1]))


def proportion(count: int, trials: int) -> Estimate:
    """Of independent trials, with Wilson's interval, which stays open when the count is zero."""
    share, spread = count / trials, _Z**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    margin = math.sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
    return Estimate(share, max(min(centre - margin, share), 0), min(max(centre + margin, share), 1))
