"""A group's `talks` section: the proposals so far, and who voted which way."""

import math
from collections.abc import Sequence

from socialrl.deal import AGAINST, FOR, Budget, Outcome, Space, Voting
from socialrl.dealfile.fields import choice, fields, items, one_or_more
from socialrl.dealfile.groups.model import Motion
from socialrl.dealfile.talks import read_terms
from socialrl.files import Document
from socialrl.games import Talk, Transcript

MOST_MOTIONS = 100


def read_motions(
    section: Document, names: Sequence[str], space: Space, budget: Budget | None, voting: Voting
) -> tuple[Motion, ...]:
    example = f"{names[1]}: {{{space.names[0]}: ...}}"
    motions: list[Motion] = []
    earlier = Transcript()
    for turn in items(section, example):
        if len(motions) == MOST_MOTIONS:
            raise turn.error(f"is past the limit of {MOST_MOTIONS} proposals; keep the latest")
        given = fields(turn, (*names, "for", "against"), example)
        proposers = [name for name in names if name in given]
        if len(proposers) != 1:
            raise turn.error(f"should be one party's proposal, such as `- {example}`")
        seat = names.index(proposers[0])
        terms = read_terms(given[proposers[0]], seat, earlier, space)
        if terms is None:
            raise turn.error("has no proposal; in a group, leave silences out")
        if budget:
            _check_total(given[proposers[0]], terms, space, budget)
        ayes, noes = _seats(given.get("for"), names) | {seat}, _seats(given.get("against"), names)
        if both := ayes & noes:
            raise turn.error(f"has {names[min(both)]} both for and against; a proposer is for")
        if voting.carries([FOR if each in ayes else AGAINST for each in range(len(names))]):
            raise turn.error("has the votes to pass already, which leaves nothing to plan")
        motions.append(Motion(seat, terms, ayes, noes))
        earlier.add(Talk(seat, terms))
    return tuple(motions)


def _seats(document: Document | None, names: Sequence[str]) -> frozenset[int]:
    if document is None or document.data is None:
        return frozenset()
    return frozenset(names.index(choice(part, names)) for part in one_or_more(document))


def _check_total(document: Document, terms: Outcome, space: Space, budget: Budget) -> None:
    spent = math.fsum(space.encode(terms)[list(budget.columns)])
    if not math.isclose(spent, budget.total, rel_tol=1e-12):
        raise document.error(
            f"its shares add up to {spent:,.15g}, not to the total of {budget.total:,.15g}; "
            "shares that are left out stay as in the proposal before"
        )
