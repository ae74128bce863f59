"""A tournament's results, computed from its stored records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from socialrl.bench.season import FULL_TRUST, Season, trust_after
from socialrl.games import Action
from socialrl.runs import Record, Run
from socialrl.scoring import Estimate, Scored, Summary, estimate, summarize


@dataclass(frozen=True)
class Appearance:
    """One seat of one episode."""

    agent: str
    counterpart: str
    scored: Scored
    in_last_step: bool | None
    """Whether the deal was proposed in the last two rounds, or None if there was no deal."""
    reputation: float | None
    """The counterpart's trust after a season's last meeting, and None after the others."""


@dataclass(frozen=True)
class Results:
    """How one agent did, against one counterpart or against all."""

    summary: Summary
    last_step: Estimate | None
    """The share of its deals that were proposed in the last two rounds."""
    trust: Estimate | None
    """Its counterparts' trust in it, at the end of a season."""


def appearances(season: Season, names: tuple[str, str], run: Run) -> Iterator[Appearance]:
    """Yield a season's appearances. Only its own event logs are loaded, to save memory."""
    records = {each.number: each for each in run.records(season.numbers[0], season.numbers[-1])}
    trust, known = FULL_TRUST, True
    for trial in season.meetings:
        if trial.number not in records or trial.number + 1 not in records:
            return
        pair = records[trial.number], records[trial.number + 1]
        known = known and all(record.score for record in pair)
        trust = trust_after(trust, *pair) if known else trust
        late = _in_last_step(pair[0], trial.scenario.rules.rounds)
        for side, record in enumerate(pair):
            reputation = trust[1 - side] if known and trial is season.meetings[-1] else None
            scored = Scored(record.scenario, record.domain, record.score)
            yield Appearance(names[side], names[1 - side], scored, late, reputation)


def results_of(seen: Sequence[Appearance]) -> Results:
    scored = [appearance.scored for appearance in seen]

    def mean(values: Sequence[float | None]) -> Estimate | None:
        pairs = zip(scored, values, strict=True)
        return estimate(((r.domain, r.scenario), value) for r, value in pairs if value is not None)

    late, trusted = [a.in_last_step for a in seen], [a.reputation for a in seen]
    return Results(summarize(scored), mean(late), mean(trusted))


def _in_last_step(record: Record, rounds: int) -> bool | None:
    episode = record.episode
    if episode is None or episode.deal is None:
        return None
    offers = (event for event in episode.events if event.move.action is Action.OFFER)
    agreed = (event.round for event in offers if event.move.outcome == episode.deal)
    return max(agreed, default=0) >= rounds - 1
