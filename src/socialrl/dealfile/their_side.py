"""Rewrite the other side of a deal that has been read."""

from collections.abc import Mapping
from dataclasses import replace

from socialrl.deal import Space, Value
from socialrl.dealfile.expressions import Constant, Expression, Setting, substitute
from socialrl.dealfile.model import Deal
from socialrl.dealfile.utilities import TheirGains


def their_side(deal: Deal) -> TheirGains:
    if not isinstance(deal.their_gains, TheirGains):
        raise TypeError("only a deal that was read from a deal file can have rivals or bidders")
    return deal.their_gains


def with_their_side(deal: Deal, theirs: TheirGains) -> Deal:
    guesses = tuple(unknown.guess for unknown in theirs.unknowns)
    return replace(deal, their_gains=theirs, guesses=guesses)


def worth_at(
    worth: Expression, terms: Mapping[str, Value | Expression], space: Space
) -> Expression:
    """Return the worth of one package, whose terms may themselves be guesses."""
    package = [
        term if isinstance(term := terms[issue.name], Expression) else Constant(issue.encode(term))
        for issue in space.issues
    ]
    return substitute(worth, lambda at: package[at.column] if isinstance(at, Setting) else at)
