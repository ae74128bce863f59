"""The options and amounts that a message puts forward, in a deal of any number of issues."""

import re
from collections import defaultdict
from collections.abc import Sequence

from socialrl.deal import Issue, NamedIssue, NumericIssue, Value
from socialrl.language.reading.amounts import Units
from socialrl.language.reading.roles import Role, UnsureError, only, put_forward, role_of
from socialrl.language.reading.spellings import (
    labels_of,
    loose_spellings,
    occurrences,
    spellings,
)
from socialrl.language.text import (
    Figure,
    Passage,
    any_of,
    could_be_amount,
    find_figures,
    find_times,
    is_change,
)
from socialrl.language.vocabulary import clock_slots, is_money

_Span = tuple[int, int]
_LINK = re.compile(
    r"(?:[ :=]{1,3}(?:of|is|at|to|be|in|the|an?|would|will|should|about)\b){0,3}[ :=]{1,3}"
)
_UNIT = re.compile(
    r" ?(?:%|percent|days?|weeks?|months?|years?)?(?: (?:of|in|as|for))?(?: \w+)?? ?"
)
_ELSEWHEN = any_of(
    "tomorrow|(?:next|following|another|different) (?:week|day|month)",
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day",
    "utc|gmt|cet|[ecmp][sd]t|eastern|pacific",
)
_SIDE_TERM = any_of(
    r"(?:plus|throw in|as well as) (?:an? |the |some )?[a-z]+",
    r"(?:bonus|equity|stock|shares|commission|relocation|pension|insurance|warranty|shipping)",
)
_COUNTED = re.compile(r"[:/]\d| ?(?:[ap]m|(?:minute|hour|day|week|month|year)s?|people|other)\b")
_RATE = re.compile(r" ?/ ?[a-z]| (?:a|per|each)\b")
_EVERYDAY = frozenset(("yes", "no", "none", "all", "any", "some", "good", "high", "low", "other"))


class _Mentions:
    """Values by issue. Each stretch of text is given to one issue at most."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.by_issue: dict[str, list[tuple[Role, Value]]] = defaultdict(list)
        self._taken = bytearray(len(passage.text))

    def is_free(self, start: int, end: int) -> bool:
        return not any(self._taken[start:end])

    def take(self, start: int, end: int) -> None:
        self._taken[start:end] = b"\1" * (end - start)

    def add(
        self, issue: Issue, value: Value, start: int, end: int, *, stated: bool = False
    ) -> None:
        role = Role.PROPOSED if stated else role_of(self.passage, start, end)
        self.by_issue[issue.name].append((role, value))
        self.take(start, end)


def read_terms(
    passage: Passage, issues: Sequence[Issue], units: Units, *, strict: bool
) -> tuple[dict[str, Value], Role]:
    """The terms put forward, and the strongest role. If `strict`, stray figures count."""
    found, figures = _Mentions(passage), find_figures(passage)
    labels = [
        (issue, span)
        for issue, label in labels_of(tuple(issues))
        for span in occurrences(passage.text, label)
    ]
    named = [issue for issue in issues if isinstance(issue, NamedIssue)]
    _read_listed(found, labels, figures, units)
    _read_qualified(found, labels)
    _read_labelled(found, labels, figures, units)
    _read_bare_options(found, named)
    for issue in named:
        _read_times(found, issue)
    for _, span in labels:
        found.take(*span)
    if strict:
        _read_bare_figures(found, figures, issues, units)
    chosen = {name: put_forward(mentions) for name, mentions in found.by_issue.items()}
    terms = {name: only(values, name) for name, values in chosen.items() if values}
    for side_term in _SIDE_TERM.finditer(passage.text) if terms else ():
        if found.is_free(*side_term.span()) and not side_term[0].endswith((" i", " you")):
            raise UnsureError(f"{side_term[0]!r} is not on the table")
    roles = (role for mentions in found.by_issue.values() for role, _ in mentions)
    return terms, max(roles, default=Role.CITED)


def _read_listed(
    found: _Mentions, labels: Sequence[tuple[Issue, _Span]], figures: Sequence[Figure], units: Units
) -> None:
    """`workplace: Osaka` comes first, since it leaves no doubt about whose value it is."""
    for issue, (start, end) in labels:
        if found.passage.text.startswith(": ", end) and found.is_free(start, end):
            _read_value_at(found, issue, start, end + 2, figures, units)


def _read_qualified(found: _Mentions, labels: Sequence[tuple[Issue, _Span]]) -> None:
    """`two days remote` comes early, since an option's words may also name another issue."""
    text = found.passage.text
    for issue, (start, end) in labels:
        if not isinstance(issue, NamedIssue) or not found.is_free(start, end):
            continue
        for spelling, option in loose_spellings(issue):
            words = rf"(?<![\w.]){re.escape(spelling)}(?!\w|\.\d)"
            ahead = re.compile(rf"{_LINK.pattern}{words}").match(text, end)
            behind = re.compile(rf"{words}(?: a week)?(?: of)?[ -]$").search(text, 0, start)
            if (near := behind or ahead) and found.is_free(*near.span()):
                found.add(issue, option, min(start, near.start()), max(end, near.end()))
                break


def _read_labelled(
    found: _Mentions, labels: Sequence[tuple[Issue, _Span]], figures: Sequence[Figure], units: Units
) -> None:
    """`a salary of 40` or `4 days of holiday`, from left to right as in `450 seats 3 years`."""
    text = found.passage.text
    for issue, (start, end) in sorted(labels, key=lambda label: label[1][0]):
        if not found.is_free(start, end):
            continue
        link, figure = _LINK.match(text, end), _leading_figure(found, start, figures)
        counted = figure is not None and _holds(issue, figure) and not (link and link[0].strip())
        if link and not counted and _read_value_at(found, issue, start, link.end(), figures, units):
            continue
        if isinstance(issue, NumericIssue) and figure:
            if is_change(found.passage, figure):
                raise UnsureError(f"it names a change in {issue.name}, but no new total")
            end = _end_of_name(found, issue, end, labels)
            found.add(issue, units.value(found.passage, figure, issue), figure.start, end)


def _end_of_name(
    found: _Mentions, issue: Issue, end: int, labels: Sequence[tuple[Issue, _Span]]
) -> int:
    """The next word may go on with the name, as in `25 days vacation`, or belie it."""
    for other, span in labels:
        if span[0] == end + 1 and found.passage.text[end] == " " and found.is_free(*span):
            if other is issue:
                return span[1]
            if isinstance(other, NamedIssue) and not _LINK.match(found.passage.text, span[1]):
                raise UnsureError(f"{other.name} must be one of {', '.join(other.options)}")
    return end


def _leading_figure(found: _Mentions, label: int, figures: Sequence[Figure]) -> Figure | None:
    text = found.passage.text
    near = [f for f in figures if 0 <= label - f.end <= 24 and found.is_free(f.start, f.end)]
    if not near or " and " in text[near[-1].end : label] or _RATE.match(text, near[-1].end):
        return None
    return near[-1] if _UNIT.fullmatch(text, near[-1].end, label) else None


def _holds(issue: Issue, figure: Figure) -> bool:
    return (
        isinstance(issue, NumericIssue)
        and (is_money(issue) or not figure.currency)
        and issue.low <= (figure.value or 0) <= issue.high
    )


def _read_value_at(
    found: _Mentions, issue: Issue, label: int, at: int, figures: Sequence[Figure], units: Units
) -> bool:
    text = found.passage.text
    if isinstance(issue, NumericIssue):
        figure = next((f for f in figures if f.start == at), None)
        if figure is None or not found.is_free(at, figure.end):
            return False
        found.add(issue, units.value(found.passage, figure, issue), label, figure.end)
        return True
    for spelling, option in spellings(issue):
        end = at + len(spelling)
        if text.startswith(spelling, at) and not text[end : end + 1].isalnum():
            found.add(issue, option, label, end)
            return True
    return False


def _read_bare_options(found: _Mentions, issues: Sequence[NamedIssue]) -> None:
    owners: dict[str, list[tuple[NamedIssue, str]]] = defaultdict(list)
    for issue in issues:
        times = set(clock_slots(issue).values())
        for spelling, option in spellings(issue):
            if len(spelling) > 1 and spelling not in _EVERYDAY and option not in times:
                owners[spelling].append((issue, option))
    for spelling in sorted(owners, key=len, reverse=True):
        for span in occurrences(found.passage.text, spelling):
            if found.is_free(*span):
                only([issue.name for issue, _ in owners[spelling]], f"the issue of {spelling!r}")
                _add_with_alternatives(found, *owners[spelling][0], span)


def _add_with_alternatives(found: _Mentions, issue: Issue, value: Value, span: _Span) -> None:
    """Both sides of `2pm or 4pm` are candidates, though only one follows the proposing words."""
    text = found.passage.text
    alternative = text.endswith(" or ", 0, span[0]) or text.startswith(" or ", span[1])
    stated = alternative and role_of(found.passage, *span) is Role.NAMED
    found.add(issue, value, *span, stated=stated)


def _read_times(found: _Mentions, issue: NamedIssue) -> None:
    slots, passage = clock_slots(issue), found.passage
    if not slots:
        return
    elsewhen = _ELSEWHEN.search(passage.text)
    for time in find_times(passage):
        if not found.is_free(time.start, time.end):
            continue
        matching = time.among(slots)
        if role_of(passage, time.start, time.end) >= Role.WISHED:
            if not matching:
                written = passage.text[time.start : time.end]
                raise UnsureError(f"{written!r} is not one of the times on the table")
            if elsewhen:
                raise UnsureError(f"{elsewhen[0]!r} may mean another day or time zone")
        for slot in matching:
            _add_with_alternatives(found, issue, slots[slot], (time.start, time.end))
        found.take(time.start, time.end)


def _fitting(passage: Passage, figure: Figure, issues: Sequence[Issue]) -> list[NumericIssue]:
    fitting = [i for i in issues if isinstance(i, NumericIssue) and _holds(i, figure)]
    if _RATE.match(passage.text, figure.end):  # `46 a seat`
        return [issue for issue in fitting if is_money(issue)]
    if passage.text.endswith("net ", 0, figure.start):  # payment terms, as in `net 60`
        return [issue for issue in fitting if re.search("day|pay", issue.name.lower())]
    return fitting


def _read_bare_figures(
    found: _Mentions, figures: Sequence[Figure], issues: Sequence[Issue], units: Units
) -> None:
    """A figure with no issue named beside it belongs to the one issue whose range holds it."""
    passage = found.passage
    for figure in figures:
        if not found.is_free(figure.start, figure.end):
            continue
        fitting = _fitting(passage, figure, issues)
        # In a list of terms, as in `185k 25 days of holiday`, no proposing word leads a figure.
        listed = passage.before(figure.start) in ("", "net ") or any(map(is_money, fitting))
        listed = listed and not figure.spelled and not _COUNTED.match(passage.after(figure.end))
        if not listed and not could_be_amount(passage, figure):
            continue
        role = role_of(passage, figure.start, figure.end)
        if role < (Role.WISHED if listed else Role.NAMED if figure.currency else Role.PROPOSED):
            continue
        if len(fitting) != 1 or is_change(passage, figure):
            written = passage.text[figure.start : figure.end]
            raise UnsureError(f"it is not clear which term on the table {written!r} is for")
        found.add(fitting[0], units.value(passage, figure, fitting[0]), figure.start, figure.end)
