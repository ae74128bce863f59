"""The games in stored runs and in transcripts, from the side that is to be copied."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import numpy as np

from socialrl.audit.stored import is_run, read_stored
from socialrl.audit.talks.conversation import Conversation
from socialrl.audit.talks.sources import Sources
from socialrl.deal import Party, Rules
from socialrl.dealfile import ME, THEM, Deal
from socialrl.dealfile.expectation import spread_quantiles
from socialrl.dealfile.utilities import TheirGains
from socialrl.files import InputError
from socialrl.games import Action
from socialrl.training.fitting.examples import Game

Whom = Literal["agent", "counterpart"]
_WORLDS = 64


def games_in(path: Path, whom: Whom, sources: Sources) -> Iterator[Game]:
    """Yield the two-party games. `sources.notes` says what was left out."""
    if is_run(path):
        yield from _from_run(path, whom)
        return
    talks = [talk for talk in sources.read(path) if len(talk.speakers) == 2]
    games = [_from_talk(talk, talk.deal, whom) for talk in talks if talk.deal]
    if talks and not games:
        raise InputError(f"{path}: give one side's deal file with --deal, to value the offers by")
    if left := len(talks) - len(list(filter(None, games))):
        sources.notes.append(f"{left:,} talks had no deal file that fits them, and were left out.")
    if unread := sum(talk.unread for talk in talks):
        sources.notes.append(f"{unread:,} messages were unclear, and count as no move.")
    yield from filter(None, games)


def _from_run(path: Path, whom: Whom) -> Iterator[Game]:
    for run in read_stored(path)[-1:]:  # of a training folder, the strategist's
        if run.both_seats:
            raise InputError(f"{path}: is a tournament of many agents. Give a run of `bench`.")
        if not run.scenarios:
            raise InputError(f"{path}: its tasks have moved or changed, so offers cannot be valued")
        for record in run.records:
            scenario = run.scenarios[record.domain, record.scenario]
            if record.episode and not scenario.is_group:
                seat, events = record.seat ^ (whom == "counterpart"), record.episode.events
                party, name = scenario.parties[seat], f"{record.domain}/{record.scenario}"
                yield Game(scenario.space, party, scenario.rules, events, seat, name)


def _from_talk(talk: Conversation, deal: Deal, whom: Whom) -> Game | None:
    party = deal.me if whom == "agent" else _likely_counterpart(talk, deal)
    rules = Rules(max(deal.rounds[1], len(talk.transcript.offers)), claims=False)
    seat, name = ME if whom == "agent" else THEM, f"{talk.source}/{talk.id}"
    return Game(deal.space, party, rules, talk.episode.events, seat, name) if party else None


def _likely_counterpart(talk: Conversation, deal: Deal) -> Party | None:
    """Take the middle of the guesses under which they could afford all that they agreed to."""
    moves = (event.move for event in talk.episode.events if event.seat == THEM)
    agreed = [m.outcome for m in moves if m.outcome and m.action in (Action.OFFER, Action.ACCEPT)]
    if not agreed or not isinstance(deal.their_gains, TheirGains):
        return None
    worlds = spread_quantiles(_WORLDS, len(deal.guesses))
    least = deal.their_gains(worlds, np.array([*map(deal.space.encode, agreed)])).min(axis=1)
    fitting = [world for world in np.argsort(least) if least[world] >= 0]
    if not fitting:
        return None
    return deal.their_gains.party("them", deal.space, worlds[fitting[len(fitting) // 2]])
