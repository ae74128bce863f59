"""Text that the tagger cannot vouch for, since there is too much of it or it is not English."""

import re

from socialrl.deal import NamedIssue, Space
from socialrl.language.reading.context import UnsureError
from socialrl.language.text import Passage, find_figures, normalize

LONGEST_MESSAGE = 4000
"""In characters, without quoted mail and signatures."""
_MOST_NUMBERS, _NUMBERS_AN_ISSUE, _MOST_TOKENS = 40, 3, 1000
_PIECE = re.compile(r"\w+|\S")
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


def check_legible(text: str, space: Space) -> Passage:
    """Return the text as a passage, or raise `UnsureError`."""
    if len(text) > LONGEST_MESSAGE:
        raise UnsureError(f"it is longer than {LONGEST_MESSAGE:,} characters")
    passage, most = Passage(text), _MOST_NUMBERS + _NUMBERS_AN_ISSUE * len(space.issues)
    if len(find_figures(passage)) > most:
        raise UnsureError(f"it has more than {most} numbers")
    if len(_PIECE.findall(passage.text)) > _MOST_TOKENS:
        raise UnsureError(f"it has more than {_MOST_TOKENS:,} words and marks")
    if _looks_foreign(passage.text) and _looks_foreign(_without_names(passage.text, space)):
        raise UnsureError("it does not seem to be in English; other languages need a model")
    return passage


def _without_names(text: str, space: Space) -> str:
    """The deal's own issues and options may be named in any language."""
    options = (o for issue in space.issues if isinstance(issue, NamedIssue) for o in issue.options)
    for name in filter(None, map(normalize, (*space.names, *options))):
        text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", " ", text) if name in text else text
    return text


def _looks_foreign(text: str) -> bool:
    if not text.isascii() and _OTHER_SCRIPT.search(text):
        return True
    words = set(text.split())
    return len(words & _FOREIGN_WORDS) > max(len(words & _ENGLISH_WORDS), 1)
