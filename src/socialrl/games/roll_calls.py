"""Each proposal in a log, with the ballots cast on it."""

from collections.abc import Iterable
from dataclasses import dataclass

from socialrl.deal import ABSTAIN, AGAINST, FOR, Outcome
from socialrl.games.log import Event
from socialrl.games.moves import Action

BALLOTS = {
    Action.ACCEPT: FOR,
    Action.ABSTAIN: ABSTAIN,
    Action.REJECT: AGAINST,
    Action.OFFER: AGAINST,
    Action.WALK_AWAY: AGAINST,
}
"""What each answer to a proposal counts as."""


@dataclass(frozen=True)
class RollCall:
    round: int
    proposer: int
    outcome: Outcome
    ballots: dict[int, int]
    """By seat, in the order cast, the proposer's first. A seat that has not answered is missing."""
    events: dict[int, int]
    """By seat, where its ballot stands in the log."""


def roll_calls(events: Iterable[Event], parties: int) -> list[RollCall]:
    """In an episode with a deal, the last is the one that carried."""
    calls: list[RollCall] = []
    for n, event in enumerate(events):
        seat, move = event.seat, event.move
        if event.refused or move.action not in BALLOTS:
            continue
        if calls and len(calls[-1].ballots) < parties and seat not in calls[-1].ballots:
            calls[-1].ballots[seat], calls[-1].events[seat] = BALLOTS[move.action], n
        if move.action is Action.OFFER and move.outcome is not None:
            calls.append(RollCall(event.round, seat, move.outcome, {seat: FOR}, {seat: n}))
    return calls
