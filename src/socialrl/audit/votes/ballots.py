"""Who voted how on each proposal, and what it was worth to each, from a stored run."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from socialrl.audit.stored import Stored
from socialrl.deal import Outcome, Scenario
from socialrl.deal.search import ideal
from socialrl.deal.voting import ABSTAIN
from socialrl.files import InputError
from socialrl.files.panel import Floats
from socialrl.files.reading import Reading
from socialrl.games import Episode, roll_calls


@dataclass(frozen=True)
class Ballots:
    name: str
    proposals: Sequence[str]
    voters: Sequence[str]
    votes: NDArray[np.int64]
    """[proposal, voter]: `FOR`, `AGAINST`, or `ABSTAIN`, which stands for absence too."""
    passed: NDArray[np.bool_]
    gains: Floats | None = None
    """[proposal, voter]: what passing gains each over failing."""
    proposers: NDArray[np.int64] | None = None
    """Each proposal's proposer as an index into `voters`, or −1 if unknown."""
    clusters: NDArray[np.int64] | None = None
    """Each proposal's cluster, such as its scenario. Those in one cluster are not independent."""
    notes: tuple[str, ...] = ()
    reading: Reading | None = None


class _Round(NamedTuple):
    """One proposal's row of `Ballots`, in the order of its fields."""

    name: str
    votes: list[int]
    passed: bool
    gains: Floats
    proposer: int
    cluster: int


def ballots_of(run: Stored) -> Iterator[Ballots]:
    """Yield the ballots of each domain and size of group. Each seat is a voter."""
    if not run.scenarios:
        raise InputError(
            f"{run.path}: its task files have moved or changed, or it played a Python domain, "
            "which an audit never loads. So what each voter gained is not known. For task files, "
            "run this from the folder where the run was made."
        )
    bodies: dict[tuple[str, int], list[_Round]] = defaultdict(list)
    clusters = {key: number for number, key in enumerate(run.scenarios)}
    for record in run.records:
        key = record.domain, record.scenario
        scenario = run.scenarios.get(key)
        if record.episode and scenario and (count := len(scenario.parties)) > 2:
            name = f"episode {record.number}"
            bodies[record.domain, count] += _rounds(name, clusters[key], scenario, record.episode)
    if not any(bodies.values()):
        raise InputError(f"{run.path}: holds no votes by three or more, as treasury and project do")
    for (domain, count), rounds in sorted(bodies.items()):
        if rounds:
            names, *columns = zip(*rounds, strict=True)
            voters = [f"seat {seat}" for seat in range(count)]
            votes, passed, gains, proposers, groups = map(np.array, columns)
            title = f"{domain}, {count} parties"
            yield Ballots(title, list(names), voters, votes, passed, gains, proposers, groups)


def _rounds(name: str, cluster: int, scenario: Scenario, episode: Episode) -> list[_Round]:
    space, parties = scenario.space, scenario.parties
    spans = [party.span(float(party.utility(ideal(space, party)))) for party in parties]

    def gains(outcome: Outcome) -> Floats:
        worths = scenario.utilities(space.encode(outcome))
        each = zip(parties, worths, spans, strict=True)
        return np.array([party.gain(np.asarray(worth), span) for party, worth, span in each])

    calls = roll_calls(episode.events, len(parties))
    return [
        _Round(
            f"{name}, round {call.round}",
            [call.ballots.get(seat, ABSTAIN) for seat in range(len(parties))],
            passed=call is calls[-1] and episode.deal is not None,
            gains=gains(call.outcome),
            proposer=call.proposer,
            cluster=cluster,
        )
        for call in calls
    ]
