"""Terms that are put in words: an option, something thrown in, or something given up."""

import re
from collections.abc import Iterator
from functools import lru_cache

from socialrl.deal import Issue, NamedIssue, NumericIssue, Space, Value
from socialrl.language.reading.context import UnsureError
from socialrl.language.reading.glossary import Glossary, Label
from socialrl.language.reading.package import Term
from socialrl.language.text import Figure, Passage, any_of, find_figures, normalize

_YES = any_of("yes|with|includ(?:ed|ing)|in|true|thrown in")
_NO = any_of(r"no|none|not|without|exclu\w+|false|out|on[ -]?site|office|zero")
_ALL = any_of(r"full(?:y|[ -]time)?|all|100|entirely|completely|permanent\w*|five days|every ?day")
_GIVING_UP = any_of(
    r"no|not|without|zero|minus|drop\w*|waiv\w+|forgo\w*|forego\w*|giv\w+ up|forget|skip\w*",
    r"scrap\w*|let go|lose|remov\w+|exclud\w+|leave out|trade|instead of|off the table",
)
_ADDING = any_of(r"throw\w* in|thrown in|chuck in|includ\w+|add\w*|with|plus|comes? with")
_OFFICE = any_of(r"(?<!home )office|on[ -]?site|in[ -]person")
_PREPAID = any_of(
    r"prepay\w*|prepaid|in advance|up[ -]?front|(?:on|with) (?:the )?(?:order|receipt)"
)
_PARTLY = any_of(r"half|part\w*|some|deposit|third|quarter|percent|summer|until|first|after|\d+")
_EVERYDAY = any_of(
    "yes|no|none|all|any|some|good|high|low|other|full|with|without|(?:not )?included|excluded"
)
_WORKING_WEEK = 5


def named_options(
    text: str, space: Space, labels: list[Label]
) -> Iterator[tuple[tuple[int, int], list[Term]]]:
    """Yield each place where an option is spelled out, with what it could set.

    An option that is an everyday word or holds a number counts only as `issue: option`.
    """
    taken = 0
    for found in _spellings_pattern(space).finditer(text):
        lead = next((x for x in reversed(labels) if x.end <= found.start() and x.issue), None)
        link = text[lead.end : found.start()] if lead else "."
        owners = _spellings(space)[found[0]]
        named = [each for each in owners if lead and each[0] == lead.issue and len(link) < 12]
        listed = named and link in (": ", " ", " = ")
        plain = (
            _EVERYDAY.fullmatch(found[0]) or len(found[0]) < 2 or find_figures(Passage(found[0]))
        )
        if (listed or not plain) and found.start() >= taken:
            taken = found.end()
            yield found.span(), [Term("set", i, found[0], option) for i, option in named or owners]


def numbered_option(issue: NamedIssue, figure: Figure, time: str | None, label: str) -> str | None:
    """Return the option that a number stands for, as `2 days WFH` does for `two days`."""
    value = figure.value
    if value is not None and _OFFICE.search(label):
        value = _WORKING_WEEK - value
    for option in issue.options:
        figures = find_figures(Passage(option))
        if [each.value for each in figures] == [value] and (time or "") in normalize(option):
            return option
    ends: dict[float | None, re.Pattern[str]] = {0: _NO, _WORKING_WEEK: _ALL, 100: _ALL}
    return _option_like(issue, ends[value]) if value in ends else None


def terms_in_words(words: str, clause: str, glossary: Glossary) -> list[Term]:
    """Return what a phrase sets. Each thing that it lists must be one of the deal's issues."""
    terms = []
    for part in re.split(r",| and | plus | & ", words):
        issues = {label.issue: label for label in glossary.labels(part) if label.issue}
        if len(issues) > 1 and glossary.main:
            issues.pop(glossary.main, None)
        if len(issues) != 1 or (term := _term(part, clause, next(iter(issues)), glossary)) is None:
            raise UnsureError(f"{part.strip()!r} is not on the table")
        terms.append(term)
    return terms


def _term(part: str, clause: str, issue: Issue, glossary: Glossary) -> Term | None:
    if _PARTLY.search(part.replace("100", "")):
        return None
    gives_up, kind = _GIVING_UP.search(clause.partition(part)[0][-24:] + part), glossary.term(issue)
    value: Value | None = None
    if isinstance(issue, NumericIssue):
        nothing = _PREPAID.search(part) and not gives_up if kind == "payment" else gives_up
        value = 0 if nothing and issue.low <= 0 and issue != glossary.main else None
    elif kind == "remote":
        return _workplace(part, clause, issue, gives_up=bool(gives_up))
    elif len(issue.options) == 2 and (no := _option_like(issue, _NO)):
        yes = next(option for option in issue.options if option != no)
        value = no if gives_up else yes if _ADDING.search(clause) else None
    return None if value is None else Term("set", issue, part, value)


def _workplace(part: str, clause: str, issue: NamedIssue, *, gives_up: bool) -> Term | None:
    never, always, wholly = _option_like(issue, _NO), _option_like(issue, _ALL), _ALL.search(clause)
    if _OFFICE.search(part):
        value = never if not gives_up and (wholly or "office" not in part) else None
    elif gives_up and wholly:
        return Term("not", issue, part, always) if always else None
    else:
        value = never if gives_up else always if wholly else None
    return Term("set", issue, part, value) if value else None


def _option_like(issue: NamedIssue, words: re.Pattern[str]) -> str | None:
    fitting = [option for option in issue.options if words.search(normalize(option))]
    return fitting[0] if len(fitting) == 1 else None


@lru_cache(maxsize=64)
def _spellings(space: Space) -> dict[str, list[tuple[NamedIssue, str]]]:
    spellings: dict[str, list[tuple[NamedIssue, str]]] = {}
    for issue in space.issues:
        for option in issue.options if isinstance(issue, NamedIssue) else ():
            spellings.setdefault(normalize(option), []).append((issue, option))  # type: ignore[arg-type]
    return spellings


@lru_cache(maxsize=64)
def _spellings_pattern(space: Space) -> re.Pattern[str]:
    spellings = sorted(filter(None, _spellings(space)), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, spellings)) or '(?!)'})(?!\w)")
