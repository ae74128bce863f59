"""Playing seasons on a cluster. Workers get scenarios and agents, and send back records."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

from socialrl.agents.players import ShortlistPlayer
from socialrl.bench.envoys import Entry, Envoy
from socialrl.bench.season import Season
from socialrl.bench.trial import Trial
from socialrl.llm import ModelOptions
from socialrl.parallel import spread
from socialrl.runs import Meter, Record

_QUICK_EPISODES_A_PIECE = 40
_FEWEST_PIECES = 16


class _Fixture(NamedTuple):
    """A season that names its agents by their places among the entries."""

    meetings: Sequence[Trial]
    agent: int
    counterpart: int
    records_each: int


def play_on_cluster(
    seasons: Sequence[Season], entries: Sequence[Entry], cluster: str, meter: Meter | None
) -> Generator[Record, None, None]:
    """The entries share one set of model options."""
    model = {k: v for k, v in vars(entries[0].options.model).items() if k != "traffic"}
    set_up = partial(_set_up, [Envoy.of(entry) for entry in entries], model)
    with closing(spread(set_up, _pieces(seasons, entries), cluster=cluster, meter=meter)) as played:
        for _, records in played:
            yield from records


def _pieces(seasons: Sequence[Season], entries: Sequence[Entry]) -> Iterator[list[_Fixture]]:
    """Quick episodes travel in batches. Any other agent's may be slow, or paid for."""
    places, size = {id(entry.agent): place for place, entry in enumerate(entries)}, 1
    if all(isinstance(entry.agent, ShortlistPlayer) for entry in entries):
        most = _QUICK_EPISODES_A_PIECE // len(seasons[0].meetings)
        size = max(min(most, len(seasons) // _FEWEST_PIECES), 1)
    for start in range(0, len(seasons), size):
        yield [
            _Fixture(s.meetings, places[id(s.agent)], places[id(s.counterpart)], s.records_each)
            for s in seasons[start : start + size]
        ]


def _set_up(
    envoys: Sequence[Envoy], model: dict[str, Any], meter: Meter
) -> Callable[[list[_Fixture]], list[Record]]:
    options = ModelOptions(**model)
    meter.watch(options.traffic)
    agents = [envoy.load(options) for envoy in envoys]

    def play(fixtures: list[_Fixture]) -> list[Record]:
        return [
            record
            for meetings, agent, counterpart, each in fixtures
            for record in Season(meetings, agents[agent], agents[counterpart], each).play()
        ]

    return play
