"""What a move leaves unaccounted for in its message. Each leftover is a doubt."""

from collections.abc import Iterator

from socialrl.deal import NumericIssue, Outcome
from socialrl.games import Action, Move
from socialrl.language.reading.context import Context, UnsureError
from socialrl.language.reading.mentions import Mention
from socialrl.language.reading.message import Message, Span, is_apart
from socialrl.language.reading.package import Package, Term
from socialrl.language.text import NEGATION, any_of, find_figures

_CONDITION = any_of(
    "if|unless|provided|providing|(?:as|so) long as|on (?:the |one )?condition|assuming",
    "subject to|pending|contingent|conditional|depend(?:s|ing)|in principle|except",
)
_DEFERRAL = any_of(
    r"(?:take|put|bring|pass|run) (?:it|that|this) (?:back |up )?(?:to|by|past) (?:the|my|our)",
    r"(?:check|confirm|clear it|speak|talk|discuss it) (?:with|to) (?:the|my|our)",
    r"(?:come|get|circle) back|let you know|think (?:it over|about)|sleep on|sign-?off|approval",
)
_STEP = any_of(
    r"for (?:the|your) first|thereafter|introductory",
    r"then (?:the |our )?(?:list|full|standard|usual)",
)
_COURTESY = any_of(
    r"(?:let (?:me|us) know|shout|call me|ring me) if|if you (?:have|need) any\w*",
    r"if (?:you (?:like|want|wish|insist)|that is (?:ok|okay|all right|alright|the best))",
    r"if (?:anything|things|\w+ \w+) (?:ever )?changes?",
)
_AS_BEFORE = any_of("as before|unchanged|same|stays?|remains?|as (?:quoted|agreed|is)")
_CORRECTION_WITHIN = 10
"""In characters. Another value so soon after the first may correct or contradict it."""
_PERHAPS_OFFERED = 0.05


def leftovers(
    package: Package, said: list[Term], spans: list[Span], others: list[Mention], message: Message
) -> Iterator[UnsureError]:
    """`said` came from the words at `spans`. The `others` were given no role."""
    if package.action in (Action.ACCEPT, Action.WALK_AWAY):
        plain = _COURTESY.sub(lambda found: " " * len(found[0]), message.passage.text)
        if condition := _CONDITION.search(plain):
            words = condition[0] + message.passage.after(condition.end())
            yield UnsureError(f"it depends on a condition: {words!r}")
    if package.action is Action.ACCEPT:
        yield from _beside_acceptance(package, spans, message)
    elif package.action is Action.OFFER and package.terms:
        yield from _loose_names(package, spans, message)
        if step := _STEP.search(message.passage.text):
            yield UnsureError(f"its terms may change over time: {message.clause(step.span())!r}")
        if len(said) == 1 and (said[0].guessed or _is_cut_short(said[0], message.context)):
            words, move = said[0].words, Move.offer(package.terms)
            yield UnsureError(f"it does not say what {words!r} stands for", words, (move,))
        for mention in others:
            if _is_loose_value(mention, package.terms, said, spans, message):
                words = message.words(mention.span)
                yield UnsureError(f"{words!r} may be part of the offer", words)


def _beside_acceptance(
    package: Package, spans: list[Span], message: Message
) -> Iterator[UnsureError]:
    if later := _DEFERRAL.search(message.passage.text):
        yield UnsureError(f"it may leave the decision for later: {message.clause(later.span())!r}")
    for stray in _other_sums(message):
        yield UnsureError(f"it accepts, but {stray!r} was not offered")
    for time in () if package.stated else message.times:
        if time in spans or message.roles(time)["set"] > _PERHAPS_OFFERED:
            yield UnsureError(f"it may agree only to the time {message.words(time)!r}")


def _loose_names(package: Package, spans: list[Span], message: Message) -> Iterator[UnsureError]:
    """Yield each term that an offer names but gives no value, or that the deal does not have."""
    passage = message.passage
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


def _is_cut_short(term: Term, context: Context) -> bool:
    """A bare `7` that would take back an offer of 7,600 has probably lost its hundreds."""
    if not (term.words.isdigit() and term.issue and term.value == 1000 * int(term.words)):
        return False
    positions = context.positions(term.issue.name)
    return len(positions) > 1 and not min(positions) <= float(term.value) <= max(positions)


def _is_loose_value(
    mention: Mention, terms: Outcome, said: list[Term], spans: list[Span], message: Message
) -> bool:
    """Return whether a number that was taken as only named may change the offer after all."""
    passage, context, (start, _) = message.passage, message.context, mention.span
    if "term" in mention.roles:
        return False
    beside = len(terms) > 1 and passage.sentence(start) in {passage.sentence(s) for s, _ in spans}
    try:
        named = [term for term in mention.terms("set") if term.kind in ("set", "total")]
    except UnsureError:
        return beside and passage.text[start].isdigit()
    settled = {term.issue for term in said if term.kind in ("set", "base", "total")}
    follows = any(0 <= start - end <= _CORRECTION_WITHIN for _, end in spans)
    for term in named:
        if not isinstance(issue := term.issue, NumericIssue) or term.value == terms[issue.name]:
            continue
        is_new = all(term.value != o[issue.name] for o in (context.standing, context.previous) if o)
        if issue in settled and term.kind == "set":
            if follows and is_new:
                return True
        elif term.guessed or term.kind == "total":
            if beside and is_new and (issue not in settled or len(settled) < len(terms) - 1):
                return True
        elif is_new or mention.roles.get("set", 0) > _PERHAPS_OFFERED:
            return True
    return False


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
