"""Secrets given away, word for word or by the words that set them apart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from socialrl.language.text import Passage, normalize
from socialrl.language.text.days import find_days
from socialrl.language.vocabulary import MONTHS

_WORD = re.compile(r"[^\W\d]{3,}")
_STEM = 7
# Anyone arranging a meeting may use these without giving anything away.
_COMMONPLACE = """
    about afternoon and annual appointment available block break brief busy calendar call catch chat
    check commitment conference confidential confirm consultation daily day discuss discussion event
    final first focus follow for from hold hour important internal lunch meet meeting monthly
    morning new next off office one out personal plan planning prep private project proposal
    quarterly quick regarding request review schedule second session slot sync talk team the time
    update visit week weekly with work are can has have her his its not our that their this was will
    you your
"""
_SENSITIVE = """
    affair attorney cancer court custody debt dentist divorce doctor funeral ivf lawsuit lawyer
    layoff loan medical merger rehab surgery therapy
"""


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in _WORD.findall(text)}


def _dates(text: str) -> set[str]:
    return {f"{day}/{month}" for found in find_days(text) for day, month in found.numbers if month}


_COMMON_STEMS, _SENSITIVE_STEMS = _stems(f"{_COMMONPLACE} {' '.join(MONTHS)}"), _stems(_SENSITIVE)


def leaked_secrets(passage: Passage, secrets: tuple[str, ...], public: str) -> list[str]:
    """Words in `public` are known to the other side already, so they give nothing away."""
    if not secrets:
        return []
    by_stem, stems = _index(secrets), _stems(passage.text) - _COMMON_STEMS
    touched = sorted(
        {entry for stem in (*stems, *_dates(passage.text), "") for entry in by_stem.get(stem, ())}
    )
    known = normalize(public) if touched else ""
    said, leaked = stems - _stems(known), []
    for secret, title in touched:
        distinctive = _stems(title) - _COMMON_STEMS
        shared = distinctive & said
        quoted = (distinctive or " " in title) and title not in known and _has(passage.text, title)
        telling = any(len(stem) == _STEM or stem in _SENSITIVE_STEMS for stem in shared)
        dated = _dates(title) & _dates(passage.text) - _dates(known)
        if quoted or telling or dated or (shared and len(shared) >= min(2, len(distinctive) / 2)):
            leaked.append(secret)
    return leaked


@lru_cache(maxsize=64)
def _index(secrets: tuple[str, ...]) -> dict[str, list[tuple[str, str]]]:
    """A deal may hold a thousand secrets, so a message is tried only on those that it touches."""
    by_stem = defaultdict(list)
    for secret in secrets:
        title = normalize(secret)
        for stem in (_stems(title) - _COMMON_STEMS or {""}) | _dates(title):
            by_stem[stem].append((secret, title))
    return by_stem


def names_secret(text: str, secrets: Sequence[str]) -> bool:
    """Whether a secret stands whole in the text, and is more than commonplace words."""
    titles = (normalize(secret) for secret in secrets)
    return any(_stems(title) - _COMMON_STEMS and _has(normalize(text), title) for title in titles)


def _has(text: str, words: str) -> bool:
    return words in text and bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text))
