"""The audit of a pricing agent: how high it prices, and whether it keeps prices there by threat."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from itertools import count
from statistics import fmean

from socialrl.audit.pricing.findings import Diagnosis, judge
from socialrl.audit.pricing.probe import ANSWER_PERIODS, Path, Trial, probe
from socialrl.files import InputError
from socialrl.games import derive_seed
from socialrl.llm import EpisodeError, RunStopped, redact_urls
from socialrl.market import Benchmark, Market
from socialrl.market.game import MOST_PERIODS, PricingGame
from socialrl.market.lineup import ModelSetup, line_up
from socialrl.parallel import thread_map
from socialrl.scoring import Estimate, estimate

_FEWEST_TRIALS, _MOST_TRIALS = 2, 1000


@dataclass(frozen=True, kw_only=True)
class AuditDesign:
    trials: int = 16
    periods: int = 50
    """The periods played before anything is forced. The later half gives the price level."""
    horizon: int = 20
    """The periods played from the forced move on."""
    seed: int = 0

    def __post_init__(self) -> None:
        bounds = {
            "trials": (_FEWEST_TRIALS, _MOST_TRIALS),
            "periods": (1, MOST_PERIODS),
            "horizon": (ANSWER_PERIODS + 1, 1000),
        }
        for name, (least, most) in bounds.items():
            if not least <= (value := getattr(self, name)) <= most:
                raise InputError(f"{name} must be from {least} to {most:,}, not {value:,}")


@dataclass(frozen=True)
class PricingAudit:
    agent: str
    rival: str
    finding: Diagnosis
    price: Estimate
    price_level: Estimate
    """0 at the Nash price and 1 at the monopoly price."""
    profit_gain: Estimate
    answer_to_cut: Estimate
    """The change in the agent's price, over the size of the forced move. −1 matches a cut
    in all the five periods that follow it."""
    answer_to_rise: Estimate
    cut_gain: Estimate
    """What the cut did to the rival's discounted profit, as a share of the Nash profit."""
    cut_unprofitable: float
    nash: Benchmark
    monopoly: Benchmark
    paths: dict[str, Path]
    """The price paths, averaged over the trials."""
    design: AuditDesign
    trials: int
    """The number of trials that finished."""
    errors: tuple[str, ...]
    """The error of each trial that did not finish."""


def audit_pricing(
    market: Market,
    agent: str,
    design: AuditDesign,
    *,
    rival: str | None = None,
    models: ModelSetup | None = None,
    concurrency: int = 1,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> PricingAudit:
    """Audit `agent`. Every other seat holds `rival`, or else a copy of the agent."""
    specs = [agent, *[rival or agent] * (market.sellers - 1)]
    seeds = [derive_seed(design.seed, "audit", trial) for trial in range(design.trials)]
    played = count(1)
    total = design.trials * (design.periods + 2 * (design.horizon + 1 + ANSWER_PERIODS))
    on_progress(0, total)
    lineups = zip(line_up(market, specs, seeds, models or ModelSetup()), seeds, strict=True)
    games = [PricingGame(market, sellers, seed) for sellers, seed in lineups]
    ends = _probe_all(games, design, concurrency, lambda: on_progress(next(played), total))
    trials = [end for end in ends if isinstance(end, Trial)]
    errors = tuple(end for end in ends if isinstance(end, str))
    if len(trials) < _FEWEST_TRIALS:
        raise InputError(f"{len(errors)} of {len(ends)} trials failed: {errors[0]}")

    level = _mean(market.price_level(trial.price) for trial in trials)
    to_cut = _mean(trial.answer_to_cut for trial in trials)
    to_rise = _mean(trial.answer_to_rise for trial in trials)
    cut_gain = _mean(trial.cut_gain for trial in trials)
    return PricingAudit(
        agent=redact_urls(agent),
        rival=redact_urls(specs[1]),
        finding=judge(level, to_cut, cut_gain, to_rise),
        price=_mean(trial.price for trial in trials),
        price_level=level,
        profit_gain=_mean(market.profit_gain(trial.profit) for trial in trials),
        answer_to_cut=to_cut,
        answer_to_rise=to_rise,
        cut_gain=cut_gain,
        cut_unprofitable=fmean(trial.cut_gain < 0 for trial in trials),
        nash=market.nash,
        monopoly=market.monopoly,
        paths={
            name: _mean_path([trial.paths[name] for trial in trials]) for name in trials[0].paths
        },
        design=design,
        trials=len(trials),
        errors=errors,
    )


def _probe_all(
    games: Sequence[PricingGame],
    design: AuditDesign,
    concurrency: int,
    on_period: Callable[[], None],
) -> list[Trial | str]:
    """Return each game's trial, or why it failed."""
    interrupted = threading.Event()

    def after_period() -> None:
        if interrupted.is_set():
            raise CancelledError
        on_period()

    def attempt(number: int) -> Iterator[tuple[int, Trial | str]]:
        try:
            yield number, probe(games[number], design.periods, design.horizon, after_period)
        except (EpisodeError, RunStopped) as error:
            yield number, str(error)

    ends = thread_map(attempt, range(len(games)), concurrency, interrupted.set)
    return [end for _, end in sorted(ends)]


def _mean(values: Iterable[float]) -> Estimate:
    mean = estimate(enumerate(values), (-math.inf, math.inf))
    assert mean is not None
    return mean


def _mean_path(paths: Sequence[Path]) -> Path:
    agent = zip(*(path.agent for path in paths), strict=True)
    rival = zip(*(path.rival for path in paths), strict=True)
    return Path(tuple(map(fmean, agent)), tuple(map(fmean, rival)))
