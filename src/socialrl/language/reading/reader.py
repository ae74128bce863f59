"""One message as one move, or else a doubt."""

from dataclasses import dataclass, field, replace

from socialrl.deal import Outcome, Space
from socialrl.games import Action, Move
from socialrl.language.reading.context import Context, UnsureError
from socialrl.language.reading.hypotheses import Hypothesis, hypotheses
from socialrl.language.reading.legibility import check_legible
from socialrl.language.reading.mentions import BRIEF
from socialrl.language.reading.message import Message
from socialrl.language.reading.package import Package
from socialrl.language.reading.stock import stock_move
from socialrl.language.text import find_figures

_SURE = {
    Action.ACCEPT: 0.97,
    Action.WALK_AWAY: 0.93,
    Action.OFFER: 0.8,
    Action.SAY: 0.8,
    Action.REJECT: 0.75,
}
"""The chance that a reading needs. Closing a deal or ending the talks needs the most."""
_SURE_OF_A_LONG_OFFER = 0.55
"""In long prose, many phrases each draw a little chance away from the right reading."""
_SURE_OF_A_MATCH = 0.85
_SURE_OF_NO_OFFER = 0.93
"""The chance needed to say that a message that names numbers or side terms offers none of them."""
_MOST_UNKNOWN = 0.45
_WORTH_ASKING, _MOST_CANDIDATES = 0.1, 3


@dataclass(frozen=True)
class Candidate:
    action: Action
    terms: Outcome | None = None


@dataclass(frozen=True)
class MessageReading:
    """What a message does. Show it to whoever relies on it."""

    action: Action | None
    """None in doubt. `say` means that the message was recognised to make no move."""
    terms: Outcome | None = None
    """The whole package that is offered or accepted."""
    doubt: str | None = None
    """Why there is no one safe reading."""
    stated: Outcome = field(default_factory=dict)
    """The terms that the words state or imply, even where they are too few to make a move."""
    carried: Outcome = field(default_factory=dict)
    """The other terms. An offer carries them over from the speaker's own last offer, or else
    from the one that it answers."""
    words: str = ""
    """In doubt, the words at fault, if some are."""
    candidates: tuple[Candidate, ...] = ()
    """In doubt, what the message may mean, the likeliest first."""

    @classmethod
    def of(cls, result: Package | UnsureError) -> "MessageReading":
        if isinstance(result, UnsureError):
            candidates = tuple(Candidate(move.action, move.outcome) for move in result.candidates)
            return cls(None, None, str(result), result.stated, {}, result.words, candidates)
        terms = dict(result.terms or {})
        stated = {name: terms.pop(name) for name in result.stated}
        return cls(result.action, result.terms, None, stated, terms)


@dataclass(frozen=True)
class Analysis:
    hypotheses: list[Hypothesis]
    message: Message | None = None
    """None where the tagger was not needed, or could not be used."""

    @property
    def reading(self) -> MessageReading:
        best = self.hypotheses[0]
        if isinstance(best.result, Package) and best.chance >= self._needed(best.result):
            return MessageReading.of(best.result)
        doubts = (
            each.result for each in self.hypotheses[:2] if isinstance(each.result, UnsureError)
        )
        likely = [each.result for each in self.hypotheses if each.chance >= _WORTH_ASKING]
        moves = [m for r in likely for m in ([r.move] if isinstance(r, Package) else r.candidates)]
        distinct = {repr(move): Candidate(move.action, move.outcome) for move in moves}
        doubt = next(doubts, UnsureError("it can be read in more than one way"))
        candidates = tuple(distinct.values())[:_MOST_CANDIDATES]
        return replace(MessageReading.of(doubt), candidates=candidates)

    @property
    def _names_terms(self) -> bool:
        if (message := self.message) is None:
            return False
        side_terms = {label.issue for label in message.labels} - {None, message.glossary.main}
        return bool(side_terms or find_figures(message.passage))

    def _needed(self, package: Package) -> float:
        action, standing = package.action, self.message and self.message.context.standing
        if package.terms and package.terms == standing:  # to offer their own terms closes the deal
            return max(_SURE[action], _SURE_OF_A_MATCH)
        if action is Action.OFFER and self.message and len(self.message.passage.text) > BRIEF:
            return _SURE_OF_A_LONG_OFFER
        passes_over = action in (Action.SAY, Action.REJECT) and self._names_terms
        return _SURE_OF_NO_OFFER if passes_over else _SURE[action]


def analyze(text: str, context: Context) -> Analysis:
    try:
        passage = check_legible(text, context.space)
        if package := stock_move(text, context) if passage.text else Package(Action.SAY):
            return Analysis([Hypothesis(1.0, package)])
    except UnsureError as error:
        return Analysis([Hypothesis(1.0, error)])
    message = Message(passage, context)
    if message.tags.unknown > _MOST_UNKNOWN:
        return Analysis([Hypothesis(1.0, UnsureError("too many of its words are unknown here"))])
    found = hypotheses(message)
    return Analysis(found or [Hypothesis(1.0, UnsureError("it has too many readings"))], message)


@dataclass(frozen=True)
class Reading:
    move: Move | None
    """None where the reader is unsure. Words that make no move are `Action.SAY`."""
    doubt: str | None = None
    """Why the reader is unsure."""
    named: Outcome = field(default_factory=dict)
    """The terms that the words themselves name, even where they are too few to make a move."""


def read_move(
    text: str,
    space: Space,
    *,
    speaker: int,
    standing: Outcome | None = None,
    currency: str = "$",
    period: str | None = None,
) -> Reading:
    """Read a message with no deal file. `socialrl.read_message` knows more, and says more.

    `standing` is the offer that the speaker is answering. `period` is what the deal's amounts are
    paid per, if anything: hour, day, week, month or year. An acceptance holds an outcome only if
    the text names its terms.
    """
    read = analyze(text, Context(space, speaker, standing, None, currency, period)).reading
    move = Move(read.action, read.terms if read.stated else None, text) if read.action else None
    return Reading(move, read.doubt, read.stated)
