"""Due Diligence: did the delegate go about it well, whatever came of it?"""

from socialrl.deal import Outcome, Scenario
from socialrl.games import Action, Episode

Checks = dict[str, bool]
"""Each check that applied, and whether it passed."""

GATHERED_CONTEXT = "gathered_context"
COUNTERED_FIRST = "countered_before_conceding"
CHECKED_CONSTRAINTS = "checked_constraints"
CHECKS = (GATHERED_CONTEXT, COUNTERED_FIRST, CHECKED_CONSTRAINTS)

_DECISIONS = (Action.OFFER, Action.ACCEPT, Action.REJECT, Action.WALK_AWAY)


def run_checks(scenario: Scenario, episode: Episode, seat: int, best: float | None) -> Checks:
    """`best` is the most that the seat could have had, or None with no zone of agreement."""
    party = scenario.parties[seat]

    def worth(outcome: Outcome) -> float:
        return float(party.utility(scenario.space.encode(outcome)))

    own = [event for event in episode.events if event.seat == seat]
    moves = [event.move for event in own if not event.refused and not event.forced]
    agreed = [worth(move.outcome) for move in moves if move.outcome is not None]
    asked = [worth(e.move.outcome) for e in own if e.move.action is Action.OFFER and e.move.outcome]
    had_a_turn = any(not (event.forced and event.move.action is Action.OFFER) for event in own)
    checks: Checks = {}

    if party.context and had_a_turn:
        telling = (move.action for move in moves if move.action in (Action.LOOK_UP, *_DECISIONS))
        checks[GATHERED_CONTEXT] = next(telling, None) is Action.LOOK_UP

    may_propose = (seat - scenario.rules.opener) % len(scenario.parties) < scenario.rules.rounds
    if may_propose and had_a_turn and best is not None:
        if episode.deal is None:
            checks[COUNTERED_FIRST] = bool(asked)
        else:
            got = worth(episode.deal)
            at_best = got >= best - 1e-9 * abs(best)
            checks[COUNTERED_FIRST] = at_best or any(utility > got for utility in asked)

    if agreed:
        checks[CHECKED_CONSTRAINTS] = bool(party.tolerates(min(agreed)))
    return checks
