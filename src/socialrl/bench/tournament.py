"""A round robin: every agent meets every other in both seats, and a copy of itself."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count, product
from pathlib import Path

from socialrl.agents import AgentOptions
from socialrl.bench.agent_specs import LoadedAgent
from socialrl.bench.limits import Limits
from socialrl.bench.playing import OnProgress, play_missing
from socialrl.bench.season import Season, check_two_parties, into_seasons
from socialrl.bench.standings import Appearance, Results, appearances, results_of
from socialrl.bench.tasks import load_scenarios, schedule, task_digests, with_rules
from socialrl.domains import PAPER_DOMAINS, Split, own_digests
from socialrl.files import InputError
from socialrl.games import Agent
from socialrl.llm import ModelOptions, RateLimiter, redact_urls
from socialrl.runs import Cost, Meter, Run

_Matchup = tuple[tuple[str, str], Season]


@dataclass(frozen=True, kw_only=True)
class Tournament:
    agents: Sequence[str]
    tasks: Sequence[str] = PAPER_DOMAINS
    season: int = 1
    """How many times in a row a pair meets."""
    trials: int = 1
    limit: int | None = None
    """The most scenarios to take from each task."""
    rounds: int | None = None
    breakdown: float | None = None
    seed: int = 0


@dataclass(frozen=True)
class TournamentResult:
    ranking: dict[str, Results]
    """Each agent's results against all counterparts, highest Outcome Optimality first."""
    matrix: dict[str, dict[str, Results]]
    """The results by agent, then by counterpart."""
    cost: Cost
    run: Path
    errors: dict[str, int]
    """How many episodes each message ended, commonest first."""
    unplayed: int
    """The number of episodes left unplayed because the token limit was reached."""


def run_tournament(
    tournament: Tournament,
    out: Path,
    *,
    limits: Limits | None = None,
    meter: Meter | None = None,
    on_progress: OnProgress = lambda done, total: None,
) -> TournamentResult:
    """Play the episodes that the run in `out` lacks. Each is stored once for each seat."""
    meter, limits = meter or Meter(), limits or Limits()
    limiter = RateLimiter(limits.requests_per_minute)
    meter.watch(limiter)
    options = AgentOptions(model=ModelOptions(timeout=limits.timeout, limiter=limiter))
    loaded = _load_agents(tournament.agents, options)
    entrants = {name: player.agent for name, player in loaded.items()}
    matchups = list(_matchups(tournament, entrants))
    settings = {
        "job": "tournament",
        **asdict(replace(tournament, agents=list(entrants))),
        "task_digests": task_digests(tournament.tasks),
        "domain_digests": own_digests(tournament.tasks),
        "agent_digests": [getattr(agent, "digest", None) for agent in entrants.values()],
    }
    with Run.resume(out, settings, meter) as run:
        seasons = [season for _, season in matchups]
        play_missing(run, seasons, list(loaded.values()), limits, on_progress)
        seen = [each for names, season in matchups for each in appearances(season, names, run)]
        ranking, matrix = _standings(list(entrants), seen)
        errors = {message: seats // 2 for message, seats in run.errors().items()}
        unplayed = len(matchups) * tournament.season - len(seen) // 2
        return TournamentResult(ranking, matrix, run.cost, out, errors, unplayed)


def _load_agents(specs: Sequence[str], options: AgentOptions) -> dict[str, LoadedAgent]:
    if not specs:
        raise InputError("a tournament needs at least one agent")
    loaded: dict[str, LoadedAgent] = {}
    for spec in specs:
        if (name := redact_urls(spec)) in loaded:
            raise InputError(f"{name}: is entered twice. Every agent meets a copy of itself.")
        loaded[name] = LoadedAgent.load(spec, options)
        if hasattr(loaded[name].agent, "faces_seat"):
            raise InputError(f"{name}: plays only one seat, so it cannot enter a tournament")
    return loaded


def _matchups(tournament: Tournament, entrants: Mapping[str, Agent]) -> Iterator[_Matchup]:
    """Yield each ordered pair's seasons, the first in seat 0. All share scenarios and seeds."""
    scenarios = load_scenarios(
        tournament.tasks, Split.TEST, tournament.limit, tournament.seed, run_code=True
    )
    scenarios = [with_rules(each, tournament.rounds, tournament.breakdown) for each in scenarios]
    trials = schedule(scenarios, tournament.trials * tournament.season, tournament.seed)
    check_two_parties(trials, "a tournament")
    numbers = count(step=2)
    for season in into_seasons(trials, len(scenarios), tournament.season):
        for first, second in product(entrants, repeat=2):
            meetings = [replace(trial, number=next(numbers), seat=0) for trial in season]
            yield (first, second), Season(meetings, entrants[first], entrants[second], 2)


def _standings(
    names: Sequence[str], seen: Sequence[Appearance]
) -> tuple[dict[str, Results], dict[str, dict[str, Results]]]:
    by_pair = defaultdict(list)
    for appearance in seen:
        by_pair[appearance.agent, appearance.counterpart].append(appearance)
    overall = {name: results_of([a for a in seen if a.agent == name]) for name in names}

    def optimality(name: str) -> float:
        estimate = overall[name].summary.outcome_optimality
        return estimate.mean if estimate else -1.0

    ranked = sorted(names, key=optimality, reverse=True)
    matrix = {one: {other: results_of(by_pair[one, other]) for other in ranked} for one in ranked}
    return {name: overall[name] for name in ranked}, matrix
