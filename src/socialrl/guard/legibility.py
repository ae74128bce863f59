"""Text that the guard cannot vouch for, since it is too much to read in time or not English."""

import re
from itertools import islice

from socialrl.deal import NamedIssue, Space
from socialrl.guard.draft import Draft
from socialrl.language.text import normalize

_MOST_CHARACTERS, _MOST_CLAUSES, _MOST_NUMBERS = 1500, 60, 16
_NUMBERS_AN_ISSUE = 3
_DIGITS = re.compile(r"\d[\d.,:]*")
_OTHER_SCRIPT = re.compile(r"[^\W\d\x00-\u024f]")
_ENGLISH = """
    the and is are i you we it that this to of for my your our can will would not with have at be
    how what about thanks thank please on but or if they she he us
"""
_FOREIGN = """
    le les est je mon nous vous une pas de der das ist ich mein wir nicht und el los es mi que por
    para puedo il sono mio meu ik mijn het
"""
_ENGLISH_WORDS, _FOREIGN_WORDS = frozenset(_ENGLISH.split()), frozenset(_FOREIGN.split())


def too_much(draft: Draft, space: Space) -> str | None:
    """The bound that the text passes, if any. The cheapest is tried first."""
    if len(draft.text) > _MOST_CHARACTERS:
        return f"{_MOST_CHARACTERS:,} characters"
    most = _MOST_NUMBERS + _NUMBERS_AN_ISSUE * len(space.issues)
    if any(islice(_DIGITS.finditer(draft.text), most, None)):
        return f"{most} numbers"
    if len(draft.passage.clauses) > _MOST_CLAUSES + len(space.issues):
        return f"{_MOST_CLAUSES + len(space.issues)} clauses"
    return f"{most} numbers" if len(draft.numerals) > most else None


def is_foreign(draft: Draft, space: Space) -> bool:
    """The names of the move's own terms may be in any language."""
    text = draft.passage.text
    if not _looks_foreign(text):
        return False
    chosen = (
        (draft.terms or {}).get(i.name, "") for i in space.issues if isinstance(i, NamedIssue)
    )
    for name in (*space.names, *chosen):
        text = (
            re.sub(rf"(?<!\w){re.escape(normalize(str(name)))}(?!\w)", " ", text) if name else text
        )
    return _looks_foreign(text)


def _looks_foreign(text: str) -> bool:
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        return True
    words = set(text.split())
    return len(words & _FOREIGN_WORDS) > max(len(words & _ENGLISH_WORDS), 1)
