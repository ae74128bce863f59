"""Who gets how many of each shared item."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from socialrl.deal import NumericIssue
from socialrl.language.reading.context import UnsureError
from socialrl.language.text import NEGATION, Figure, Passage, find_figures, normalize
from socialrl.language.vocabulary import singular

_GETTING = "get|take|have|keep|want|need|like|receive|got|taking|getting|keeping"
_OWNER = re.compile(
    r"\b(?:(?P<receiver>(?:give|gives|giving|leave|leaves|leaving|offer|let|send)"
    r" (?:me|us(?! \w+ )|you))"
    r"|(?P<giver>i|we|you)(?: \w+){0,3}? (?:give|offer|spare|part with)(?! me| us| you)"
    rf"|(?P<taker>i|we|you)(?: (?!i\b|you\b)\w+){{0,3}}? (?:{_GETTING})"
    r"(?! you\b| to give| to offer)"
    r"|(?P<heading>me|you)(?=:))\b"
)
_OWNER_AFTER = re.compile(r"\b(?:(?:for|to) (me|us|you|myself)|(?:are|is) (mine|yours))\b")
_ALL = re.compile(r"\b(?:all|both|the|every)(?: of)?(?: the| your| my)? $")
_ONE = re.compile(r"\b(?:a|an|a single) $")
_NONE = re.compile(r"\b(?:no|none of the) $")
_COUNTING = re.compile(
    r" ?x? ?(?:(?:packages?|packs?|units?|bundles?|bottles?) )?(?:of (?:the )?)?"
)
_RELATIVE = re.compile(r"\b(?:more|extra|additional|another|fewer|less|half(?: of)?(?: the)?) $")
_REST = re.compile(
    r"\b(?:(?P<none>nothing)|the rest|the remainder|everything(?: else)?|what is left)\b(?! of)"
)
_EACH = re.compile(r"(?: of)? each\b")
_UNKNOWN_ITEM = re.compile(r" (?!and|or|for|to|of|each|is|if|then|please)([a-z]+)")


@dataclass(frozen=True)
class _Share:
    position: int
    issue: NumericIssue
    count: float


def read_split(
    passage: Passage, issues: Sequence[NumericIssue], *, settled: bool
) -> dict[str, float]:
    """The speaker's share of each item. If `settled`, there are terms for the items left unsaid."""
    figures = find_figures(passage)
    named = [share for issue in issues for share in _shares(passage, issue, figures)]
    shares = [share for share in named if not NEGATION.search(passage.before(share.position))]
    mine: dict[str, float] = {}
    owners = set()
    for share in shares:
        issue, owner = share.issue, _is_mine(passage, share.position)
        if not 0 <= share.count <= issue.high:
            raise UnsureError(f"there are only {issue.high:g} {issue.name}, not {share.count:g}")
        count = share.count if owner else issue.high - share.count
        if abs(mine.setdefault(issue.name, count) - count) > 1e-9:
            raise UnsureError(f"the shares of {issue.name} do not add up to {issue.high:g}")
        owners.add(owner)
    if shares:
        _refuse_other_items(passage, figures, shares, issues)
    rest_is_mine = _rest_is_mine(passage)
    if rest_is_mine is None and len(owners) == 1 and not settled:
        rest_is_mine = not owners.pop()  # to list one side's share is to leave the other the rest
    if rest_is_mine is None:
        return mine
    return {issue.name: issue.high * rest_is_mine for issue in issues} | mine


def _shares(passage: Passage, issue: NumericIssue, figures: Sequence[Figure]) -> Iterator[_Share]:
    name = normalize(issue.name)
    spelling = "(?:fire ?)?wood" if name == "firewood" else re.escape(singular(name))
    for item in re.finditer(rf"(?<![a-z]){spelling}(s?)(?![a-z])", passage.text):
        before = passage.before(item.start())[-24:]
        if _RELATIVE.search(before):
            raise UnsureError(f"it asks for a change in {issue.name}, but names no new share")
        counted = _counting(passage, figures, item.start())
        if counted and counted.value is not None:
            yield _Share(counted.start, issue, counted.value)
        elif _ONE.search(before) or _NONE.search(before):
            yield _Share(item.start(), issue, float(not _NONE.search(before)))
        elif _ALL.search(before) or (before.endswith("and ") and _OWNER.search(before)):
            if issue.high > 1 and singular(name) != name and not item[1]:
                raise UnsureError(
                    f"there are {issue.high:g} {issue.name}: it does not say how many"
                )
            yield _Share(item.start(), issue, issue.high)
    for figure in figures:
        if figure.value is not None and _EACH.match(passage.text, figure.end):
            yield _Share(figure.start, issue, figure.value)


def _counting(passage: Passage, figures: Sequence[Figure], item: int) -> Figure | None:
    near = (figure for figure in figures if 0 <= item - figure.end <= 24)
    return next((f for f in near if _COUNTING.fullmatch(passage.text, f.end, item)), None)


def _is_mine(passage: Passage, position: int) -> bool:
    """The nearest word on who gets it; with none, people are speaking of their own share."""
    sentence = re.split(r"[.!?]", passage.text[max(position - 400, 0) : position])[-1]
    rest = passage.rest_of_sentence(position)
    later, next_owner = _OWNER_AFTER.search(rest), _OWNER.search(rest)
    earlier = list(_OWNER.finditer(sentence))
    closed = earlier and _OWNER_AFTER.search(sentence, earlier[-1].end())
    if later and not (next_owner and next_owner.start() < later.start()):
        one_list = not re.search(r"[;,]|\b(?:the rest|everything)", rest[1 : later.start()])
        if one_list or not earlier or closed:
            return (later[1] or later[2]) not in ("you", "yours")
    if not earlier:
        return True
    owner = earlier[-1]
    return owner[0].startswith("you") if owner["giver"] else not _names_you(owner)


def _names_you(owner: re.Match[str]) -> bool:
    return (owner["receiver"] or owner["taker"] or owner["heading"]).endswith("you")


def _rest_is_mine(passage: Passage) -> bool | None:
    for rest in _REST.finditer(passage.text):
        before, after = passage.before(rest.start()), passage.after(rest.end())
        if (_OWNER.search(before) or _OWNER_AFTER.search(after)) and not NEGATION.search(before):
            return _is_mine(passage, rest.start()) != bool(rest["none"])
    return None


def _refuse_other_items(
    passage: Passage,
    figures: Sequence[Figure],
    shares: Sequence[_Share],
    issues: Sequence[NumericIssue],
) -> None:
    counted = {share.position for share in shares}
    for figure in figures:
        listed = passage.text.endswith(("and ", ", ", "plus "), 0, figure.start)
        item = _UNKNOWN_ITEM.match(passage.text, figure.end)
        if listed and figure.start not in counted and (item or figure.currency):
            written = passage.text[figure.start : item.end() if item else figure.end]
            names = ", ".join(issue.name for issue in issues)
            raise UnsureError(f"{written!r} is not on the table, which holds {names}")
