"""The `rivals` section: other counterparts who could meet my need."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from socialrl.deal import NumericIssue, Outcome, Space
from socialrl.dealfile.bidders import Bidders, with_bidders
from socialrl.dealfile.expectation import expected
from socialrl.dealfile.expressions import apply, evaluate
from socialrl.dealfile.fields import entries, fields, find, simplified
from socialrl.dealfile.limits import read_no_deal
from socialrl.dealfile.model import THEM, Deal
from socialrl.dealfile.quantities import Quantities
from socialrl.dealfile.talks import read_talks, read_terms
from socialrl.dealfile.their_side import their_side, with_their_side, worth_at
from socialrl.dealfile.utilities import TheirGains
from socialrl.files import Document
from socialrl.games import Talk, Transcript

__all__ = ["Bidders", "Rival", "best_quote", "counterparts", "facing", "with_rivals"]

MOST_RIVALS = 8
_KEYS = ("quote", "extra", "walk_away", "talks")


@dataclass(frozen=True)
class Rival:
    name: str
    talks: tuple[Talk, ...]
    """My talks with this rival, from its first quote on."""
    extra: float
    """What it is worth to me to deal with this rival, beyond the terms."""
    their_gains: TheirGains
    is_guessed: bool
    """If false, the file has no guess at its walk-away point, and one is assumed."""
    otherwise: float
    """What no deal with anyone is worth to me: my own walk-away point, before any quote."""

    @cached_property
    def transcript(self) -> Transcript:
        return Transcript(self.talks)

    @property
    def terms(self) -> Outcome:
        """Its latest quote. It is empty where none stands, as after either side walks away."""
        transcript = self.transcript
        return (transcript.status != "ended" and transcript.position(THEM)) or {}

    def worth(self, deal: Deal) -> float:
        """Return what its quote is worth to me, which is −∞ if I cannot take it."""
        if not self.terms:
            return -np.inf
        return float(deal.me.utility(deal.space.encode(self.terms))) + self.extra


def with_rivals(deal: Deal, given: dict[str, Document], quantities: Quantities) -> Deal:
    """Read `rivals` and `bidders`, which raise my alternative and theirs."""
    for key in ("rivals", "bidders"):
        if key in given and deal.meeting:
            raise given[key].error("does not apply to a meeting; leave it out")
    if "rivals" in given:
        deal = _against(deal, _read_rivals(given["rivals"], deal, quantities), deal.me.reservation)
    return with_bidders(deal, given["bidders"]) if "bidders" in given else deal


def counterparts(deal: Deal) -> tuple[Rival, ...]:
    """Return everyone in a deal with rivals, with the main counterpart first."""
    name = deal.counterpart or "Your counterpart"
    main = Rival(name, deal.talks, 0.0, their_side(deal), True, deal.rivals[0].otherwise)
    return (main, *deal.rivals)


def best_quote(deal: Deal, among: Sequence[Rival]) -> Rival | None:
    """Return whose quote is worth most to me, unless none is as good as my own alternative."""
    best = max(among, key=lambda rival: rival.worth(deal), default=None)
    return best if best and best.worth(deal) >= best.otherwise else None


def facing(deal: Deal, rival: Rival) -> Deal:
    """Return my talks with one rival, in which the best of the others is my alternative."""
    others = [each for each in counterparts(deal) if each is not rival]
    # Worths are counted from this rival's extra, so that my own utility serves unchanged.
    rebased = [
        replace(each, extra=each.extra - rival.extra, otherwise=each.otherwise - rival.extra)
        for each in others
    ]
    own = replace(
        with_their_side(deal, rival.their_gains),
        counterpart=rival.name,
        talks=rival.talks,
        opener=THEM,
        list_price=None,
        bidders=None,
    )
    return _against(own, rebased, rival.otherwise - rival.extra)


def _against(deal: Deal, rivals: Sequence[Rival], otherwise: float) -> Deal:
    best = best_quote(deal, rivals)
    quoted = (n for rival in rivals if rival.terms for n in _amounts(rival.terms, deal.space))
    return replace(
        deal,
        me=replace(deal.me, reservation=best.worth(deal) if best else otherwise),
        rivals=tuple(rivals),
        walk_away_amounts=(*deal.walk_away_amounts, *quoted),
        # My own alternative no longer matters, so neither does its expiry.
        expires_in=None if best else deal.expires_in,
    )


def _amounts(terms: Outcome, space: Space) -> list[float]:
    """Return a quote's numbers, with each date as its day number."""
    return [i.encode(terms[i.name]) for i in space.issues if isinstance(i, NumericIssue)]


def _read_rivals(section: Document, deal: Deal, quantities: Quantities) -> list[Rival]:
    named = entries(section, f"Birch: {{quote: {_example(deal.space)}}}")
    if len(named) > MOST_RIVALS:
        raise section.error(
            f"has {len(named):,} names, and the limit is {MOST_RIVALS}; keep the best quotes"
        )
    taken = {simplified(deal.counterpart), ""}
    for name, document in named.items():
        if find(name, _KEYS):
            raise document.error(
                f"should stand under a rival's name, as in `Birch: {{{name}: ...}}`"
            )
        if simplified(name) in taken:
            raise document.error(
                "needs a name of its own. List each rival once, and put the offers of the "
                "`counterpart` under `talks`"
            )
        taken.add(simplified(name))
    return [_read_rival(name.strip(), part, deal, quantities) for name, part in named.items()]


def _read_rival(name: str, document: Document, deal: Deal, quantities: Quantities) -> Rival:
    space, example = deal.space, f"quote: {_example(deal.space)}"
    is_bare = isinstance(document.data, str) and len(space.issues) == 1
    given = {"quote": document} if is_bare else fields(document, _KEYS, example)
    if "quote" not in given:
        raise document.error(f"needs the terms that this rival offers, as `{example}`")
    quote = _read_quote(given["quote"], space)
    talks: tuple[Talk, ...] = (Talk(THEM, quote),)
    if "talks" in given and given["talks"].data is not None:
        talks += read_talks(given["talks"], space, talks)
    guess = given.get("walk_away")
    return Rival(
        name,
        talks,
        _read_extra(given["extra"], quantities) if "extra" in given else 0.0,
        _as_guessed(guess, quote, deal, quantities) if guess else _with_same_room(quote, deal),
        is_guessed=guess is not None,
        otherwise=deal.me.reservation,
    )


def _example(space: Space) -> str:
    return "..." if len(space.issues) == 1 else f"{{{space.names[0]}: ...}}"


def _read_quote(document: Document, space: Space) -> Outcome:
    if isinstance(document.data, list):
        raise document.error("should be one quote, not a range; later ones go under its `talks`")
    if (terms := read_terms(document, THEM, Transcript(), space)) is None:
        raise document.error("should be terms; leave out a rival until it has quoted")
    return terms


def _read_extra(document: Document, quantities: Quantities) -> float:
    if str(document.data).strip().endswith("%"):
        raise document.error("should be an amount; for a share, multiply it out: `-2% * 50000`")
    extra = quantities.read(document, "the extra worth of a rival")
    if extra.columns:
        raise document.error("cannot depend on an issue; use a number, negative for a cost")
    return float(evaluate(expected(extra), np.empty(0), {}))


def _as_guessed(guess: Document, quote: Outcome, deal: Deal, quantities: Quantities) -> TheirGains:
    """Terms that the guess leaves out are as in the quote."""
    if isinstance(guess.data, dict) and not any(find(key, ["worth"]) for key in guess.data):
        named = {find(key, deal.space.names) for key in guess.data}
        # Many decimals keep 1.234 from being read as thousands.
        typed = {n: v if isinstance(v, str) else f"{v:.12f}" for n, v in quote.items()}
        left_out = {name: value for name, value in typed.items() if name not in named}
        guess = replace(guess, data={**guess.data, **left_out})
    worth = their_side(deal).worth
    return TheirGains(worth, read_no_deal(guess, worth, "their", quantities))


def _with_same_room(quote: Outcome, deal: Deal) -> TheirGains:
    """Assume that a rival gains as much from its first quote as the main counterpart does."""
    theirs, offers = their_side(deal), deal.transcript.offers_by(THEM)
    if not offers:
        return theirs
    own, main = (worth_at(theirs.worth, terms, deal.space) for terms in (quote, offers[0].terms))
    return replace(theirs, no_deal=apply("+", theirs.no_deal, apply("-", own, main)))
