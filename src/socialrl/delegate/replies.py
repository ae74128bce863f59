"""My next message: the adviser's move, in words that the guard has checked."""

from dataclasses import replace
from typing import NamedTuple

from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM, Deal, Talk
from socialrl.games import Action, Transcript
from socialrl.guard import Guard, Verdict
from socialrl.llm import Model
from socialrl.planner import advise
from socialrl.planner.script import Script, polish, script_for
from socialrl.planner.script.writer import plainest

CLARIFY = "Thank you for your message. Could you state exactly which terms you have in mind?"
_INVITE = "Thank you for your message. What would work for you?"
_STANDS = "Thank you for your message. I have nothing to add for now. What do you think?"
_CONFIRM = "Thank you. We have a deal."
_ADVICE = {Action.OFFER: "counter", Action.ACCEPT: "accept", Action.WALK_AWAY: "walk away"}


class Reply(NamedTuple):
    talk: Talk | None
    reason: str
    verdict: Verdict | None = None
    by_model: bool | None = None
    """None where no model was asked."""


class Replies:
    def __init__(self, deal: Deal, talks: list[Talk], model: Model | None, signature: str) -> None:
        """`talks` follow those in the deal."""
        self._guard, self._talks = Guard(deal), talks
        self._model, self._signature = model, signature
        self.deal = replace(deal, talks=_moves_only([*deal.talks, *talks]))

    def advised(self) -> Reply:
        advice = advise(self.deal)
        if advice.action == "closed" or (advice.action == "wait" and not self._talks):
            return Reply(None, advice.reason)
        if advice.action == "wait":
            return self._nudge(advice.reason)
        if advice.action == "withdraw":
            return self.worded(Talk(ME, withdraws=True), advice.reason, advice.script)
        action = {"accept": Action.ACCEPT, "walk away": Action.WALK_AWAY}.get(advice.action)
        terms = advice.package.terms if advice.package else None
        move = Talk(ME, terms, action=action or Action.OFFER)
        return self.worded(move, advice.reason, advice.script)

    def confirmation(self, terms: Outcome) -> Reply:
        """Answer their acceptance of my own offer."""
        return self.checked(Talk(ME, terms, text=_CONFIRM, action=Action.ACCEPT), "They accepted.")

    def worded(self, move: Talk, reason: str, script: Script | None = None) -> Reply:
        action = move.action or Action.SAY
        advice = "withdraw" if move.withdraws else _ADVICE.get(action, "")
        script = script or script_for(self.deal, advice, move.terms)
        text = script.message if script else plainest(self.deal, action, move.terms).text
        plain = self.checked(replace(move, text=text), reason)
        if not (script and self._model and action in _ADVICE):
            return plain
        polished = polish(self.deal, script, self._model, self._signature)
        reply = self.checked(replace(move, text=polished.message), reason)
        if polished.message != text and reply.verdict and reply.verdict.decision == "allow":
            return reply._replace(by_model=True)
        return plain._replace(reason=f"{reason} {polished.notes[-1]}", by_model=False)

    def checked(self, talk: Talk, reason: str) -> Reply:
        """The signature was checked when it was given, and binds no one."""
        verdict = self._guard.check(talk, self._talks)
        signed = f"{talk.text}\n\n{self._signature}".strip()
        return Reply(replace(talk, text=signed), reason, verdict)

    def _nudge(self, reason: str) -> Reply:
        """Answer words that make no offer, but only once in a row, since a robot may send them."""
        mine = [talk for talk in self._talks if talk.seat == ME]
        refused = self._talks[-1].action == Action.REJECT
        if mine and mine[-1].action == Action.SAY and not refused:
            return Reply(None, "Their message makes no move, and they have already been asked.")
        text = _INVITE if refused or not self.deal.transcript.position(ME) else _STANDS
        return self.checked(Talk(ME, text=text, action=Action.SAY), reason)


def _moves_only(talks: list[Talk]) -> tuple[Talk, ...]:
    """Put the talks as the adviser counts them.

    To refuse is to stand by one's offer or, with none, to give no answer. Small talk is no turn.
    """
    moves = Transcript()
    for talk in talks:
        if talk.seat == THEM and talk.action == Action.REJECT:
            moves.add(Talk(THEM, moves.position(THEM), talk.claim))
        elif talk.action != Action.SAY or talk.claim or talk.withdraws:
            moves.add(talk)
    return tuple(moves.talks)
