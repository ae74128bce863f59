"""The operations on one deal whose limit the caller must not be shown.

A gain gives the limit away as surely as the limit does, and so may a reason, a title or an issue's
range. So nothing is filtered out here: each answer is built afresh from terms and fixed sentences.
"""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from socialrl.deal import NamedIssue, Outcome
from socialrl.dealfile import ME, Deal, Talk
from socialrl.dealfile.issues import SIDES
from socialrl.dealfile.queries import queries
from socialrl.dealfile.talks import move_word
from socialrl.files import InputError
from socialrl.games import Action
from socialrl.guard import Decision, Guard
from socialrl.language.reading.reader import MessageReading
from socialrl.language.text import normalize
from socialrl.planner import Advice
from socialrl.planner.ending import ending_of
from socialrl.planner.script import Script
from socialrl.service import jobs
from socialrl.service.encoding import REQUEST
from socialrl.service.operations import GUARD, READ, Operation
from socialrl.service.requests import Confirmed, Request, Seed, WithDraft, WithMessage, WithTalks

_ADVICE = {
    "open": "Open with these terms.",
    "counter": "Answer with these terms.",
    "accept": "Accept their offer.",
    "wait": "Wait for their move.",
    "withdraw": "Take your last offer back before they accept it.",
    "walk away": "End the talks without a deal.",
}
_ENDINGS = {
    "agreed": "The talks are over: these terms were agreed.",
    "ended": "The talks are over.",
}
_MOVES = {"accept": Action.ACCEPT, "walk away": Action.WALK_AWAY}
_MISTYPED_OFFER = (
    "talks: {figure:,.15g} looks mistyped. Correct it, or if it is right, list it in `confirmed`."
)
_MISTYPED_DEAL = (
    "A figure in the deal looks mistyped. Your principal can see which with `socialrl plan`."
)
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
    confirmed: Confirmed = Field(default_factory=list)


@dataclass(frozen=True)
class Outline:
    issues: dict[str, tuple[str, ...] | None]
    """Each issue's options, or null for a numeric issue."""
    unit: str
    offers: tuple[dict[str, Outcome], ...]
    """The offers made before now. Leave them out of `talks`."""
    then: tuple[dict[str, str], ...] = ()
    """What followed the last of those offers, such as an acceptance. Leave it out too."""


@dataclass(frozen=True)
class NextMove:
    action: str
    terms: Outcome | None
    """The terms to offer or accept. With the action `closed`, those that were agreed, if any."""
    reason: str
    script: Script | None = None
    """Words for the move. The guard has found nothing private in them."""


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
        deal, offers = self._deal, self._deal.transcript.offers
        since = deal.talks[offers[-1].turn + 1 :] if offers else deal.talks
        return Outline(
            {i.name: i.options if isinstance(i, NamedIssue) else None for i in deal.space.issues},
            deal.unit,
            tuple({SIDES[offer.seat]: offer.terms} for offer in offers),
            tuple({SIDES[talk.seat]: move_word(talk)} for talk in since),
        )

    def _plan(self, request: TalksRequest) -> Openings:
        deal = self._as_it_stands(request)
        plan = jobs.plan(deal, seed=request.seed)
        return Openings(self._next_move(deal, plan.advice), plan.opening)

    def _advise(self, request: TalksRequest) -> NextMove:
        deal = self._as_it_stands(request)
        return self._next_move(deal, jobs.advise(deal, seed=request.seed))

    def _as_it_stands(self, request: TalksRequest) -> Deal:
        """Ask about a typo here, since the planner's question would quote a limit or a range."""
        talks = self._talks(request, reading_words=True)
        deal = jobs.as_it_stands(self._deal, talks, ())
        # Only an offer may be confirmed, or else guesses at a mistyped limit could be tried.
        offered = {value for offer in deal.transcript.offers for value in offer.terms.values()}
        deal = jobs.as_it_stands(deal, (), [x for x in request.confirmed if x in offered])
        if ending_of(deal) is None and (doubts := queries(deal)):
            said = _MISTYPED_DEAL if doubts[0].turn is None else _MISTYPED_OFFER
            raise InputError(said.format(figure=doubts[0].figure))
        return deal

    def _next_move(self, deal: Deal, advice: Advice) -> NextMove:
        if ending := advice.ending:
            return NextMove(advice.action, ending.terms, _ENDINGS[ending.status])
        terms = advice.package.terms if advice.package else None
        script = self._sayable(deal, advice)
        return NextMove(advice.action, terms, _ADVICE[advice.action], script)

    def _sayable(self, deal: Deal, advice: Advice) -> Script | None:
        """Keep only words that may reach the other side. A script's notes are for the principal."""
        talks, script = deal.talks[len(self._deal.talks) :], advice.script
        offers = advice.package if advice.action in ("open", "counter") else None
        action = Action.OFFER if offers else _MOVES.get(advice.action, Action.SAY)
        move = Talk(ME, offers.terms if offers else None, action=action)

        def allowed(text: str) -> bool:
            found = self._guard.check(replace(move, text=text), talks).findings
            return not any(each.kind == "leak" for each in found)

        if script is None or not allowed(script.message):
            return None
        objections = (o for o in script.objections if allowed(f"{o.they_say}\n{o.answer}"))
        return Script(script.message, tuple(filter(allowed, script.questions)), tuple(objections))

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

    def _talks(self, request: WithTalks, *, reading_words: bool = False) -> list[Talk]:
        try:
            return request.read_talks(self._deal, reading_words=reading_words)
        except InputError as error:
            place = str(error).removeprefix(f"{REQUEST}: ").partition(": ")[0]
            raise InputError(
                f"{REQUEST}: {place}: cannot be read. A turn has `me` or `them`, the issues and "
                "options that `describe` lists, and amounts of a likely size. The first offer "
                "gives every issue a value. Only an offer on the table can be accepted or "
                "withdrawn. Where words alone are unclear, give their terms or their move too."
            ) from None
