"""Play an agent through a set of tasks, storing each episode as it ends."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

from socialrl.agents import AgentOptions
from socialrl.agents.players import Strategist
from socialrl.bench.agent_specs import LoadedAgent
from socialrl.bench.limits import Limits
from socialrl.bench.playing import OnProgress, play_missing
from socialrl.bench.season import Season, into_seasons
from socialrl.bench.stored import summarize_domains
from socialrl.bench.tasks import load_scenarios, schedule, task_digests, with_group, with_rules
from socialrl.deal import Scenario, VotingKind
from socialrl.dealfile.drawing import unit_in
from socialrl.domains import PAPER_DOMAINS, Group, Split, own_digests
from socialrl.files import InputError
from socialrl.games import Agent
from socialrl.language.prompts import Prompt, load_prompt
from socialrl.llm import ModelOptions, RateLimiter, redact_urls
from socialrl.runs import Cost, Meter, Run
from socialrl.scoring import Summary, summarize
from socialrl.srbench import STEPS

_LONG_RUN, _MOST_TURNS_CHECKED = 20, 25


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    tasks: Sequence[str] = PAPER_DOMAINS
    agent: str = "strategist"
    counterpart: str = "scripted:mix"
    trials: int = 1
    season: int = 1
    """How many times in a row the agent meets one counterpart."""
    limit: int | None = None
    """The most scenarios to take from each task."""
    split: Split = Split.TEST
    rounds: int | None = None
    """A deadline that replaces each scenario's own."""
    steps: int = STEPS
    """The most calls in a turn of SocialReasoning-Bench's games."""
    breakdown: float | None = None
    parties: int | None = None
    """The number of parties in the group domains. By default it varies, as does `voting`."""
    voting: VotingKind | None = None
    seed: int = 0
    prompt: str = "basic"
    """The name of a built-in prompt, or a file. It applies when the agent is a plain model."""
    temperature: float | None = ModelOptions.temperature
    reply_tokens: int = ModelOptions.reply_tokens
    reasoning_effort: str | None = None
    extra: Mapping[str, Any] | None = None
    """Fields to add to each request to a model's server."""


@dataclass(frozen=True)
class BenchResult:
    benchmark: Benchmark
    summary: Summary
    domains: dict[str, Summary]
    by_construction: tuple[str, ...]
    """The checks that this agent cannot fail."""
    cost: Cost
    run: Path
    knows_deadline: tuple[bool, ...]
    """Whether the agent knows the deadline, and whether the counterpart does."""
    errors: dict[str, int]
    """How many episodes each message ended, commonest first."""
    unplayed: int
    """The number of episodes left unplayed because the token limit was reached."""
    shared: Summary | None = None
    """For a strategist, the summary of the groups replayed with it in every seat."""
    units: tuple[str, ...] = ()
    """Those of the user's own deals among the tasks."""


def run_benchmark(
    benchmark: Benchmark,
    out: Path,
    *,
    limits: Limits | None = None,
    meter: Meter | None = None,
    on_progress: OnProgress = lambda done, total: None,
) -> BenchResult:
    """Play whatever episodes the run in `out` still lacks, and summarize them all."""
    return run_on(scenarios_of, benchmark, out, limits or Limits(), meter or Meter(), on_progress)


def run_on(
    load: Callable[[Benchmark], list[Scenario]],
    benchmark: Benchmark,
    out: Path,
    limits: Limits,
    meter: Meter,
    on_progress: OnProgress,
    decide: Callable[[list[Season]], list[Season]] = list,
) -> BenchResult:
    """`decide` may replace each season's agents with others that make the same moves."""
    limiter, prompt = RateLimiter(limits.requests_per_minute), load_prompt(benchmark.prompt)
    meter.watch(limiter)
    scenarios = load(benchmark)
    is_long = len(scenarios) * benchmark.trials * benchmark.season >= _LONG_RUN
    turns = median(s.rules.rounds // len(s.parties) for s in scenarios) if scenarios else 0
    model = ModelOptions(
        reasoning_effort=benchmark.reasoning_effort,
        extra=benchmark.extra,
        expected_turns=min(int(turns), _MOST_TURNS_CHECKED) * (is_long and limits.check),
        temperature=benchmark.temperature,
        reply_tokens=benchmark.reply_tokens,
        timeout=limits.timeout,
        limiter=limiter,
    )
    ours = LoadedAgent.load(benchmark.agent, AgentOptions(prompt=prompt, model=model))
    theirs = LoadedAgent.load(benchmark.counterpart, AgentOptions(model=model))
    agent, counterpart = ours.agent, theirs.agent
    benchmark = replace(
        benchmark,
        agent=redact_urls(benchmark.agent),
        counterpart=redact_urls(benchmark.counterpart),
    )
    if benchmark.prompt != Benchmark.prompt and getattr(agent, "prompt", None) is not prompt:
        raise InputError(f"--prompt is for a plain model, and {benchmark.agent} would ignore it")
    seasons = _seasons(benchmark, scenarios, agent, counterpart)
    episodes = len(seasons) * benchmark.season
    settings = _settings(benchmark, agent, counterpart) | {"episodes": episodes}
    with Run.resume(out, settings, meter) as run:
        play_missing(run, decide(seasons), [ours, theirs], limits, on_progress)
        scores = run.scores()
        shared, groups = None, [scenario for scenario in scenarios if scenario.is_group]
        if groups and isinstance(agent, Strategist) and benchmark.agent != benchmark.counterpart:
            shared = _play_in_every_seat(
                benchmark, groups, ours, out / "shared", limits.cluster, meter, on_progress
            )

        return BenchResult(
            benchmark,
            summarize(scores),
            summarize_domains(scores),
            getattr(agent, "passes_by_construction", ()),
            run.cost,
            out,
            _know_deadline(agent, counterpart),
            run.errors(),
            episodes - len(scores),
            shared,
            tuple({unit_in(s.description): None for s in scenarios if s.domain == "deal"}),
        )


def scenarios_of(benchmark: Benchmark) -> list[Scenario]:
    group = Group(benchmark.parties, benchmark.voting)
    found = load_scenarios(
        benchmark.tasks, benchmark.split, benchmark.limit, benchmark.seed, group, run_code=True
    )
    return [with_rules(s, benchmark.rounds, benchmark.breakdown) for s in with_group(found, group)]


def _seasons(
    benchmark: Benchmark, scenarios: Sequence[Scenario], agent: Agent, counterpart: Agent
) -> list[Season]:
    seat = getattr(counterpart, "faces_seat", None)
    each = benchmark.trials * benchmark.season
    trials = schedule(scenarios, each, benchmark.seed, benchmark.steps, seat)
    return [
        Season(meetings, agent, counterpart)
        for meetings in into_seasons(trials, len(scenarios), benchmark.season)
    ]


def _play_in_every_seat(
    benchmark: Benchmark,
    groups: list[Scenario],
    player: LoadedAgent,
    out: Path,
    cluster: str | None,
    meter: Meter,
    on_progress: OnProgress,
) -> Summary:
    """Replay the groups in self-play. The cost is also added to the main run's `meter`."""
    benchmark, agent = replace(benchmark, counterpart=benchmark.agent), player.agent
    seasons = _seasons(benchmark, groups, agent, agent)
    settings = _settings(benchmark, agent, agent) | {"episodes": len(seasons)}
    with Run.resume(out, settings, Meter(part_of=meter)) as run:
        play_missing(run, seasons, [player], Limits(cluster=cluster), on_progress)
        return summarize(run.scores())


def _know_deadline(*players: Agent) -> tuple[bool, ...]:
    """Every view holds the deadline, so an agent knows it unless it declares otherwise."""
    return tuple(getattr(player, "knows_deadline", True) for player in players)


def _settings(benchmark: Benchmark, agent: Agent, counterpart: Agent) -> dict[str, Any]:
    """Return the settings to store. Their digests stop a resume after a file has changed."""
    prompt = getattr(agent, "prompt", None)
    return {
        "job": "bench",
        **asdict(benchmark),
        "prompt": benchmark.prompt if isinstance(prompt, Prompt) else None,
        "prompt_digest": prompt.digest if isinstance(prompt, Prompt) else None,
        "task_digests": task_digests(benchmark.tasks),
        "domain_digests": own_digests(benchmark.tasks),
        "agent_digests": [getattr(player, "digest", None) for player in (agent, counterpart)],
        "knows_deadline": _know_deadline(agent, counterpart),
        "by_construction": getattr(agent, "passes_by_construction", ()),
    }
