"""The words by which people name an issue or an option."""

import re
from collections.abc import Iterator
from functools import lru_cache

from socialrl.deal import Issue, NamedIssue
from socialrl.language.text import Passage, find_figures, normalize
from socialrl.language.vocabulary import singular


@lru_cache(maxsize=64)
def labels_of(issues: tuple[Issue, ...]) -> list[tuple[Issue, str]]:
    """Each issue's name, and the words of it that no other issue has, longest first."""
    names = [normalize(issue.name) for issue in issues]
    labels = []
    for issue, name in zip(issues, names, strict=True):
        own = [w for w in name.split() if len(w) > 3 and sum(w in n for n in names) == 1]
        written = {name, *own, *map(singular, own)} - {""}
        labels += [(issue, spelling) for spelling in sorted(written)]
    return sorted(labels, key=lambda label: -len(label[1]))


@lru_cache(maxsize=256)
def spellings(issue: NamedIssue) -> list[tuple[str, str]]:
    """Each option as it is written, longest first."""
    return _longest_first({normalize(option): option for option in issue.options})


@lru_cache(maxsize=256)
def loose_spellings(issue: NamedIssue) -> list[tuple[str, str]]:
    """What also names an option beside its issue: `fully remote`, `no remote`, `2 days remote`."""
    loose = {}
    for spelling, option in spellings(issue):
        loose[spelling.removesuffix("%")] = option
        if spelling.isalpha():
            loose[re.sub("(?<=l)l$", "", spelling) + "ly"] = option
        if spelling == "none":
            loose |= dict.fromkeys(("no", "zero", "without"), option)
        for figure in find_figures(Passage(spelling)):
            if figure.spelled and figure.value is not None:
                digits = f"{spelling[: figure.start]}{figure.value:g}{spelling[figure.end :]}"
                loose[digits] = option
    return _longest_first(loose | dict(spellings(issue)))


def occurrences(text: str, words: str) -> Iterator[tuple[int, int]]:
    start = text.find(words) if words else -1
    while start >= 0:
        end = start + len(words)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            yield start, end
        start = text.find(words, end)


def _longest_first(options: dict[str, str]) -> list[tuple[str, str]]:
    return sorted((pair for pair in options.items() if pair[0]), key=lambda pair: -len(pair[0]))
