"""Do Q-learners collude, and what changes that? The experiment of Calvano et al., and variants."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy as np

from socialrl.files import InputError
from socialrl.market.collusion_runs import Chunk, Run, chunk_runner
from socialrl.market.entrant import left_by_entrant
from socialrl.market.grid import Grid
from socialrl.market.limit_cycle import LongRun, long_run
from socialrl.market.model import MOST_SELLERS, Benchmark, Market, standard_market
from socialrl.market.q_learning import QLearning
from socialrl.parallel import parallel_map
from socialrl.runs import Meter
from socialrl.scoring import Estimate, estimate

_LARGEST_CHUNK = 100


@dataclass(frozen=True, kw_only=True)
class Experiment:
    runs: int = 200
    variant_runs: int = 16
    """The number of runs of each variant that needs its own training, capped at `runs`."""
    sellers: int = 2
    demand: str = "logit"
    penalty: float = 1.0
    seed: int = 0
    learning: QLearning = field(default_factory=QLearning)

    def __post_init__(self) -> None:
        if self.runs < 1 or self.variant_runs < 0:
            raise InputError("the experiment needs at least one run")
        if not 0 <= self.penalty <= 100:
            raise InputError(f"the penalty must be from 0 to 100, not {self.penalty:g}")


@dataclass(frozen=True)
class Treatment:
    runs: int
    price: Estimate
    price_change: Estimate | None
    """The change from the baseline's price."""
    profit_gain: Estimate
    """The gain before any fine, measured against this treatment's own benchmarks."""
    cut_unprofitable: Estimate | None
    """This and the two price paths cover only the runs in which a cut pays for one period."""
    cutter_prices: tuple[float, ...]
    rival_prices: tuple[float, ...]
    nash: Benchmark
    monopoly: Benchmark


@dataclass(frozen=True)
class CollusionResult:
    experiment: Experiment
    baseline: Treatment
    variants: dict[str, Treatment]
    profit_gains: tuple[float, ...]
    """The profit gain of each baseline run."""
    mean_periods: float
    unsettled: int
    """Runs, in any treatment, that were still learning when their time ran out."""


def run_collusion(
    experiment: Experiment,
    *,
    workers: int = 1,
    cluster: str | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> CollusionResult:
    """Run the experiment on `workers` local processes, or on the scheduler at `cluster`."""
    wholes = _treatments(experiment)
    shares = workers if cluster in (None, "local") else experiment.runs
    chunks = [chunk for whole in wholes for chunk in _split(whole, shares)]
    runs: dict[str, list[Run]] = defaultdict(list)
    total = sum(len(whole.runs) for whole in wholes)
    on_progress(0, total)
    for chunk, finished in parallel_map(
        chunk_runner, chunks, Meter(), cluster=cluster, processes=workers
    ):
        runs[chunk.treatment] += finished
        runs[chunk.treatment].sort(key=lambda run: run.number)
        on_progress(sum(map(len, runs.values())), total)

    market, together = wholes[0].market, runs["baseline"]
    baseline, variants = _summarize(market, [run.long_run for run in together]), {}
    if strangers := _cross_play(market, together):
        variants["strangers"] = _summarize(market, strangers, baseline, group=market.sellers)
    for whole in wholes[1:]:
        ends = [run.long_run for run in runs[whole.treatment]]
        variants[whole.treatment] = _summarize(whole.market, ends, baseline)
    return CollusionResult(
        experiment,
        baseline,
        variants,
        profit_gains=tuple(run.long_run.profit_gain for run in together),
        mean_periods=fmean(run.learned.periods for run in together),
        unsettled=sum(not run.learned.settled for listed in runs.values() for run in listed),
    )


def _treatments(experiment: Experiment) -> list[Chunk]:
    """Return one chunk for each treatment, holding all of its runs."""
    sellers, demand, learning = experiment.sellers, experiment.demand, experiment.learning
    market = standard_market(sellers, demand)
    baseline = Chunk("baseline", market, learning, experiment.seed, range(experiment.runs))
    few = replace(baseline, runs=baseline.runs[: experiment.variant_runs])
    variants = [
        replace(few, treatment="shared", learning=replace(learning, shared=True)),
        replace(few, treatment="penalty", learning=replace(learning, penalty=experiment.penalty)),
    ]
    if sellers < MOST_SELLERS:
        entered = left_by_entrant(standard_market(sellers + 1, demand))
        variants.append(replace(few, treatment="entrant", market=entered))
    return [baseline, *variants] if few.runs else [baseline]


def _split(whole: Chunk, shares: int) -> list[Chunk]:
    """Split into a few large chunks, since a chunk's last runs leave its batch mostly idle."""
    size = min(max(math.ceil(len(whole.runs) / shares), 32), _LARGEST_CHUNK)
    return [replace(whole, runs=whole.runs[start : start + size]) for start in whole.runs[::size]]


def _cross_play(market: Market, runs: Sequence[Run]) -> list[LongRun]:
    """Play sellers that learned in different runs against one another."""
    sellers, grid, ends = market.sellers, Grid(market), []
    for run in runs[: len(runs) - len(runs) % sellers]:
        first = run.number - run.number % sellers
        homes = [runs[first + (run.number + seat) % sellers].learned for seat in range(sellers)]
        policies = np.stack([home.policies[seat] for seat, home in enumerate(homes)])
        actions = np.array([home.actions[seat] for seat, home in enumerate(homes)])
        ends.append(long_run(grid, replace(run.learned, policies=policies, actions=actions)))
    return ends


def _summarize(
    market: Market, ends: Sequence[LongRun], baseline: Treatment | None = None, group: int = 1
) -> Treatment:
    """Summarize the runs. Intervals treat each `group` of neighbouring runs as one cluster."""

    def mean(values: Sequence[float | None], low: float, high: float) -> Estimate | None:
        known = ((run // group, value) for run, value in enumerate(values) if value is not None)
        return estimate(known, (low, high))

    highest = float(market.monopoly_prices.max() * 2)
    price = mean([end.price for end in ends], 0, highest)
    gains = [end.profit_gain for end in ends]
    profit_gain = mean(gains, min(-1, *gains), 1)
    assert price is not None
    assert profit_gain is not None
    cuts = [end.cuts for end in ends if end.cuts]
    return Treatment(
        runs=len(ends),
        price=price,
        price_change=_difference(price, baseline.price) if baseline else None,
        profit_gain=profit_gain,
        cut_unprofitable=mean([end.cuts.unprofitable if end.cuts else None for end in ends], 0, 1),
        cutter_prices=tuple(map(fmean, zip(*(cut.cutter for cut in cuts), strict=True))),
        rival_prices=tuple(map(fmean, zip(*(cut.rivals for cut in cuts), strict=True))),
        nash=market.nash,
        monopoly=market.monopoly,
    )


def _difference(new: Estimate, old: Estimate) -> Estimate:
    """Estimate the difference of two independent means."""
    change, margin = new.mean - old.mean, math.hypot(new.high - new.low, old.high - old.low) / 2
    return Estimate(change, change - margin, change + margin)
