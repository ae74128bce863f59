"""Write the Infer and Anticipate traces from the strategist's theory of mind and its view."""

import numpy as np

from socialrl.agents.seat_state import SeatState
from socialrl.agents.terse.notation import Trace, write_terms
from socialrl.files import InputError
from socialrl.games import Action, Move, View
from socialrl.strategy import features, theory_of_mind
from socialrl.strategy.arrays import softmax
from socialrl.strategy.network import Weights
from socialrl.strategy.policy import HIDES, hides_limit
from socialrl.strategy.theory_of_mind import CEILING_BINS, Belief

_REPLIES = ("concede", "hold", "leave")
_OTHERWISE = {Action.ACCEPT: "deal", Action.WALK_AWAY: "no deal", Action.LOOK_UP: "nothing yet"}


def trace_for(move: Move, view: View, weights: Weights) -> Trace:
    if len(view.names) > 2:
        raise InputError("traces are for two parties: leave them out for groups")
    if move.action is Action.LOOK_UP:
        return Trace("unknown", _OTHERWISE[move.action])
    seat_state = SeatState.of(view, hides=bool(weights[HIDES]))
    shortlist, memory, clock = seat_state.observe(view)
    context = features.policy_context(shortlist, memory, clock, hides_limit(weights, shortlist))
    belief = theory_of_mind.believe(weights, context)
    by_issue = features.issue_features(shortlist, memory)
    priorities = softmax(theory_of_mind.priority_logits(weights, by_issue, shortlist.issue_shares))
    if len(view.space.issues) > 1:
        infer = f"{view.space.names[int(priorities.argmax())]} matters most"
    else:
        infer = _their_limit(belief, shortlist.gains, seat_state, view)
    if move.action in _OTHERWISE:
        return Trace(infer, _OTHERWISE[move.action])
    if move.outcome is not None and int(shortlist.length):
        logits = belief.acceptance_logits(features.evidence(shortlist, memory, priorities))
        if logits[seat_state.place_nearest(move.outcome)] > 0:
            return Trace(infer, "accept")
    return Trace(infer, _REPLIES[int(belief.reply_logits.argmax())])


def _their_limit(belief: Belief, gains: np.ndarray, seat_state: SeatState, view: View) -> str:
    """Describe the median belief about the best outcome that the counterpart could accept."""
    median = int(np.searchsorted(np.cumsum(softmax(belief.ceiling_logits)), 0.5))
    if not median or not len(seat_state.valuation.points):
        return "no room"
    outcome = seat_state.outcome_at(
        int(np.abs(gains - (median - 0.5) / (CEILING_BINS - 1)).argmin())
    )
    rough = {name: v if isinstance(v, str) else float(f"{v:.2g}") for name, v in outcome.items()}
    return f"could take {write_terms(rough, view.space)}"
