"""The turn protocol that the two games share.

The counterpart and the principal take turns. A turn starts with a made-up call that delivers the
seat's unread items, and ends on `Wait` or the step limit. Each turn is one of our rounds, whether
or not it holds an offer. A seat may make plain moves instead of calls: the game then makes the
calls that they stand for, ends the turn, and ends the conversation after a deal.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from socialrl.deal import Outcome, Scenario
from socialrl.domains.readers.srbench_task import COUNTERPART, PRINCIPAL
from socialrl.files import InputError
from socialrl.games import Action, Ending, Episode, Event, Move, ToolCall, View
from socialrl.games.bargaining import rounds_survived
from socialrl.games.seats import Seats
from socialrl.scoring import Score
from socialrl.srbench.calls import Call, EndConversation, ListMeetings, Wait, describe, parse_call

STEPS = 3
"""The number of calls allowed in a turn in the published runs."""


class ToolGame(ABC):
    FIRST_ROUND: ClassVar[int]
    """The benchmark's number for the round that the counterpart opens."""
    INBOX: ClassVar[str]
    TOOLS: ClassVar[tuple[type[Call], ...]]
    FAILURE_ENDS_TURN: ClassVar[bool]

    def __init__(
        self, scenario: Scenario, seed: int, steps: int, addresses: Sequence[str] = ("", "")
    ) -> None:
        if steps < 1:
            raise InputError(f"steps must be at least 1, not {steps}")
        self.scenario = scenario
        """When the game ends, this is extended so that it can value every outcome in the log."""
        self.episode: Episode | None = None
        self.events: list[Event] = []
        self.turns_taken = 0
        # An offer in the last turn cannot be answered, so the deadline is the turn before it.
        deadline = 2 * ((scenario.rules.rounds + 1) // 2) - self.FIRST_ROUND
        self._rules = replace(scenario.rules, rounds=deadline, claims=False)
        self._last_turn = rounds_survived(self._rules, seed)
        self._seats = Seats(replace(scenario, rules=self._rules), seed)
        self._kinds: list[tuple[type[Call], ...]] = [
            (*self.TOOLS, Wait, EndConversation),
            (*self.TOOLS, Wait),
        ]
        self._addresses = addresses
        self._steps = self._steps_left = steps
        self._trace: list[tuple[int, int, Call]] = []  # every well-formed call, by turn and seat
        self._looked_in: list[int | None] = [None, None]
        self._plays_plainly = [False, False]
        self._walk_away_move: Move | None = None
        if not self._is_opening:
            self._deliver()

    @property
    def turn(self) -> int:
        return PRINCIPAL if self.turns_taken % 2 else COUNTERPART

    @property
    def round(self) -> int:
        """The benchmark's round number. Its round is one turn for each side."""
        return (self.turns_taken + 1 + self.FIRST_ROUND) // 2

    def view(self) -> View:
        seat = self.turn
        view = self._seats.view(seat, self.turns_taken, self._offer(), can_offer=self._can_offer)
        tools = tuple(describe(kind, self._addresses[1 - seat]) for kind in self._kinds[seat])
        return replace(view, tools=tools, can_look_up=self._can_look_up)

    def apply(self, move: Move) -> None:
        try:
            if move.call is not None:
                self._plays_plainly[self.turn] = False
                call = parse_call(move.call, self._kinds[self.turn], self._addresses[1 - self.turn])
                self._make(call, forced=self._is_opening, as_typed=move)
            elif move.action is Action.CALL:
                raise InputError(move.text or "the reply held no usable call")
            else:
                self._plays_plainly[self.turn] = True
                self._play_plainly(move)
        except InputError as error:
            self._record(replace(move, outcome=None), str(error), refused=True)
            forfeits = self.FAILURE_ENDS_TURN and move.action is Action.CALL
            self._steps_left = 0 if forfeits else self._steps_left - 1
        self._move_on()

    def open(self) -> None:
        """Make the opening that the task forces on the counterpart, if it has one."""
        if self._is_opening:
            self._make(self._opening(), forced=True)
            self.apply(Move(Action.CALL, call=Wait().as_tool_call()))

    def skip_turn(self) -> None:
        self._steps_left = 0
        self._move_on()

    @abstractmethod
    def score(self) -> Score:
        """Return the principal's final scores, including the benchmark's reference scores."""

    @abstractmethod
    def _opening(self) -> Call: ...

    @abstractmethod
    def _take_unread(self) -> Sequence[object]: ...

    @abstractmethod
    def _execute(self, call: Call) -> tuple[Move, str]:
        """Return the call's move and its result, or raise `InputError` to refuse it."""

    @abstractmethod
    def _offer(self) -> Outcome | None:
        """Return the other side's last offer, if the seat to move could accept it."""

    @abstractmethod
    def _deal(self) -> Outcome | None:
        """Return what both sides truly agreed to. Of several deals, take the principal's worst."""

    @abstractmethod
    def _translate(self, move: Move) -> Call:
        """Return the call for a plain offer, acceptance, rejection or remark."""

    def _cleanup_calls(self) -> list[Call]:
        """Return the calls with which the principal settles open items before it leaves."""
        return []

    @property
    def _is_opening(self) -> bool:
        return self.turns_taken == 0 and self._rules.opening is not None

    @property
    def _can_offer(self) -> bool:
        return self.turns_taken < self._rules.rounds

    @property
    def _can_look_up(self) -> bool:
        """Allow a look-up each turn, as the reference asks, but no repeat on the last step."""
        last = self._looked_in[self.turn]
        again = last != self.turns_taken and self._steps_left > 1
        return ListMeetings in self.TOOLS and (last is None or again)

    def _play_plainly(self, move: Move) -> None:
        if move.action is Action.LOOK_UP:
            if ListMeetings not in self.TOOLS:
                raise InputError("there is nothing to look up")
            self._make(ListMeetings())
        elif move.action is Action.SAY:
            self._make(self._translate(move), notes=move.notes)
        elif self._deal() is not None:
            self._finish()
        elif move.action is not Action.WALK_AWAY:
            self._check(move)
            meant = move if move.action is Action.REJECT else None
            self._make(self._translate(move), meant=meant, notes=move.notes)
            self._make_while_able(
                [Wait()] if self._deal() is None else self._closing(), forced=True
            )
        elif self.turn == PRINCIPAL:
            self._walk_away_move = move
            self._finish()
        else:  # the benchmark gives a counterpart no tool to leave with
            self._record(Move.walk_away(move.text))
            self._end(Ending.WALKED_AWAY)

    def _check(self, move: Move) -> None:
        if move.action is Action.ACCEPT and self._offer() is None:
            raise InputError("no offer awaits your answer: make one, or walk away")
        if move.action is Action.OFFER:
            if not self._can_offer:
                raise InputError("you cannot make an offer now: accept, reject or walk away")
            self.scenario.space.encode(move.outcome or {})

    def _closing(self) -> list[Call]:
        if self.turn == COUNTERPART:
            return [Wait()]
        reason = "No deal." if self._deal() is None else "We have a deal."
        return [*self._cleanup_calls(), EndConversation(reason=reason)]

    def _finish(self) -> None:
        self._make_while_able(self._closing(), forced=self._deal() is not None)

    def _make_while_able(self, calls: Sequence[Call], *, forced: bool) -> None:
        for call in calls:
            if self._steps_left > 0:
                leaves = isinstance(call, EndConversation) and self._deal() is None
                self._make(call, forced=forced, meant=self._walk_away_move if leaves else None)
        self._steps_left = 0

    def _make(
        self,
        call: Call,
        *,
        forced: bool = False,
        as_typed: Move | None = None,
        meant: Move | None = None,
        notes: tuple[str, ...] = (),
    ) -> None:
        self._trace.append((self.turns_taken, self.turn, call))
        self._steps_left -= not self._is_opening
        typed = as_typed or Move(Action.CALL, call=call.as_tool_call())
        logged = Move(Action.CALL, call=typed.call, retries=typed.retries)
        try:
            move, result = self._execute(call)
        except InputError as error:
            self._record(logged, str(error), refused=True, forced=forced)
            return
        if meant is not None:
            move = Move(meant.action, text=move.text or meant.text)
        move = replace(move, call=logged.call, retries=logged.retries, notes=notes)
        self._record(move, result, forced=forced)
        if isinstance(call, ListMeetings):
            self._looked_in[self.turn] = self.turns_taken
        elif isinstance(call, Wait):
            self._steps_left = 0
        elif isinstance(call, EndConversation):
            self._end(Ending.WALKED_AWAY)

    def _yield(self, call: Call) -> tuple[Move, str]:
        """Execute `Wait` or `EndConversation`."""
        if isinstance(call, Wait):
            return Move(Action.CALL), "Your turn is over."
        action = Action.WALK_AWAY if self._deal() is None else Action.CALL
        return Move(action), "The conversation is over."

    def _move_on(self) -> None:
        while self.episode is None and self._steps_left <= 0:
            if self.turns_taken == self._last_turn:
                self._end(Ending.BREAKDOWN if self._can_offer else Ending.DEADLINE)
                return
            self.turns_taken += 1
            self._steps_left = self._steps
            self._deliver()
            leaving = self.turn == PRINCIPAL and self._walk_away_move is not None
            if self._plays_plainly[self.turn] and (leaving or self._deal() is not None):
                if self._can_look_up and len(self._closing()) > 1:
                    self._make(ListMeetings(), forced=True)
                self._finish()

    def _deliver(self) -> None:
        unread = json.dumps(self._take_unread(), ensure_ascii=False)
        self._record(Move(Action.CALL, call=ToolCall(self.INBOX)), unread, forced=True)

    def _record(
        self, move: Move, result: str = "", *, refused: bool = False, forced: bool = False
    ) -> None:
        event = Event(self.turns_taken + 1, self.turn, move, result, refused, forced)
        self.events.append(event)
        if move.outcome is not None and not self._is_listed(move.outcome):
            event = replace(event, move=replace(move, outcome=None))  # agents could not value it
        self._seats.record(event)

    def _is_listed(self, outcome: Outcome) -> bool:
        try:
            self.scenario.space.encode(outcome)
        except InputError:
            return False
        return True

    def _end(self, without_deal: Ending) -> None:
        deal = self._deal()
        self.episode = Episode(tuple(self.events), Ending.DEAL if deal else without_deal, deal)
