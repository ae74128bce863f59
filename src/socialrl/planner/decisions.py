"""My move in a position. Advice and every branch of the tree come from here, so they agree."""

from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM, Talk
from socialrl.dealfile.model import Need
from socialrl.planner.ladders import Search, Trials
from socialrl.planner.position import Position
from socialrl.planner.simulator import MOST_STALLS, Ladders

Move = Literal["offer", "accept", "wait", "walk away"]
Cause = Literal["no zone", "stalled", "ignored", "out of time", "not worth it"]
_PEOPLE, _QUICK_PEOPLE = 500, 200
_MOST_SILENCES = 3


class Decision:
    def __init__(self, position: Position, need: Need) -> None:
        self.position, self.need = position, need

    def after(self, *talks: Talk) -> "Decision":
        return Decision(self.position.after(*talks), self.need)

    @cached_property
    def move(self) -> Move:
        if self.cause:
            return "accept" if self.position.in_hand >= 0 else "walk away"
        return "offer" if self.position.my_turn else "wait"

    @cached_property
    def cause(self) -> Cause | None:
        """Why I should stop haggling, if I should."""
        position = self.position
        if forced := _must_stop(position):
            return forced
        if not position.my_turn:
            return None
        if position.in_hand < 0:
            return (
                None if self._pays(self.search) or self._pays(self.plain_search) else "not worth it"
            )
        earlier, since = position.before(THEM)
        least = Decision(earlier, self.need).threshold(since)
        return "not worth it" if least is not None and position.in_hand >= least[1] else None

    @cached_property
    def search(self) -> tuple[Search, Trials]:
        """Someone who needs the deal badly cannot afford to hide their limit."""
        reserve = 0 if self.need == "high" else self.position.reserve
        return self._searched(reserve) if reserve else self.plain_search

    @cached_property
    def plain_search(self) -> tuple[Search, Trials]:
        return self._searched(0)

    def _searched(self, reserve: float) -> tuple[Search, Trials]:
        search = Search(self.position, self.need, _PEOPLE, reserve)
        return search, search.run()

    @staticmethod
    def _pays(searched: tuple[Search, Trials]) -> bool:
        return bool(searched[0].scores(searched[1]).max() >= 0)

    @cached_property
    def ladder(self) -> Ladders:
        search, trials = self.search
        return trials.ladders.only(int(search.scores(trials).argmax()))

    @cached_property
    def offer(self) -> Outcome:
        return self.position.rungs.terms(self.ladder.rungs[0, 0])

    @cached_property
    def offered(self) -> "Decision":
        """The position in which they are to answer."""
        return self.after(Talk(ME, self.offer)) if self.position.my_turn else self

    def threshold(self, since: list[Talk] | None = None) -> tuple[Outcome, float] | None:
        """Return the worst next offer of theirs that I should accept, and its gain.

        It is settled before their offer is seen, so that a better offer is never treated worse.
        `since` are the turns that really followed, for the claims in them.
        """
        said, *later = since or [Talk(THEM)]
        said, known = replace(said, terms=None), self.position.situation.thresholds
        if (key := repr([self.need, *self.position.transcript.talks, said, *later])) not in known:
            known[key] = self._least_enough(said, later)
        return known[key]

    def _least_enough(self, said: Talk, later: list[Talk]) -> tuple[Outcome, float] | None:
        position = self.position
        replies = position.replies + position.mine
        replies = replies.take(replies.gains >= 0)

        def is_enough(index: int) -> bool:
            then = position.after(replace(said, terms=replies.terms(index)), *later)
            return bool(_must_stop(then)) or _is_enough(then, self.need)

        first = bisect_left(range(len(replies)), True, key=is_enough)
        return (replies.terms(first), replies.gains[first]) if first < len(replies) else None


def _must_stop(position: Position) -> Cause | None:
    progress = position.progress
    if position.zone == 0:
        return "no zone"
    if not position.my_turn:
        return "ignored" if progress.silences >= _MOST_SILENCES else None
    firm = progress.stalls and progress.their_last_word and position.in_hand >= 0
    if progress.stalls >= MOST_STALLS or firm:
        return "stalled"
    if position.offers_left <= 0:
        return "out of time"
    return None if position.rungs else "not worth it"


def _is_enough(position: Position, need: Need) -> bool:
    search = Search(position, need, _QUICK_PEOPLE)
    trials = search.run(quick=True)
    going_on = np.max(search.scores(trials))
    return bool(position.in_hand >= going_on - position.situation.trifle)
