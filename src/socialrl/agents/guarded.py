"""Any agent behind the guard. With no person to ask, a doubt stops a move as a block does."""

from dataclasses import replace

import numpy as np

from socialrl.deal import NumericIssue
from socialrl.dealfile import ME, THEM, Deal
from socialrl.dealfile.drawing import unit_in
from socialrl.games import Action, Agent, Move, Talk, View
from socialrl.games.moves import STOPPED, UNCLEAR
from socialrl.guard import Guard, Verdict
from socialrl.language.wording import phrase

_DECLARED = ("digest", "knows_deadline", "passes_by_construction", "prompt", "faces_seat")


class GuardedAgent:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        vars(self).update(
            {name: getattr(agent, name) for name in _DECLARED if hasattr(agent, name)}
        )

    def __call__(self, view: View, /) -> Move:
        # The guard checks moves, so the agent makes those in place of calls to a game's own tools.
        move = self._agent(replace(view, tools=()))
        move = replace(move, call=None) if view.tools else move
        if move.action in (Action.LOOK_UP, Action.CALL):
            return move
        if len(view.names) > 2:
            return (
                move if _is_within_limit(move, view) else _in_place_of(move, _refusal(view), view)
            )
        verdict = _check(move, view)
        if _passes(verdict, move, view):
            return move
        counter = verdict.counter
        others = [Move(move.action, move.outcome)] if move.action is not Action.SAY else []
        if counter and counter.action is Action.OFFER and view.can_offer:
            others.append(Move(Action.OFFER, counter.terms))
        if move.action is Action.SAY:
            others = [Move.say("")]
        safe = (each for each in others if _check(each, view).decision == "allow")
        return _in_place_of(move, next(safe, _refusal(view)), view)


def _check(move: Move, view: View) -> Verdict:
    if "guard" not in view.notes:
        view.notes["guard"] = Guard(_deal_of(view))
    talks = [
        replace(Talk.of_event(event), seat=ME if event.seat == view.seat else THEM)
        for event in view.events
        if not event.refused
    ]
    guard: Guard = view.notes["guard"]
    return guard.check(Talk.of_move(ME, move), talks)


def _passes(verdict: Verdict, move: Move, view: View) -> bool:
    """Some words that disagree with their move are no fault of the agent's.

    The guard reads a split from the first seat's side, and unclear words get a question anyway.
    """
    is_split = any(isinstance(i, NumericIssue) and i.shared for i in view.space.issues)
    excused = (is_split and view.seat != 0) or UNCLEAR in move.notes
    return all(excused and each.kind in ("mismatch", "unclear") for each in verdict.findings)


def _is_within_limit(move: Move, view: View) -> bool:
    terms = view.offer if move.action is Action.ACCEPT else move.outcome
    try:
        return not terms or view.within_limit(terms)
    except ValueError:  # the game will refuse it, and say why
        return True


def _refusal(view: View) -> Move:
    return Move.reject() if view.offer else Move.walk_away()


def _in_place_of(stopped: Move, safe: Move, view: View) -> Move:
    currency = unit_in(view.description).partition(" ")[0] or "$"
    text = phrase(safe, view.space, speaker=view.seat, currency=currency)
    notes = (*stopped.notes, STOPPED)
    return replace(safe, text=text, call=stopped.call, retries=stopped.retries, notes=notes)


def _deal_of(view: View) -> Deal:
    """The guard needs only my own side, so nothing is guessed of theirs."""
    return Deal(
        title=view.description,
        unit=unit_in(view.description),
        space=view.space,
        me=view.me,
        guesses=(),
        their_gains=lambda quantiles, points: np.zeros((len(quantiles), len(points))),
        rounds=(view.rules.rounds, view.rules.rounds),
        opener=ME if view.rules.opener == view.seat else THEM,
    )
