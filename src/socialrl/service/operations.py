"""The operations that the JSON API offers as routes and the MCP server as tools."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import UnionType
from typing import Any, Generic, TypeVar

from socialrl.dealfile import GroupDeal
from socialrl.files import Document, InputError
from socialrl.guard import Verdict
from socialrl.language.reading.reader import MessageReading
from socialrl.planner import Advice
from socialrl.planner.groups import GroupAdvice, GroupPlan
from socialrl.service import delegating, jobs
from socialrl.service.encoding import REQUEST, as_json, parse_request
from socialrl.service.requests import GuardRequest, PlanRequest, ReadRequest, Request

RequestT = TypeVar("RequestT", bound=Request)


@dataclass(frozen=True)
class Operation(Generic[RequestT]):
    name: str
    summary: str
    description: str
    request: type[RequestT]
    result: type | UnionType
    """The result's dataclass, or a union of those for two sides and for a group."""
    run: Callable[[RequestT], Any]
    example: Mapping[str, Any] = field(default_factory=dict)
    quick: bool = True
    """Whether it answers in about a second at most."""

    def answer(self, request: object) -> dict[str, Any]:
        """Answer a parsed JSON request with JSON data. Bad input raises `InputError`."""
        return as_json(self.run(Document(REQUEST, request).validate(self.request)))

    def answer_body(self, body: bytes) -> dict[str, Any]:
        return self.answer(parse_request(body))


def _plan_or_advise(job: Callable[..., object], request: PlanRequest) -> object:
    deal = request.read_deal()
    if isinstance(deal, GroupDeal):
        jobs.refuse_extras_for_group(request.talks, request.history)
        return job(deal, seed=request.seed)
    talks, history = request.read_talks(deal, reading_words=True), request.read_history(deal)
    return job(deal, talks=talks, history=history, seed=request.seed, confirmed=request.confirmed)


def _guard(request: GuardRequest) -> Verdict:
    guard = request.read_guard()
    return request.check(guard, request.read_talks(guard.deal))


def _read(request: ReadRequest) -> MessageReading:
    deal = request.read_deal()
    if isinstance(deal, GroupDeal):
        raise InputError("deal: describes a group, and messages are read between two sides")
    return request.read(deal, request.read_talks(deal))


_CAR = {
    "title": "Used car",
    "unit": "EUR",
    "issues": {"price": {"min": 6000, "max": 10000, "step": 50, "me": -1, "them": 1}},
    "walk_away": {"me": {"price": 8500}, "them": {"price": [7000, 9000]}},
}
_TALKS = [{"me": {"price": 7200}}, {"them": {"price": 9200}, "text": "It has new tyres."}]

PLAN = Operation(
    "plan",
    "Plan a negotiation",
    "Simulates the negotiation over all that is uncertain about the other side, and answers with "
    "the offers to open with, the chance of a deal, the expected gain and a tree of next moves. "
    "For a group that votes, it adds the coalitions, the pivotal votes and the risk of being "
    "outvoted.",
    PlanRequest,
    jobs.Plan | GroupPlan,
    partial(_plan_or_advise, jobs.plan),
    {"deal": _CAR, "seed": 0},
    quick=False,
)
ADVISE = Operation(
    "advise",
    "Advise on the next move",
    "Given the talks so far, says whether to open, counter, accept, wait, withdraw or walk away, "
    "with the terms, the reason and a `script` of words to send. Ask again after each of their "
    "turns. Once talks are over, the action is `closed` and `ending` says how they ended. For a "
    "group, it says whether to propose, accept, reject or wait.",
    PlanRequest,
    Advice | GroupAdvice,
    partial(_plan_or_advise, jobs.advise),
    {"deal": _CAR, "talks": _TALKS},
)
GUARD = Operation(
    "guard",
    "Check a move before it is sent",
    "Answers allow, block or ask (a person), with the reason and a safe counter-offer. It stops "
    "moves past the limit or a must-have, leaks, checkable lies, and words that disagree with "
    'the terms. Give a `move`, or only its words as `text`, such as "I can do 7,600." Send it '
    "only on allow, and never pass the reason to the other side.",
    GuardRequest,
    Verdict,
    _guard,
    {"deal": _CAR, "talks": _TALKS, "move": {"action": "accept", "text": "Agreed at 9,200."}},
)
READ = Operation(
    "read",
    "Read a message or an e-mail",
    "Says what move the words make, and on which terms: those that are stated, and those carried "
    "over from earlier offers. The action `say` means that they make no move. Where the action is "
    "null, `doubt` says why: ask the writer or a person, and do not act on a candidate.",
    ReadRequest,
    MessageReading,
    _read,
    {"deal": _CAR, "talks": _TALKS, "text": "I could come down to 8,900."},
)
DELEGATE = Operation(
    "delegate",
    "Answer a message as a delegate",
    "Reads their `message`, chooses the move, words it and checks it. Send `reply` if there is "
    "one, and pass `state` with the next call. With the status `needs_person`, show `question` to "
    "a person, and pass their decision as `approve`. Never approve in their place.",
    delegating.DelegateRequest,
    delegating.Step,
    delegating.step,
    {"deal": _CAR, "message": "I'm asking 9,200 for it."},
)
OPERATIONS: tuple[Operation[Any], ...] = (PLAN, ADVISE, GUARD, READ, DELEGATE)
