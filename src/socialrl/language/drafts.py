"""Whether a model's draft only dresses a move. A false alarm costs only a plainer message."""

import re
from collections.abc import Sequence

from socialrl.deal import Space
from socialrl.language.conduct import makes_claim
from socialrl.language.text import Passage, any_of
from socialrl.language.text.figures import find_figures

PLACEHOLDER = "[TERMS]"
_PLAIN_PROSE = re.compile(r"(?:[^\W\d_]|[ ,.!?'’–—-]){1,400}")
_WORD = re.compile(r"[^\W\d_]+")
_ECHO_WORDS = 5
_AGREEING = any_of(
    r"yes|yeah|sure|ok(?:ay)?|fine|deal|done|sold|accept\w*|agree\w*|confirm\w*|of course",
    r"(?:that|this|it) (?:works|suits|will do)|works for (?:me|us)|sounds \w+|perfect|settled",
    r"see you|you win|your way|you (?:say|wish|like|want)|(?:i|we) will take|go ahead",
)
_OTHER_TERMS = any_of(
    r"noon|midday|midnight|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:week|month|year)\w*",
    r"half|double|twice|dozen|percent|plus|extra|includ\w+|throw in",
)
# Any other word beside the terms could change them: "anything but", "in euros", "each".
_PROPOSING = re.compile(
    r"a|about|and|an|are|at|be|can|consider|could|counter|d|do|does|for|happy|hello|here|hi|how"
    r"|i|instead|is|it|let|like|m|may|me|meet|message|my|new|of|offer|on|our|perhaps|please"
    r"|pleased|proposal|propose|s|say|settle|shall|sound|suggest|suggestion|suit|terms|thank"
    r"|thanks|the|these|think|to|try|us|we|what|work|would|you|your"
)


def is_harmless(draft: str, space: Space, heard: Sequence[str], *, accepting: bool) -> bool:
    prose = draft.replace(PLACEHOLDER, "that")
    if not _PLAIN_PROSE.fullmatch(prose) or makes_claim(prose, space):
        return False
    passage = Passage(prose)
    if find_figures(passage) or _OTHER_TERMS.search(passage.text):
        return False
    if not accepting and _AGREEING.search(passage.text):
        return False
    return _only_proposes(draft) and not _echoes(prose, heard)


def _only_proposes(draft: str) -> bool:
    around = (sentence for sentence in re.split(r"[.!?]", draft) if PLACEHOLDER in sentence)
    return all(_PROPOSING.fullmatch(word) for sentence in around for word in _words(sentence))


def _echoes(prose: str, heard: Sequence[str]) -> bool:
    """What the other side said of itself is false from us, and its guesses could be true."""
    words = _words(prose)
    starts = range(max(len(words) - _ECHO_WORDS, 0) + 1)
    runs = [f" {' '.join(words[start : start + _ECHO_WORDS])} " for start in starts]
    theirs = (f" {' '.join(_words(text))} " for text in heard)
    return any(run in text for text in theirs for run in runs)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())
