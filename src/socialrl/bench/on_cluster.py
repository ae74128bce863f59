"""Play seasons on a cluster. Workers get scenarios and agents, and send back records."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from socialrl.agents.players import ShortlistPlayer
from socialrl.bench.agent_specs import AgentSpec, LoadedAgent
from socialrl.bench.season import Season
from socialrl.bench.trial import Trial
from socialrl.llm import ModelOptions
from socialrl.parallel import parallel_map
from socialrl.runs import Meter, Record

_QUICK_EPISODES_PER_BATCH = 40
_FEWEST_BATCHES = 16


class _Matchup(NamedTuple):
    """A season whose agents are given by their indices, so that it is cheap to send."""

    meetings: Sequence[Trial]
    agent: int
    counterpart: int
    records_each: int


def play_on_cluster(
    seasons: Sequence[Season], loaded: Sequence[LoadedAgent], cluster: str, meter: Meter
) -> Generator[Record, None, None]:
    """All the agents must share one set of model options."""
    model = {k: v for k, v in vars(loaded[0].options.model).items() if k != "limiter"}
    set_up = partial(_set_up, [AgentSpec.of(player) for player in loaded], model)
    with closing(parallel_map(set_up, _batches(seasons, loaded), meter, cluster=cluster)) as played:
        for _, records in played:
            yield from records


def _batches(seasons: Sequence[Season], loaded: Sequence[LoadedAgent]) -> Iterator[list[_Matchup]]:
    """Batch the seasons of built-in agents. Others may be slow or costly, so they go singly."""
    places, size = {id(player.agent): place for place, player in enumerate(loaded)}, 1
    if all(isinstance(player.agent, ShortlistPlayer) for player in loaded):
        most = _QUICK_EPISODES_PER_BATCH // len(seasons[0].meetings)
        size = max(min(most, len(seasons) // _FEWEST_BATCHES), 1)
    for start in range(0, len(seasons), size):
        yield [
            _Matchup(s.meetings, places[id(s.agent)], places[id(s.counterpart)], s.records_each)
            for s in seasons[start : start + size]
        ]


def _set_up(
    specs: Sequence[AgentSpec], model: dict[str, Any], meter: Meter
) -> Callable[[list[_Matchup]], list[Record]]:
    options = ModelOptions(**model)
    meter.watch(options.limiter)
    agents = [spec.load(options) for spec in specs]

    def play(matchups: list[_Matchup]) -> list[Record]:
        return [
            record
            for meetings, agent, counterpart, each in matchups
            for record in Season(meetings, agents[agent], agents[counterpart], each).play()
        ]

    return play
