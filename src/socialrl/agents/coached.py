"""The coached agent: the strategist decides, and a language model reads and writes the words."""

from dataclasses import replace

from socialrl.agents.players import Strategist
from socialrl.deal import NumericIssue, Outcome, Space
from socialrl.games import Action, ClaimKind, Event, Move, View, derive_seed
from socialrl.games.moves import REPLACED
from socialrl.language.conduct import check_text
from socialrl.language.interpreter import Interpreter
from socialrl.language.wording import phrase, phrase_claim
from socialrl.llm import Model


class CoachedAgent:
    knows_deadline = True
    passes_by_construction = Strategist.passes_by_construction

    def __init__(self, model: Model, strategist: Strategist) -> None:
        self._model, self._strategist, self.digest = model, strategist, strategist.digest

    def __call__(self, view: View, /) -> Move:
        move = self._strategist(view)
        if move.action is Action.LOOK_UP:
            return move
        seed = derive_seed(view.seed, len(view.events))
        interpreter = Interpreter(self._model, view.space, view.description, seed)
        move = _at_least_their_word(move, view, interpreter)
        heard = [event.move.text for event in view.events if _speaks(event, view)]
        text = interpreter.word(move, view.seat, heard, view.offer)
        if text is None or check_text(
            text, move, view.me, view.space, speaker=view.seat, standing=view.offer
        ):
            text = phrase(move, view.space, speaker=view.seat, variant=view.round // 2)
            move = replace(move, notes=(REPLACED,))
        if move.claim is not None:  # the model is not told of it, and could not keep it true
            text = f"{text} {phrase_claim(move.claim)}"
        return replace(move, text=text)


def _at_least_their_word(move: Move, view: View, interpreter: Interpreter) -> Move:
    """Offer any better terms that they proposed in words alone, so that those can bind."""
    floated = _floated(view, interpreter) if view.can_offer else None
    if floated is None or not _in_range(floated, view.space):
        return move
    if not view.within_limit(floated) or _breaks_word(floated, view):
        return move
    planned = view.offer if move.action is Action.ACCEPT else move.outcome
    return (
        Move.offer(floated)
        if planned is None or view.worth(floated) > view.worth(planned)
        else move
    )


def _in_range(outcome: Outcome, space: Space) -> bool:
    """Check amounts against their ranges, since a game may refuse a price of nothing."""
    amounts = (issue for issue in space.issues if isinstance(issue, NumericIssue))
    return all(issue.low <= issue.encode(outcome[issue.name]) <= issue.high for issue in amounts)


def _breaks_word(outcome: Outcome, view: View) -> bool:
    own = (event.move for event in view.events if event.seat == view.seat)
    finals = (m.outcome for m in own if m.claim and m.claim.kind is ClaimKind.FINAL_OFFER)
    return any(view.worth(outcome) < view.worth(final) for final in finals if final)


def _floated(view: View, interpreter: Interpreter) -> Outcome | None:
    """Return the terms in their latest words, if those follow any formal offer and are untried."""
    for event in reversed(view.events):
        if event.move.action is Action.OFFER:
            return None
        if _speaks(event, view):
            floated = interpreter.proposal_in(event.move.text, event.seat, view.offer)
            tried = (e.move.outcome for e in view.events if e.seat == view.seat)
            return None if floated in tried else floated
    return None


def _speaks(event: Event, view: View) -> bool:
    return event.seat != view.seat and bool(event.move.text)
