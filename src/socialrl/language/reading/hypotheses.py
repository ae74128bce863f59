"""Every likely way to read a message, and the chance of each.

A hypothesis gives the message a speech act and each mention a role. Those that come to the same
move pool their chances, so a number's role matters only where it would change the move.
"""

from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from socialrl.deal import NumericIssue, Outcome
from socialrl.files import InputError
from socialrl.games import Action, Move
from socialrl.language.reading.context import Context, UnlikelyError, UnsureError
from socialrl.language.reading.mentions import Mention, find_mentions
from socialrl.language.reading.message import Message, is_apart
from socialrl.language.reading.package import Package, Term, assemble
from socialrl.language.text import NEGATION, any_of, find_figures

_ACTIONS = {
    "offer": Action.OFFER,
    "accept": Action.ACCEPT,
    "reject": Action.REJECT,
    "leave": Action.WALK_AWAY,
    "say": Action.SAY,
}
_BEAM, _NEGLIGIBLE = 16, 0.002
_UNLIKELY = 0.3
"""The weight left to what people seldom write, such as an offer with no terms or two prices."""
_AT_ODDS = 0.1
"""The same for an act that the roles contradict. The roles are the surer of the two."""
_CONDITION = any_of(
    "if|unless|provided|providing|(?:as|so) long as|on (?:the |one )?condition|assuming",
    "subject to|pending|contingent|conditional|depend(?:s|ing)|in principle|except",
)
_DEFERRAL = any_of(
    r"(?:take|put|bring|pass|run) (?:it|that|this) (?:back |up )?(?:to|by|past) (?:the|my|our)",
    r"(?:check|confirm|clear it|speak|talk|discuss it) (?:with|to) (?:the|my|our)",
    r"(?:come|get|circle) back|let you know|think (?:it over|about)|sleep on|sign-?off|approval",
)
_COURTESY = any_of(
    r"(?:let (?:me|us) know|shout|call me|ring me) if|if you (?:have|need) any\w*",
    r"if (?:you (?:like|want|wish|insist)|that is (?:ok|okay|all right|alright|the best))",
    r"if (?:anything|things|\w+ \w+) (?:ever )?changes?",
)
_AS_BEFORE = any_of("as before|unchanged|same|stays?|remains?|as (?:quoted|agreed|is)")
_Choice = tuple[tuple[Mention, str], ...]


class _AtOddsError(UnlikelyError):
    pass


class Hypothesis(NamedTuple):
    chance: float
    result: Package | UnsureError


def hypotheses(message: Message) -> list[Hypothesis]:
    """Return the readings and the doubts, the likeliest first. The chances add up to 1 at most."""
    pooled: dict[object, Hypothesis] = {}
    lost = 0.0
    mentions = find_mentions(message)
    for chance, choice in _role_choices([each for each in mentions if each.roles]):
        for act, act_chance in message.tags.acts.items():
            weight = chance * act_chance
            result = _result(act, choice, mentions, message) if weight > _NEGLIGIBLE else None
            if result is None or isinstance(result, UnlikelyError):
                left = _AT_ODDS if isinstance(result, _AtOddsError) else _UNLIKELY
                lost, weight = lost + weight * (1 - left), weight * left
            if result is not None:
                key = repr(result.move if isinstance(result, Package) else result)
                known = pooled.get(key, Hypothesis(0.0, result))
                pooled[key] = known._replace(chance=known.chance + weight)
    scaled = (each._replace(chance=each.chance / (1 - lost)) for each in pooled.values())
    return sorted(scaled, key=lambda each: -each.chance)


def _role_choices(mentions: list[Mention]) -> list[tuple[float, _Choice]]:
    """Return the likeliest ways to give roles to the mentions, by beam search."""
    beam: list[tuple[float, _Choice]] = [(1.0, ())]
    for mention in mentions:
        unmarked = max(1 - sum(mention.roles.values()), 0)
        beam = [(chance * unmarked, choice) for chance, choice in beam] + [
            (chance * role_chance, (*choice, (mention, role)))
            for chance, choice in beam
            for role, role_chance in mention.roles.items()
        ]
        beam = sorted(beam, key=lambda each: -each[0])[:_BEAM]
    return beam


def _result(
    act: str, marked: _Choice, mentions: list[Mention], message: Message
) -> Package | UnsureError:
    choice = tuple(each for each in marked if each[1] != "limit")
    # To name a limit and no other amount is to stand on it.
    if len(marked) == 1 and not choice and act in ("offer", "reject", "say"):
        act, choice = "offer", marked
    if act != "accept" and any(role == "split" for _, role in choice):
        act = "offer"
    odd = next((mention.span for mention, role in choice if role == "odd"), None)
    try:
        if act == "vague":
            raise UnsureError("it may be a move, but does not plainly say which")
        if choice and act not in ("offer", "accept"):
            words = message.words(choice[0][0].span)
            kind = _AtOddsError if choice[0][1] in ("set", "less", "more") else UnlikelyError
            raise kind(f"it is not clear whether {words!r} is meant as an offer")
        said = [term for mention, role in choice for term in mention.terms(role)]
        package = assemble(_ACTIONS[act], said, message.context)
    except UnsureError as error:
        if odd and act == "offer" and isinstance(error, UnlikelyError):  # as in `1,100 or 1,200`
            return UnsureError(str(error), error.words, error.candidates)
        return error
    except InputError as error:
        return UnsureError(str(error))
    if odd:
        return UnsureError(f"{message.clause(odd)[:100]!r} gives no one plain value")
    doubts = _unexplained(package, choice, message)
    if package.action is Action.OFFER and package.terms:
        others = [each for each in mentions if all(each is not taken for taken, _ in marked)]
        doubts = chain(doubts, _loose_values(package.terms, said, others, message.context))
    return next(doubts, package)


def _unexplained(package: Package, choice: _Choice, message: Message) -> Iterator[UnsureError]:
    """Yield what the move leaves unaccounted for. Closing the talks takes the most evidence."""
    passage = message.passage
    if package.action in (Action.ACCEPT, Action.WALK_AWAY):
        plain = _COURTESY.sub(lambda found: " " * len(found[0]), passage.text)
        if condition := _CONDITION.search(plain):
            words = condition[0] + passage.after(condition.end())
            yield UnsureError(f"it depends on a condition: {words!r}")
    if package.action is Action.ACCEPT and (later := _DEFERRAL.search(passage.text)):
        yield UnsureError(f"it may leave the decision for later: {message.clause(later.span())!r}")
    if package.action is Action.ACCEPT and (stray := next(_other_sums(message), None)):
        yield UnsureError(f"it accepts, but {stray!r} was not offered")
    if package.action is Action.OFFER:
        yield from _loose_names(package, choice, message)


def _loose_names(package: Package, choice: _Choice, message: Message) -> Iterator[UnsureError]:
    """Yield each term that an offer names but gives no value, or that the deal does not have."""
    passage = message.passage
    spans = [mention.span for mention, _ in choice]
    offering = {passage.sentence(start) for start, _ in spans}
    for label in message.labels:
        issue, clause = label.issue, message.clause((label.start, label.end))
        if label.is_arrangement or NEGATION.search(clause) or _AS_BEFORE.search(clause):
            continue
        if not issue and passage.sentence(label.start) in offering:
            yield UnsureError(f"{clause[:100]!r} is not on the table")
        unstated = issue != message.glossary.main and message.is_bare(label, spans)
        if issue and unstated and issue.name not in package.stated:
            yield UnsureError(f"{clause[:100]!r} names {issue.name}, but gives it no value")


def _loose_values(
    terms: Outcome, said: list[Term], others: list[Mention], context: Context
) -> Iterator[UnsureError]:
    """Yield each value that an offer may have misplaced, or passed over as only named."""
    if len(said) == 1 and said[0].guessed:
        move = Move.offer(terms)
        yield UnsureError(f"it does not say what {said[0].words!r} is for", said[0].words, (move,))
    settled = {term.issue for term in said if term.kind in ("set", "base", "total")}
    for mention in others:
        try:
            named = [term for term in mention.terms("set") if term.kind == "set"]
        except UnsureError:
            continue
        for term in named:
            if isinstance(issue := term.issue, NumericIssue) and issue not in settled:
                offers = terms, context.standing, context.previous
                if not term.guessed and all(term.value != o[issue.name] for o in offers if o):
                    yield UnsureError(f"{term.words!r} may be meant for {issue.name}", term.words)


def _other_sums(message: Message) -> Iterator[str]:
    """Yield each number that could be money, and is in neither side's offer."""
    context, main = message.context, message.glossary.main
    price = max(context.positions(main.name), default=0) if main else 0
    known = {value for issue in context.space.names for value in context.positions(issue)}
    for figure in find_figures(message.passage):
        span, value = (figure.start, figure.end), figure.value or 0
        sizable = figure.currency or (value >= 50 and price / 100 <= value <= 2 * price)
        meant = {reading * scale for reading in figure.readings for scale in (1, 1000)}
        if sizable and not meant & known and is_apart(span, message.times):
            yield message.words(span)
