"""Time preferences as people type them: `mornings`, `avoid Friday afternoon`, `never before 9`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from socialrl.dealfile.calendars.patterns import Span, TimePattern, gaps, read_patterns
from socialrl.files import InputError
from socialrl.language.text import any_of, normalize

MOST_PREFERENCES = 50
LONGEST_PREFERENCE = 200
USUAL_WORTH, LEAST_WORTH = 50, 5
"""Worths are in points, and no meeting is worth 0, so even a slot to avoid beats none."""
POINTS = {"best": 40, "prefer": 20, "avoid": -30, "soon": 30}

Strength = Literal["soon", "avoid", "never", "only", "best", "prefer"]
_WORDS: dict[Strength, re.Pattern[str]] = {
    "avoid": any_of(
        "(?:rather|prefer(?:ably)?|ideally) (?:not|no)|(?:do )?not (?:like|ideal|great|good|keen)",
        "(?:try to )?avoid|dislike|hate|bad|worst|last resort|if (?:necessary|need be|needed)",
    ),
    "never": any_of(
        "never|(?:can |do |does )?not(?: (?:free|available|make))?|no|nothing|none|impossible",
        "busy|unavailable|away|out of (?:the )?office|off|on (?:holiday|vacation|leave)",
    ),
    "only": any_of("only|must"),
    "best": any_of("(?:prefer |like )?best|ideal(?:ly)?|perfect|favou?rite|love"),
    "prefer": any_of("prefer(?:red|ably)?|rather|like|good|great|better|fine|ok(?:ay)?"),
}
_SOON = re.compile(
    r"(?:i )?(?:prefer )?(?:asap|as soon as possible|soon|(?:the )?sooner.*better)\W*"
)
_KEEP_FREE = re.compile(r"(?:please )?(?:keep|leave) (.+) (?:free|clear|open)\b")
_EXCEPT = re.compile(r",? (?:but|except(?: for)?|apart from|other than) ")
_ANY = re.compile(r"any ?(?:thing|time|day|slot)?|whenever|every ?day")
_COMPARED = re.compile(r" (?:rather than|(?<!earlier )(?<!later )than|over(?! lunch)) ")
_PREFERRED_TO = re.compile(r"(prefer .*(?:morning|afternoon|evening)s?) to (?=[a-z])")
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*"
_DAY_LIST = re.compile(rf"{_WEEKDAY}(?:, ?{_WEEKDAY})*;, ?(?:and )?{_WEEKDAY}")
_RANGE_OR_RANKING = re.compile(rf"prefer {_WEEKDAY} to [a-z]")
_EXAMPLES = "`mornings`, `avoid Friday afternoon`, `Tue 14:00-16:00 best` or `never before 9`"


@dataclass(frozen=True)
class Preference:
    typed: str
    strength: Strength
    patterns: list[TimePattern]
    exceptions: list[TimePattern] = field(default_factory=list)

    def on(self, day: date) -> list[Span]:
        spans = (span for pattern in self.patterns for span in pattern.on(day))
        left = gaps(span for pattern in self.exceptions for span in pattern.on(day))
        return [
            (max(a, c), min(b, d)) for a, b in spans for c, d in left if c < max(b, a + 1) and a < d
        ]

    def bears_on(self, day: date, slot: Span) -> bool:
        """Test whether a wish covers the whole slot, or a dislike touches any of it."""
        start, end = slot
        if self.strength in ("avoid", "never"):
            return any(start < max(b, a + 1) and a < end for a, b in self.on(day))
        return any(a <= start and (end <= b or a == b == start) for a, b in self.on(day))


def read_preferences(typed: Sequence[str]) -> list[Preference]:
    """Read preferences, splitting at semicolons, and at commas where strengths differ."""
    rows = [typed] if isinstance(typed, str) else typed
    lines = [line.strip(" \t-*•") for row in rows for line in re.split(r"[\r\n;]", row)]
    lines = [line for line in lines if line]
    if len(lines) > MOST_PREFERENCES or any(len(line) > LONGEST_PREFERENCE for line in lines):
        raise InputError(
            f"preferences: the limit is {MOST_PREFERENCES}, of {LONGEST_PREFERENCE} characters each"
        )
    return [_preference(clause) for line in lines for clause in _clauses(line)]


def worth(preferences: Sequence[Preference], day: date, slot: Span, soonness: float) -> int:
    points = sum(POINTS.get(each.strength, 0) for each in preferences if each.bears_on(day, slot))
    if any(each.strength == "soon" for each in preferences):
        points += round(POINTS["soon"] * soonness)
    return max(USUAL_WORTH + points, LEAST_WORTH)


def _clauses(line: str) -> list[str]:
    clauses: list[str] = []
    for piece in re.split(r"(?=,| but )", line):
        words = re.sub(r"^[, ]*(?:but )?", "", piece)
        strengths, rest = _strengths(words)
        # In `Monday, Tuesday are bad`, the last word judges the whole list.
        listed = clauses and _DAY_LIST.match(normalize(f"{clauses[-1]};{piece}"))
        apart = (strengths and rest and not listed) or _SOON.fullmatch(normalize(words))
        if words and (apart or not clauses):
            clauses.append(words.strip())
        elif words:
            clauses[-1] += piece
    return clauses


def _strengths(typed: str) -> tuple[list[Strength], str]:
    """Return the strengths that the text names, and its remaining words."""
    rest, found = _KEEP_FREE.sub(r"never \1", normalize(typed)), []
    for strength, words in _WORDS.items():
        rest, count = words.subn(" ", rest)
        found += [strength] * bool(count)
    return found, " ".join(rest.split())


def _preference(typed: str) -> Preference:
    try:
        return Preference(typed, *_meaning(normalize(typed)))
    except InputError as error:
        raise InputError(f"preference {typed!r}: {error}. Examples: {_EXAMPLES}") from None


def _meaning(text: str) -> tuple[Strength, list[TimePattern], list[TimePattern]]:
    if _SOON.fullmatch(text):
        return "soon", [], []
    text, *excepted = _EXCEPT.split(text, maxsplit=1)
    if excepted and _ANY.fullmatch(text):
        return "never", read_patterns(excepted[0]), []
    if _RANGE_OR_RANKING.search(text):
        raise InputError("could be a range or a comparison; write `Tue-Thu` or `Tue over Thu`")
    text = _PREFERRED_TO.sub(r"\1 over ", text)
    # The less liked side of a comparison keeps its usual worth.
    text, *lesser = _COMPARED.split(text, maxsplit=1)
    strengths, rest = _strengths(text)
    if len(strengths) > 1:
        raise InputError(f"says both `{strengths[0]}` and `{strengths[1]}`; give each its line")
    if lesser and strengths not in ([], ["prefer"], ["best"]):
        raise InputError("compares two times; say which you prefer")
    exceptions = [each for words in (*excepted, *lesser) for each in read_patterns(words)]
    return strengths[0] if strengths else "prefer", read_patterns(rest), exceptions
