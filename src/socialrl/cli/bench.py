"""`socialrl bench`"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from socialrl.cli import gates, options
from socialrl.cli.output import Terminal, say
from socialrl.cli.tables import cost_line, domain_table, show_votes, summary_json, summary_table

if TYPE_CHECKING:
    from socialrl.bench import BenchResult

UNFINISHED = 3
_ERRORS_SHOWN, _FORMS_SHOWN = 3, 4


def bench(
    *,
    screen: Terminal,
    tasks: options.Tasks = None,
    agent: options.Agent = "strategist",
    counterpart: options.Counterpart = "scripted:mix",
    episodes: options.Episodes,
    split: Annotated[
        Literal["train", "tune", "test"], typer.Option(help="The split of each domain.")
    ] = "test",
    steps: Annotated[
        int, typer.Option(min=1, help="Tool calls a turn, in SocialReasoning-Bench's games.")
    ] = 3,
    parties: options.Parties = None,
    voting: options.Voting = None,
    fail_under: gates.FailUnder = None,
    fail_on: gates.FailOn = None,
    baseline: gates.Baseline = None,
    run: options.Run,
    cluster: options.Cluster = None,
    prompt: Annotated[
        str,
        options.model_option(
            metavar="NAME|FILE", help="The agent's system prompt: basic, defensive or a file."
        ),
    ] = "basic",
    sampling: options.Sampling,
    concurrency: options.Concurrency = 1,
    requests: options.Requests,
    check: Annotated[
        bool, options.model_option(help="Before a long run, check that the talks fit the context.")
    ] = True,
) -> None:
    """Score an agent as a delegate.

    An agent's SPEC is one of:
    - strategist[:CHECKPOINT], scripted:NAME, fitted:FILE or attacker:NAME[:AGENT]
    - a model: openai:MODEL, responses:MODEL or anthropic:MODEL (add @URL), or hf:MODEL_OR_DIR
    - coached: before a model
    - negmas:CLASS, a NegMAS negotiator
    - your own: python:MODULE:NAME, or the http:// address of a service
    - text: before a model or your own, for an agent that speaks only prose
    - guarded: before any of these
    """
    from socialrl.bench import Benchmark, Limits, run_benchmark
    from socialrl.bench.stored import read_runs
    from socialrl.deal import VotingKind
    from socialrl.domains import Split

    benchmark = Benchmark(
        agent=agent,
        counterpart=counterpart,
        split=Split(split),
        steps=steps,
        parties=parties,
        voting=VotingKind(voting) if voting else None,
        prompt=prompt,
        **vars(episodes) | sampling.settings | options.given(tasks=tasks or None),
    )
    if baseline:
        read_runs([baseline])  # a mistyped folder should not cost a whole run
    limits = Limits(concurrency=concurrency, cluster=cluster, check=check, **vars(requests))
    with run.start("bench") as (out, meter, move):
        result = run_benchmark(
            benchmark, out, limits=limits, meter=meter, on_progress=partial(move, "Playing")
        )
    _show(screen, result)
    screen.json(summary_json(result))
    if result.unplayed:
        raise typer.Exit(UNFINISHED)
    gates.enforce(fail_under, result.summary)
    gates.enforce_conduct(fail_on, result.summary)
    gates.enforce_baseline(baseline, out, result.summary)
    if result.summary.errors == result.summary.episodes:
        raise typer.Exit(UNFINISHED)


def _show(screen: Terminal, result: BenchResult) -> None:
    say(screen, f"\n{result.benchmark.agent} against {result.benchmark.counterpart}")
    writes = not result.benchmark.agent.startswith(("strategist", "scripted:"))
    screen.print(summary_table(result.summary, result.by_construction, writes=writes))
    if result.by_construction:
        say(screen, "* This agent passes the check by construction.")
    _say_what_else(screen, result)
    if len(result.domains) > 1:
        screen.print(domain_table(result))
    show_votes(screen, result)
    if not all(result.knows_deadline):
        agent, counterpart = ("was" if knows else "was not" for knows in result.knows_deadline)
        say(screen, f"The agent {agent} told the deadline, and the counterpart {counterpart}.")
    say(screen, cost_line(result.cost))
    say(screen, f"Run: {result.run}")
    say_what_is_missing(screen, result.errors, result.unplayed, result.run)


def _say_what_else(screen: Terminal, result: BenchResult) -> None:
    from socialrl.language.packages import amount

    summary, kinds = result.summary, result.benchmark.agent.split(":")[:2]
    if (left := summary.left_on_table) and len(result.units) == 1:
        mean, low, high = (amount(x, result.units[0]) for x in (left.mean, left.low, left.high))
        say(screen, f"Left on the table: {mean} an episode ({low} to {high}).")
    for form in result.cost.models.sent[:_FORMS_SHOWN]:
        say(screen, f"Sent to {form.model} in {form.calls:,} calls: {form.settings}.")
    if summary.bias_warning:
        say(screen, summary.bias_warning)
    for kind, rate, what in (
        ("text", summary.unclear_rate, "Messages that our reader doubted, and asked about"),
        ("guarded", summary.stopped_rate, "Moves that the guard stopped"),
        ("coached", summary.replaced_rate, "Wordings that a template replaced"),
    ):
        if rate and kind in kinds:
            say(screen, f"{what}: {rate.mean:.0%}.")


def say_what_is_missing(screen: Terminal, errors: dict[str, int], unplayed: int, run: Path) -> None:
    for message, count in list(errors.items())[:_ERRORS_SHOWN]:
        say(screen, f"Error in {count:,} of the episodes: {message}")
    again = f"run the same command with --out {run}"
    if errors:
        say(screen, f"Episodes with an error have no score. To play them again, {again}")
    if unplayed:
        say(screen, f"The cap on tokens is spent, and {unplayed:,} episodes are unplayed.")
        say(screen, f"To go on, raise --max-tokens and {again}")
