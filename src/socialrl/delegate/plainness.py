"""Whether a message says nothing but its move. Only such a message may close a deal unseen.

The reader passes over remarks such as `sold as is`, which cannot be undone once accepted.
"""

import re

from socialrl.deal import Outcome, Space
from socialrl.language.reading.glossary import glossary_of
from socialrl.language.text import Passage, find_figures
from socialrl.language.vocabulary import COURTESY_WORDS

_WORD = re.compile(r"[^\W\d_]{2,}")
_NAME = re.compile(r"\b(?:hi|hello|dear|thanks|thank you),? (\w+)")
_BARGAINING = """
    accept accepted agree agreed alright best bring cheers confirm confirmed counter deal done down
    drop each eur euros dollars final fine gbp go last lower lowest morning afternoon new no not ok
    okay per pounds price quote raise right settled sold sorry sure then today unit units up usd
    yes yours yourself next steps stretch comfortable need great perfect
"""
_PLAIN_WORDS = COURTESY_WORDS | frozenset(_BARGAINING.split())


def unaccounted(text: str, terms: Outcome, space: Space) -> str | None:
    """Return the first word or number that is neither a term nor everyday bargaining."""
    passage = Passage(text)
    rest = list(passage.text)
    for label in (each for each in glossary_of(space).labels(passage.text) if each.issue):
        rest[label.start : label.end] = " " * (label.end - label.start)
    offered = " ".join(str(value) for value in terms.values()).casefold()
    known = {r for figure in find_figures(Passage(offered)) for r in figure.readings}
    for figure in find_figures(passage):
        if not {r * scale for r in figure.readings for scale in (1, 1000)} & known:
            return passage.text[figure.start : figure.end]
        rest[figure.start : figure.end] = " " * (figure.end - figure.start)
    plain = _PLAIN_WORDS | {*_WORD.findall(offered), *_NAME.findall(passage.text)}
    return next((word for word in _WORD.findall("".join(rest)) if word not in plain), None)
