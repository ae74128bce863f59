"""The operations on one deal whose limit the caller must not be shown.

A gain gives the limit away as surely as the limit does, and so may a reason, a title or an issue's
range. So nothing is filtered out here: each answer is built afresh from terms and fixed sentences.
"""

from dataclasses import dataclass, replace
from typing import Any

from socialrl.deal import NamedIssue, Outcome
from socialrl.dealfile import ME, Deal, Talk
from socialrl.files import InputError
from socialrl.guard import Decision, Guard
from socialrl.language.reading.reader import MessageReading
from socialrl.language.text import normalize
from socialrl.planner import Advice
from socialrl.service import jobs
from socialrl.service.encoding import REQUEST
from socialrl.service.operations import GUARD, READ, Operation
from socialrl.service.requests import Request, Seed, WithDraft, WithMessage, WithTalks

_ADVICE = {
    "open": "Open with these terms.",
    "counter": "Answer with these terms.",
    "accept": "Accept their offer.",
    "wait": "Wait for their move.",
    "withdraw": "Take your last offer back before they accept it.",
    "walk away": "End the talks without a deal.",
}
_OBJECTIONS = {
    "limit": "Your principal does not agree to these terms.",
    "must_have": "Your principal does not agree to these terms.",
    "invalid": "The terms cannot be valued. Give every issue that `describe` lists a value.",
    "leak": "The words may give away something private. Say less.",
    "lie": "The move makes a claim that may be false. Leave the claim out.",
    "mismatch": "The words and the terms disagree.",
}
_UNSURE = "It is not clear that the move is safe."
_UNREAD = "It has no one safe reading. Ask for the terms in plain words."


class TalksRequest(WithTalks):
    seed: Seed = 0


@dataclass(frozen=True)
class Outline:
    issues: dict[str, tuple[str, ...] | None]
    """Each issue's options, or null for a numeric issue."""
    unit: str
    offers: tuple[dict[str, Outcome], ...]
    """The offers made before now. Leave them out of `talks`."""


@dataclass(frozen=True)
class NextMove:
    action: str
    terms: Outcome | None
    reason: str


@dataclass(frozen=True)
class Openings:
    advice: NextMove
    opening: tuple[Outcome, ...]


@dataclass(frozen=True)
class Ruling:
    decision: Decision
    reason: str
    counter: Talk | None


class ConfidentialDeal:
    def __init__(self, deal: Deal) -> None:
        self._deal, self._guard = deal, Guard(deal)

    def operations(self) -> tuple[Operation[Any], ...]:
        return (
            Operation(
                "describe",
                "Describe the deal",
                "Lists the issues to settle, their options, and the offers made before now.",
                Request,
                Outline,
                self._describe,
            ),
            Operation(
                "plan",
                "Plan the negotiation",
                "Gives up to three packages to offer next, which suit your principal about "
                "equally. It is slower and more thorough than `advise`.",
                TalksRequest,
                Openings,
                self._plan,
            ),
            Operation(
                "advise",
                "Advise on the next move",
                "Given the talks so far, says what to do next and on which terms.",
                TalksRequest,
                NextMove,
                self._advise,
            ),
            Operation("guard", GUARD.summary, GUARD.description, WithDraft, Ruling, self._check),
            Operation(
                "read", READ.summary, READ.description, WithMessage, MessageReading, self._read
            ),
        )

    def _describe(self, _: Request) -> Outline:
        deal = self._deal
        return Outline(
            {i.name: i.options if isinstance(i, NamedIssue) else None for i in deal.space.issues},
            deal.unit,
            tuple({"me" if t.seat == ME else "them": t.terms} for t in deal.talks if t.terms),
        )

    def _plan(self, request: TalksRequest) -> Openings:
        plan = jobs.plan(self._deal, talks=self._talks(request), seed=request.seed)
        return Openings(_next_move(plan.advice), plan.opening)

    def _advise(self, request: TalksRequest) -> NextMove:
        return _next_move(jobs.advise(self._deal, talks=self._talks(request), seed=request.seed))

    def _check(self, request: WithDraft) -> Ruling:
        verdict = request.check(self._guard, self._talks(request))
        if verdict.findings:
            reason = _OBJECTIONS.get(verdict.findings[0].kind, _UNSURE)
        else:
            reason = "It concedes more than it needs to." if verdict.warnings else "It may be sent."
        return Ruling(verdict.decision, reason, verdict.counter)

    def _read(self, request: WithMessage) -> MessageReading:
        """The terms come from the message and the offers. A reason could speak of a range."""
        talks = self._talks(request)
        try:
            reading = request.read(self._deal, talks)
        except InputError:
            return MessageReading(None, doubt=_UNREAD)
        words = reading.words if normalize(reading.words) in normalize(request.text) else ""
        return replace(reading, doubt=reading.doubt and _UNREAD, words=words)

    def _talks(self, request: WithTalks) -> list[Talk]:
        try:
            return request.read_talks(self._deal)
        except InputError as error:
            place = str(error).removeprefix(f"{REQUEST}: ").partition(": ")[0]
            raise InputError(
                f"{REQUEST}: {place}: cannot be read. A turn has `me` or `them`, the issues and "
                "options that `describe` lists, and amounts of a likely size. The first offer "
                "gives every issue a value."
            ) from None


def _next_move(advice: Advice) -> NextMove:
    terms = advice.package.terms if advice.package else None
    return NextMove(advice.action, terms, _ADVICE[advice.action])
