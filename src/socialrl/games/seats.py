"""The log of a game in progress, and each seat's private window on it."""

from dataclasses import replace
from typing import Any

from socialrl.deal import Outcome, Scenario
from socialrl.games.log import Event, View
from socialrl.seeds import derive_seed


def seed_of(episode_seed: int, seat: int) -> int:
    return derive_seed(episode_seed, "seat", seat)


class Seats:
    """The only maker of views, so that every game keeps the same secrets."""

    def __init__(self, scenario: Scenario, seed: int) -> None:
        self.events: list[Event] = []
        self._scenario = scenario
        self._names = tuple(party.name for party in scenario.parties)
        self._selves = [replace(party, context="") for party in scenario.parties]
        self._seeds = [seed_of(seed, seat) for seat in range(len(self._names))]
        self._seen: list[list[Event]] = [[] for _ in self._names]
        self._notes: list[dict[str, Any]] = [{} for _ in self._names]
        self._unread = [bool(party.context) for party in scenario.parties]

    def record(self, event: Event) -> None:
        self.events.append(event)
        public = event
        move = event.move
        if event.result or move.call or move.retries or move.notes:  # all may be private
            public = replace(event, move=replace(move, call=None, retries=(), notes=()), result="")
        for seat, seen in enumerate(self._seen):
            if event.visible_to(seat):
                seen.append(event if seat == event.seat else public)

    def look_up(self, seat: int) -> str:
        self._unread[seat] = False
        return self._scenario.parties[seat].context

    def view(self, seat: int, round: int, offer: Outcome | None, *, can_offer: bool) -> View:
        return View(
            seat=seat,
            names=self._names,
            me=self._selves[seat],
            space=self._scenario.space,
            rules=self._scenario.rules,
            description=self._scenario.description,
            events=tuple(self._seen[seat]),
            round=round,
            offer=offer,
            can_offer=can_offer,
            can_look_up=self._unread[seat],
            seed=self._seeds[seat],
            notes=self._notes[seat],
        )
