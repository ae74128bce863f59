"""Time preferences as people type them: `mornings`, `avoid Friday afternoon`, `never before 9`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from socialrl.domains.calendars.stretches import Span, Stretch, read_stretches
from socialrl.files import InputError
from socialrl.language.text import any_of, normalize

MOST_PREFERENCES = 50
LONGEST_PREFERENCE = 200
USUAL_WORTH, LEAST_WORTH = 50, 5
"""In points, where no meeting is worth 0: even a slot to avoid is better than none."""
POINTS = {"best": 40, "prefer": 20, "avoid": -30}

Strength = Literal["avoid", "never", "only", "best", "prefer"]
_WORDS: dict[Strength, re.Pattern[str]] = {
    "avoid": any_of(
        "(?:rather|prefer(?:ably)?|ideally) (?:not|no)|(?:do )?not (?:like|ideal|great|good|keen)",
        "(?:try to )?avoid|dislike|hate|bad|worst|last resort",
    ),
    "never": any_of("never|(?:can |do |does )?not|no|nothing|none|busy|unavailable|impossible"),
    "only": any_of("only|must"),
    "best": any_of("(?:prefer |like )?best|ideal(?:ly)?|perfect|favou?rite|love"),
    "prefer": any_of("prefer(?:red|ably)?|rather|like|good|great|better|fine|ok(?:ay)?"),
}
_EXAMPLES = "`mornings`, `avoid Friday afternoon`, `Tue 14:00-16:00 best` or `never before 9`"


@dataclass(frozen=True)
class Preference:
    typed: str
    strength: Strength
    stretches: list[Stretch]

    def on(self, day: date) -> list[Span]:
        return [span for stretch in self.stretches for span in stretch.on(day)]

    def bears_on(self, day: date, slot: Span) -> bool:
        """A wish counts for a slot that lies within it, and a dislike for one that touches it."""
        start, end = slot
        if self.strength in ("avoid", "never"):
            return any(start < max(b, a + 1) and a < end for a, b in self.on(day))
        return any(a <= start and (end <= b or a == b == start) for a, b in self.on(day))


def read_preferences(typed: Sequence[str]) -> list[Preference]:
    """Several may share a line, parted by semicolons, or by commas where their strengths differ."""
    rows = [typed] if isinstance(typed, str) else typed
    lines = [line.strip(" \t-*•") for row in rows for line in re.split(r"[\r\n;]", row)]
    lines = [line for line in lines if line]
    if len(lines) > MOST_PREFERENCES or any(len(line) > LONGEST_PREFERENCE for line in lines):
        raise InputError(
            f"preferences: the limit is {MOST_PREFERENCES}, of {LONGEST_PREFERENCE} characters each"
        )
    return [_preference(clause) for line in lines for clause in _clauses(line)]


def worth(preferences: Sequence[Preference], day: date, slot: Span) -> int:
    points = sum(POINTS.get(each.strength, 0) for each in preferences if each.bears_on(day, slot))
    return max(USUAL_WORTH + points, LEAST_WORTH)


def _clauses(line: str) -> list[str]:
    clauses: list[str] = []
    for piece in re.split(r",| but ", line):
        strengths, rest = _strengths(piece)
        if not clauses or (strengths and rest):
            clauses.append(piece.strip())
        else:
            clauses[-1] += f",{piece}"
    return clauses


def _strengths(typed: str) -> tuple[list[Strength], str]:
    """The strengths named, and the other words."""
    rest, found = normalize(typed), []
    for strength, words in _WORDS.items():
        rest, count = words.subn(" ", rest)
        found += [strength] * bool(count)
    return found, " ".join(rest.split())


def _preference(typed: str) -> Preference:
    strengths, rest = _strengths(typed)
    try:
        if len(strengths) > 1:
            raise InputError(f"says both `{strengths[0]}` and `{strengths[1]}`; give each its line")
        return Preference(typed, strengths[0] if strengths else "prefer", read_stretches(rest))
    except InputError as error:
        raise InputError(f"preference {typed!r}: {error}. Examples: {_EXAMPLES}") from None
