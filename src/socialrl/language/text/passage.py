"""A message in one spelling, cut into clauses.

Patterns only ever see a bounded stretch of one clause, so the work is linear in any text's length.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from copy import copy
from functools import cached_property

_REACH = 100
_LONGEST_CLAUSE = 300
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\xad"
_MARKS = str.maketrans("’\u2018`“”–−_\r", "'''\"\"-- \n", "*" + _INVISIBLE)
_CONTRACTION = re.compile(
    r"(?=[cwliytn'])"  # a look at the first letter spares trying every alternative
    r"(?:\b(?:can'?t|cannot|won'?t|let'?s|i'?m|i'?d|ill|i'?ve|you'?re|thats|its)\b"
    r"|(?:(?<=do)|(?<=is)|(?<=ld)|(?<=es)|(?<=id))nt\b|n't\b|'(?:ll|d|re|ve)\b"
    r"|(?:(?<=\bit)|(?<=that)|(?<=he)|(?<=here)|(?<=what)|(?<=one))'s\b)"
)
_EXPANDED = {
    "cant": "can not", "cannot": "can not", "wont": "will not", "lets": "let us", "im": "i am",
    "id": "i would", "ill": "i will", "ive": "i have", "youre": "you are", "thats": "that is",
    "its": "it is", "nt": " not", "ll": " will", "d": " would", "re": " are", "ve": " have",
    "s": " is",
}  # fmt: skip
_SPACES = re.compile(r"[^\S\n](?:[^\S\n]+|(?<! ))")
_BREAK = re.compile(
    r"(?=[!?;\n()., ])"
    r"(?:[!?;\n()]|(?<!\bdr)(?<!\bmr)(?<!\bms)(?<!\b[ap])\.(?!\d)|,(?!\d)|(?<!\d),| - (?![\d$])"
    r"| (?=(?:but|however|although|though|because|since|whereas|otherwise|how about|what about"
    r"|so (?!much|far|low|high|many)|and (?:i|we|you|she|he|they|it|that|this))\b))"
)
_SENTENCE_END = re.compile(r"[!?\n]|\.(?!\d)")
_ASKING = re.compile(
    r" ?(?:(?:and|but|so|or) )?(?:is|are|do|does|did|can|could|would|will) "
    r"(?:you|we|that|this|it|she|he|they)\b"
)


def any_of(*patterns: str) -> re.Pattern[str]:
    """Matches any of these patterns, as whole words."""
    return re.compile(rf"(?<![a-z])(?:{'|'.join(patterns)})(?![a-z])")


NEGATION = any_of("not|never|no way|unable|unwilling|neither|nor|refuse|hardly")


def normalize(text: str) -> str:
    """Lower case, with plain punctuation and contractions written out."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("—", " - "))
    text = _SPACES.sub(" ", text.translate(_MARKS).lower()).strip()
    return _CONTRACTION.sub(lambda short: _EXPANDED[short[0].replace("'", "")], text)


class Passage:
    def __init__(self, text: str) -> None:
        self.text = normalize(text)
        breaks = [mark.span() for mark in _BREAK.finditer(self.text)]
        self._starts = [0, *(end for _, end in breaks)]
        self._ends = [*(start for start, _ in breaks), len(self.text)]

    def reworded(self, text: str) -> "Passage":
        """The same clauses, over other text of the same length."""
        other = copy(self)
        other.text = text
        vars(other).pop("clauses", None)
        return other

    def before(self, position: int) -> str:
        """The words of the clause that lead up to a position."""
        start = self._starts[bisect_right(self._starts, position) - 1]
        return self.text[max(start, position - _REACH) : position].lstrip()

    def after(self, position: int) -> str:
        end = self._ends[bisect_left(self._ends, position)]
        return self.text[position : min(end, position + _REACH)]

    def asks(self, position: int) -> bool:
        """Whether the clause at a position is a question."""
        end = self._ends[bisect_left(self._ends, position)]
        clause = self.before(position) + self.after(position)
        return self.text[end : end + 1] == "?" or bool(_ASKING.match(clause))

    def sentence(self, position: int) -> tuple[int, int]:
        """Return where the sentence around a position starts and ends."""
        index = bisect_right(self._sentences, position)
        return self._sentences[index - 1], self._sentences[min(index, len(self._sentences) - 1)]

    @cached_property
    def _sentences(self) -> list[int]:
        return [0, *(mark.end() for mark in _SENTENCE_END.finditer(self.text)), len(self.text)]

    def rest_of_sentence(self, position: int) -> str:
        return _SENTENCE_END.split(self.text[position : position + _REACH], maxsplit=1)[0]

    @cached_property
    def clauses(self) -> list[tuple[int, str]]:
        """Each clause with words in it, and where it starts. A run-on comes in pieces."""
        return [
            (piece, words)
            for start, end in zip(self._starts, self._ends, strict=True)
            for piece in range(start, end, _LONGEST_CLAUSE)
            if (words := self.text[piece : min(end, piece + _LONGEST_CLAUSE)].strip())
        ]
