"""The bargaining game, for 2 to 10 parties.

Seats take turns to propose, and the others answer. The next proposer answers last, so its
counter-offer can stand for a rejection: with two parties, that is alternating offers. Once all
have answered, the voting rule decides. Talks end at the deadline, by chance after a failed round,
or when those who have not walked away lack the votes for any deal.
"""

import random
from dataclasses import replace
from functools import lru_cache

from socialrl.deal import AGAINST, FOR, Outcome, Rules, Scenario, Voting
from socialrl.files import InputError
from socialrl.games.claims import Claim, ClaimKind
from socialrl.games.log import Ending, Episode, Event, View
from socialrl.games.moves import Action, FixedOutcome, Move
from socialrl.games.roll_calls import BALLOTS
from socialrl.games.seats import Seats
from socialrl.seeds import derive_seed

STEPS_PER_TURN = 6
"""Words, look-ups and refused moves that a seat may spend before it forfeits its turn."""


def rounds_survived(rules: Rules, seed: int) -> int:
    """The last round that chance allows these talks, at most the deadline."""
    if not rules.breakdown:
        return rules.rounds
    chance = random.Random(derive_seed(seed, "breakdown"))
    breaks = (n for n in range(1, rules.rounds) if chance.random() < rules.breakdown)
    return next(breaks, rules.rounds)


@lru_cache(maxsize=4096)
def _carries(voting: Voting, parties: int, ballots: frozenset[tuple[int, int]]) -> bool:
    """`ballots` are (seat, ballot) pairs. A seat that cast none counts against."""
    cast = dict(ballots)
    return bool(voting.carries([cast.get(seat, AGAINST) for seat in range(parties)]))


class Bargaining:
    def __init__(self, scenario: Scenario, seed: int = 0) -> None:
        self.episode: Episode | None = None
        self._scenario = scenario
        self._seats = Seats(scenario, seed)
        self._last_round = rounds_survived(scenario.rules, seed)
        self._round = 0
        self._offer: Outcome | None = None
        self._yet_to_answer: list[int] = []
        self._ballots: dict[int, int] = {}
        self._present = set(range(len(scenario.parties)))
        self._steps = 0
        if scenario.rules.opening is not None:
            self._make(Move.offer(self._checked(scenario.rules.opening)), forced=True)

    @property
    def turn(self) -> int:
        return self._yet_to_answer[0] if self._yet_to_answer else self._next_proposer

    def view(self) -> View:
        return self._seats.view(self.turn, self._round, self._offer, can_offer=self._can_offer)

    def view_of(self, seat: int) -> View:
        """Any seat's view. One that is waiting has nothing to answer."""
        if seat == self.turn:
            return self.view()
        return self._seats.view(seat, self._round, None, can_offer=False)

    def apply(self, move: Move) -> None:
        self._steps += 1
        try:
            self._make(self._allowed(move))
        except InputError as error:
            self._record(replace(move, outcome=None), result=str(error), refused=True)
        if self._steps >= STEPS_PER_TURN and self.episode is None:
            self._make(Move.reject(), forced=True)
        while self.episode is None and self.turn not in self._present:
            self._make(Move.reject(), forced=True)

    @property
    def _next_proposer(self) -> int:
        return (self._scenario.rules.opener + self._round) % len(self._scenario.parties)

    @property
    def _can_offer(self) -> bool:
        is_next = self.turn == self._next_proposer and self._round < self._scenario.rules.rounds
        # No counter-offer can head off a proposal that has the votes already.
        return is_next and not (self._offer is not None and self._carries(self._ballots))

    def _carries(self, ballots: dict[int, int]) -> bool:
        voting, parties = self._scenario.rules.voting, len(self._scenario.parties)
        return _carries(voting, parties, frozenset(ballots.items()))

    def _allowed(self, move: Move) -> Move:
        """The move as the log will hold it."""
        if move.action is Action.CALL:
            raise InputError("this game has no tools" if move.call else move.text)
        if move.claim is not None:
            self._check_claim(move.action, move.claim)
        if move.action is Action.OFFER:
            if not self._can_offer:
                raise InputError("you cannot make an offer now: accept, reject or walk away")
            return replace(move, outcome=self._checked(move.outcome or {}))
        if move.action is Action.ABSTAIN and not self._scenario.rules.voting.quorum:
            raise InputError("this vote has no quorum, so you cannot abstain: accept or reject")
        if move.action in (Action.ACCEPT, Action.REJECT, Action.ABSTAIN) and self._offer is None:
            raise InputError("no offer awaits your answer: make one, or walk away")
        return replace(move, outcome=self._offer if move.action is Action.ACCEPT else None)

    def _check_claim(self, action: Action, claim: Claim) -> None:
        if not self._scenario.rules.claims:
            raise InputError("these talks have no claims")
        if action is not Action.OFFER:
            raise InputError("only an offer can carry a claim")
        names = self._scenario.space.names
        if claim.kind is ClaimKind.PRIORITY and claim.issue not in names:
            raise InputError(f"a priority must name one of {', '.join(names)}")

    def _checked(self, outcome: Outcome) -> Outcome:
        space = self._scenario.space
        return FixedOutcome(space.decode(space.encode(outcome)))

    def _make(self, move: Move, *, forced: bool = False) -> None:
        if move.action is Action.LOOK_UP:
            self._record(move, result=self._seats.look_up(self.turn))
            return
        if move.action is Action.OFFER and self._round >= self._last_round:
            move = Move.reject()  # talks break down before the counter-offer is heard
        self._record(move, forced=forced)
        if move.action is Action.SAY:
            return
        self._steps = 0
        if move.action is Action.WALK_AWAY:
            self._present.remove(self.turn)
        if move.action is Action.WALK_AWAY and not self._carries(dict.fromkeys(self._present, FOR)):
            self._end(Ending.WALKED_AWAY)
        elif move.action is Action.OFFER:
            self._open_round(move.outcome)
        elif self._offer is None:
            self._open_round(None)  # a forfeited proposal still spends its round
            self._close_round()
        else:
            self._count_vote(BALLOTS[move.action])

    def _open_round(self, offer: Outcome | None) -> None:
        proposer, count = self._next_proposer, len(self._scenario.parties)
        self._yet_to_answer = [(proposer + ahead) % count for ahead in (*range(2, count), 1)]
        self._offer, self._ballots = offer, {proposer: FOR}
        self._round += 1

    def _count_vote(self, ballot: int) -> None:
        self._ballots[self._yet_to_answer.pop(0)] = ballot
        if self._yet_to_answer:
            return
        if self._carries(self._ballots):
            self._end(Ending.DEAL)
        else:
            self._close_round()

    def _close_round(self) -> None:
        self._offer, self._yet_to_answer = None, []
        if self._round >= self._scenario.rules.rounds:
            self._end(Ending.DEADLINE)
        elif self._round >= self._last_round:
            self._end(Ending.BREAKDOWN)

    def _record(
        self, move: Move, *, result: str = "", refused: bool = False, forced: bool = False
    ) -> None:
        opens_round = self._offer is None or (move.action is Action.OFFER and not refused)
        round = self._round + opens_round
        self._seats.record(Event(round, self.turn, move, result, refused, forced))

    def _end(self, ending: Ending) -> None:
        deal = self._offer if ending is Ending.DEAL else None
        self.episode = Episode(tuple(self._seats.events), ending, deal)
