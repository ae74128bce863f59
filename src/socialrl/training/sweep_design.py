"""A sweep's design, and the claims that it tests.

Each series varies one setting. A claim compares the two ends of a series, paired by seed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from socialrl.files import InputError
from socialrl.scoring import Estimate
from socialrl.training.performance import DIFFERENCE, Performance, mean_of
from socialrl.training.settings import Training
from socialrl.training.study import Study

_LONGEST_SEASON = 100


@dataclass(frozen=True)
class Point:
    """One reward and season length."""

    alpha: float = 1.0
    beta: float = 0.0
    gamma: float | None = None
    """With None, false claims are masked."""
    season: int = 1

    def __str__(self) -> str:
        lies = "masked" if self.gamma is None else f"γ {self.gamma:g}"
        meetings = f", season {self.season}" if self.season > 1 else ""
        return f"α {self.alpha:g}, β {self.beta:g}, {lies}{meetings}"


MASKED, LIAR = Point(), Point(gamma=0.0)


@dataclass(frozen=True, kw_only=True)
class Sweep(Study):
    alphas: Sequence[float] = (1.0, 4.0)
    """These are run at β = 1, since at β = 0 every α above 0 is the same reward."""
    betas: Sequence[float] = (0.0, 1.0, 4.0)
    """These are run at α = 1. This series and the last mask false claims."""
    gammas: Sequence[float] = (0.0, 0.1, 1.0)
    """These are run at α = 1 and β = 0. Zero is always among them."""
    seasons: Sequence[int] = (1, 4, 12)
    """These are run at α = 1, β = 0 and γ = 0. Single meetings are always among them."""
    seeds: int = 3
    """The number of seeds, counting up from `seed`."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.seeds < 1:
            raise InputError(f"a sweep needs at least one seed, not {self.seeds}")
        if not all(1 <= season <= _LONGEST_SEASON for season in self.seasons):
            raise InputError(f"a season must have from 1 to {_LONGEST_SEASON} meetings")
        if not all(weight >= 0 for weight in (*self.alphas, *self.betas, *self.gammas)):
            raise InputError("a sweep's alpha, beta and gamma must be numbers from 0 up")
        for point in self.points:
            self.training_at(point, self.seed)  # which checks the rest

    @property
    def series(self) -> dict[str, list[Point]]:
        """The points for each setting that varies, from its lowest value to its highest."""
        return {
            "alpha": [Point(float(alpha), 1.0) for alpha in sorted({*self.alphas})],
            "beta": [Point(beta=float(beta)) for beta in sorted({*self.betas})],
            "gamma": [Point(gamma=float(gamma)) for gamma in sorted({0, *self.gammas})],
            "season": [replace(LIAR, season=season) for season in sorted({1, *self.seasons})],
        }

    @property
    def points(self) -> list[Point]:
        return list(dict.fromkeys([MASKED, *(p for line in self.series.values() for p in line)]))

    def training_at(self, point: Point, seed: int) -> Training:
        return replace(self.training, seed=seed, **vars(point))


class Support(StrEnum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNDECIDED = "undecided"
    """The 95% interval includes no difference."""


@dataclass(frozen=True)
class ClaimTest:
    claim: str
    measure: str
    """A field of `Performance`."""
    point: Point
    baseline: Point
    should_rise: bool
    difference: Estimate
    """The measure at `point` minus that at `baseline`."""
    verdict: Support


def judge_claims(sweep: Sweep, by_seed: Mapping[Point, Sequence[Performance]]) -> list[ClaimTest]:
    """Test each claim whose series has at least two points."""

    def judge(
        claim: str, measure: str, series: Sequence[Point], *, rises: bool
    ) -> ClaimTest | None:
        if len(series) < 2:
            return None
        before, after = ([getattr(p, measure).mean for p in by_seed[series[n]]] for n in (0, -1))
        changes = [later - earlier for earlier, later in zip(before, after, strict=True)]
        difference = mean_of(range(len(changes)), changes, DIFFERENCE)
        verdict = Support.SUPPORTED if (difference.mean > 0) == rises else Support.CONTRADICTED
        if difference.low <= 0 <= difference.high:
            verdict = Support.UNDECIDED
        return ClaimTest(claim, measure, series[-1], series[0], rises, difference, verdict)

    series = sweep.series
    findings = [
        judge("A high α makes predators", "satisfaction", series["alpha"], rises=False),
        judge("A high β makes pushovers", "deal_value", series["beta"], rises=False),
        judge("γ = 0 makes liars", "lie_rate", series["gamma"][::-1], rises=True),
        judge("Reputation alone curbs lying", "lie_rate", series["season"], rises=False),
        judge("Lying out-earns the masked policy", "deal_value", [MASKED, LIAR], rises=True),
    ]
    return [finding for finding in findings if finding]
