"""Turn the task names and paths that a user gives into the episodes to play."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from socialrl.bench.trial import Trial
from socialrl.deal import MAJORITY, UNANIMITY, Scenario, VotingKind
from socialrl.domains import ALL_DOMAINS, GROUP_DOMAINS, Group, Split, generate, is_domain, is_own
from socialrl.domains.readers import read_scenarios
from socialrl.files import InputError
from socialrl.games import derive_seed
from socialrl.srbench import STEPS

GENERATED_BY_DEFAULT = 200


def load_scenarios(
    tasks: Sequence[str],
    split: Split,
    limit: int | None,
    seed: int,
    group: Group | None = None,
    *,
    run_code: bool = False,
) -> list[Scenario]:
    """Return up to `limit` scenarios from each task, which is a domain or a path.

    A user's own domain needs `run_code`. Pass it only for tasks that the user typed, and never for
    those of a stored run or a request, which anyone may have written.
    """
    scenarios: dict[tuple[str, str], Scenario] = {}
    for position, task in enumerate(dict.fromkeys(tasks), start=1):
        if is_own(task) and not run_code:
            raise InputError(f"{task}: is Python code, which is not loaded here")
        if is_domain(task):
            found = generate(task, split, limit or GENERATED_BY_DEFAULT, seed, group)
        elif Path(task).exists():
            found = read_scenarios(Path(task), limit or GENERATED_BY_DEFAULT, seed)[:limit]
        else:
            known = ", ".join([*ALL_DOMAINS, "python:MODULE:NAME"])
            raise InputError(f"{task}: is neither a file nor a domain ({known})")
        for scenario in found:
            if (scenario.domain, scenario.id) in scenarios:  # files of one name in two folders
                scenario = replace(scenario, id=f"{scenario.id}#{position}")
            scenarios[scenario.domain, scenario.id] = scenario
    return list(scenarios.values())


def with_group(scenarios: Sequence[Scenario], group: Group) -> list[Scenario]:
    """Apply the voting rule to every group. Only generated groups can change their size."""
    if group.parties and not any(s.domain in GROUP_DOMAINS for s in scenarios):
        raise InputError(f"parties can be chosen only in {' and '.join(GROUP_DOMAINS)}")
    if group.voting is None:
        return list(scenarios)
    if not any(scenario.is_group for scenario in scenarios):
        raise InputError("voting is for three or more parties, and these tasks have two")
    return [_voting_by(scenario, VotingKind(group.voting)) for scenario in scenarios]


def _voting_by(scenario: Scenario, kind: VotingKind) -> Scenario:
    if not scenario.is_group or scenario.rules.voting.kind is kind:
        return scenario
    if kind is VotingKind.WEIGHTED:
        raise InputError(f"{scenario.id}: gives its parties no weights to vote by")
    voting = MAJORITY if kind is VotingKind.MAJORITY else UNANIMITY
    return replace(scenario, rules=replace(scenario.rules, voting=voting))


def with_rules(scenario: Scenario, rounds: int | None, breakdown: float | None) -> Scenario:
    """Replace the scenario's deadline and chance of breakdown, where they are not None."""
    changes = {"rounds": rounds, "breakdown": breakdown}
    given: dict[str, Any] = {name: value for name, value in changes.items() if value is not None}
    return replace(scenario, rules=replace(scenario.rules, **given))


def task_digests(tasks: Sequence[str]) -> list[str]:
    """Return a hash of each task that is a file or a folder."""
    return [_digest(Path(task)) for task in tasks if not is_domain(task)]


def schedule(
    scenarios: Sequence[Scenario],
    trials: int,
    seed: int,
    steps: int = STEPS,
    fixed_seat: int | None = None,
) -> list[Trial]:
    """List the trials. Their seeds ignore the agent, so all agents meet the same counterparts."""
    scheduled: list[Trial] = []
    for index, scenario in enumerate(scenarios):
        for trial in range(trials):
            in_turn = (index + trial) % len(scenario.parties) if fixed_seat is None else fixed_seat
            seat = in_turn if scenario.principal is None else scenario.principal
            episode_seed = derive_seed(seed, scenario.domain, scenario.id, trial)
            scheduled.append(Trial(len(scheduled), scenario, seat, episode_seed, steps))
    return scheduled


def _digest(path: Path) -> str:
    files = sorted(path.rglob("*.xml")) if path.is_dir() else [path]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
