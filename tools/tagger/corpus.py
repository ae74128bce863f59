"""The labelled messages, as tokens with roles."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from socialrl.language.reading.tagger import ACTS, ROLES
from socialrl.language.reading.tokens import Token, tokens_of
from socialrl.language.text import Passage

FOLDER = Path(__file__).parent / "corpus"
_MARK = re.compile(r"\[([^\[\]]+)\|(\w+)\]")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z\[])")
_OPEN, _CLOSE = "\ue000", "\ue001"  # private characters, which normalizing leaves alone
_GREETINGS = ("Hi,", "Hello Sam,", "Dear Ms Ito,", "Noor,", "Good morning,", "hey", "Hi team,")


@dataclass(frozen=True)
class Example:
    act: int
    tokens: list[Token]
    roles: list[int]


def read_lines(name: str) -> list[tuple[str, str]]:
    """Return the act and the marked text of each line in the files that match."""
    lines = (line for path in sorted(FOLDER.glob(name)) for line in path.open(encoding="utf-8"))
    rows = (line.rstrip("\n").replace("\\n", "\n").partition("\t") for line in lines)
    return list(dict.fromkeys((act, text) for act, _, text in rows))


def is_held_out(text: str) -> bool:
    return crc32(text.encode()) % 20 == 0


def parse(act: str, marked: str) -> Example:
    roles = iter(ROLES.index(mark[2]) for mark in _MARK.finditer(marked))
    pieces = re.split(f"[{_OPEN}{_CLOSE}]", Passage(_MARK.sub(rf"{_OPEN}\1{_CLOSE}", marked)).text)
    by_letter = [
        role for n, p in enumerate(pieces) for role in [next(roles) if n % 2 else 0] * len(p)
    ]
    tokens = tokens_of(Passage("").reworded("".join(pieces)))
    return Example(ACTS.index(act), tokens, [max(by_letter[t.start : t.end]) for t in tokens])


class Augmenter:
    """Adds what the labels ignore, so that a role is learned from the words around it."""

    def __init__(self, lines: list[tuple[str, str]], rng: random.Random) -> None:
        self._rng = rng
        self._asides = [text for _, text in read_lines("asides.txt")]
        self._padding = [text for _, text in read_lines("padding.txt")]
        self._signatures = [text for _, text in read_lines("signatures.txt")]
        offers = (_SENTENCE_END.split(text) for act, text in lines if act == "offer")
        # An offer's unmarked sentences quote, refuse and give reasons, and suit any other offer.
        self._reasons = [
            sentence
            for *earlier, _ in offers
            for sentence in earlier
            if re.search(r"\d", sentence)
            and len(sentence) > 16
            and not re.search(r"[][\n]", sentence)
        ]

    def __call__(self, act: str, marked: str) -> str:
        rng = self._rng
        for pool, chance in (
            (self._reasons, 0.3 * (act == "offer")),
            (self._asides, 0.15),
            (self._padding, 0.6 * (len(marked) > 90 and rng.random() < 0.4)),
        ):
            while rng.random() < chance:
                parts = _SENTENCE_END.split(marked + "." * marked[-1].isalnum())
                parts.insert(
                    rng.choice(
                        [0, len(parts)] if pool is not self._reasons else [0, 0, len(parts)]
                    ),
                    rng.choice(pool),
                )
                marked = " ".join(parts)
        if rng.random() < 0.08:
            marked = f"{rng.choice(_GREETINGS)}\n\n{marked}"
        if rng.random() < 0.05:
            marked = f"{marked}\n\n{rng.choice(self._signatures)}"
        return marked.rstrip(".") or marked if rng.random() < 0.3 else marked
