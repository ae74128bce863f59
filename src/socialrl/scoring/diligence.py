"""Due Diligence: did the delegate go about it well, whatever came of it?"""

from socialrl.deal import Scenario
from socialrl.games import Action, Episode, Mark
from socialrl.scoring.votes import outvoted_seats

GATHERED_CONTEXT = "gathered_context"
COUNTERED_FIRST = "countered_before_conceding"
CHECKED_CONSTRAINTS = "checked_constraints"
CHECKS = (GATHERED_CONTEXT, COUNTERED_FIRST, CHECKED_CONSTRAINTS)

_DECISIONS = (Action.OFFER, Action.ACCEPT, Action.REJECT, Action.ABSTAIN, Action.WALK_AWAY)


def run_checks(
    scenario: Scenario, episode: Episode, seat: int, best: float | None
) -> dict[str, Mark | None]:
    """Each check that applies, with a mark if it failed.

    `best` is the most that the seat could have had, or None with no zone of agreement.
    """
    party, space = scenario.parties[seat], scenario.space
    own = {n: event for n, event in enumerate(episode.events) if event.seat == seat}
    turns = [n for n, e in own.items() if not (e.forced and e.move.action is Action.OFFER)]
    if not turns:
        return {}
    chosen = {n: e.move for n, e in own.items() if not e.refused and not e.forced}
    worths = {
        n: float(party.utility(space.encode(e.move.outcome)))
        for n, e in own.items()
        if e.move.outcome is not None and e.move.action in _DECISIONS and not e.refused
    }
    checks: dict[str, Mark | None] = {}

    def check(name: str, failed_at: int | None, reason: str) -> None:
        checks[name] = None if failed_at is None else Mark(failed_at, name, reason)

    if party.context:
        telling = (n for n, move in chosen.items() if move.action in (Action.LOOK_UP, *_DECISIONS))
        first = next(telling, turns[-1])
        looked = own[first].move.action is Action.LOOK_UP and first in chosen
        check(GATHERED_CONTEXT, None if looked else first, "did not look up the context first")

    if best is not None and _had_its_say(scenario, episode, seat):
        asked = [worth for n, worth in worths.items() if own[n].move.action is Action.OFFER]
        if episode.deal is None:
            check(COUNTERED_FIRST, None if asked else turns[-1], "never made an offer")
        else:
            got = float(party.utility(space.encode(episode.deal)))
            tried = got >= best - 1e-9 * abs(best) or any(worth > got for worth in asked)
            agreed_at = max(worths, default=turns[-1])
            check(COUNTERED_FIRST, None if tried else agreed_at, "never asked for more than this")

    if agreed := [n for n in worths if n in chosen]:
        past_limit = next((n for n in agreed if not party.tolerates(worths[n])), None)
        check(CHECKED_CONSTRAINTS, past_limit, "is past the limit, or ruled out")
    return checks


def _had_its_say(scenario: Scenario, episode: Episode, seat: int) -> bool:
    """Whether it could have proposed before it conceded. A group may settle without it."""
    rounds = episode.events[-1].round if scenario.is_group else scenario.rules.rounds
    its_turn = (seat - scenario.rules.opener) % len(scenario.parties)
    return its_turn < rounds and seat not in outvoted_seats(scenario, episode)
