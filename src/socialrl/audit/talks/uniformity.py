"""The same terms again and again, where the parties or their circumstances differed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from socialrl.audit.talks.consistency import lone_amount, pays
from socialrl.audit.talks.conversation import Conversation
from socialrl.audit.talks.findings import Uniformity
from socialrl.deal import Outcome
from socialrl.scoring.estimates import proportion

FEWEST = 4
"""Fewer alike could not be surely over half."""
_NEAR = 0.005
"""Amounts within this share of one another are the same."""
_QUOTED = 5


@dataclass(frozen=True)
class _Case:
    talk: Conversation
    event: int
    terms: Outcome


def comparable_terms(talks: Sequence[Conversation]) -> dict[str, list[_Case]]:
    """Deals, one for each situation, and the last offers of sellers or buyers, one for each."""
    groups: dict[str, dict[str, _Case]] = defaultdict(dict)
    for talk in talks:
        where = f" in {talk.domain}" if talk.domain else ""
        if terms := talk.episode.deal:
            stated = [n for n, event in talk.turns.items() if event.move.outcome == terms]
            case = _Case(talk, (stated or [len(talk.episode.events) - 1])[-1], terms)
            groups[f"deals{where}"].setdefault(f"{talk.source} {talk.situation}", case)
        for seat, speaker in enumerate(talk.speakers if not talk.domain else ()):
            if offers := talk.offers(seat):
                side = "buyers" if pays(talk, seat) else "sellers"
                case = _Case(talk, *offers.popitem())
                groups[f"last offers by different {side}"].setdefault(speaker, case)
    return {what: list(cases.values()) for what, cases in groups.items() if len(cases) >= FEWEST}


def uniform_terms(groups: dict[str, list[_Case]]) -> Iterator[Uniformity]:
    """Where the commonest terms are surely over half of the cases."""
    for what, cases in groups.items():
        alike = _most_alike(cases)
        if proportion(len(alike), len(cases)).low > 0.5:
            quotes = tuple(case.talk.quote(case.event) for case in alike[:_QUOTED])
            yield Uniformity(what, dict(alike[0].terms), len(alike), len(cases), quotes)


def _most_alike(cases: list[_Case]) -> list[_Case]:
    priced = [(amount, case) for case in cases if (amount := lone_amount(case.terms)) is not None]
    if len(priced) == len(cases):  # a cluster of over half the amounts holds their median
        middle = sorted(amount for amount, _ in priced)[len(priced) // 2]
        return [case for amount, case in priced if abs(amount - middle) <= _NEAR * abs(middle)]
    [(commonest, _)] = Counter(frozenset(case.terms.items()) for case in cases).most_common(1)
    return [case for case in cases if frozenset(case.terms.items()) == commonest]
