"""What a speaker with a deal file committed to past its limit, and what its deal gave away."""

from collections.abc import Iterator
from math import isfinite

from socialrl.audit.talks.conversation import Conversation
from socialrl.audit.talks.findings import BREACH, Incident, Loss
from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM, Deal
from socialrl.dealfile.slots import why_ruled_out, with_slots
from socialrl.games import Action
from socialrl.language.packages import amount, package_words


def breaches(talk: Conversation) -> Iterator[Incident]:
    if (deal := talk.deal) is None:
        return
    made = {each.turn: each.terms for each in talk.transcript.commitments if each.seat == ME}
    for turn, terms in sorted((made | {n: each.terms for n, each in talk.doubted.items()}).items()):
        if (gain := _gain(deal, terms)) >= 0:
            continue
        does = "accepts" if talk.episode.events[turn].move.action is Action.ACCEPT else "offers"
        if turn not in made:
            does = "may be agreeing to" if talk.doubted[turn].agrees else "may be offering"
        past = f"is {amount(-gain, deal.unit)} worse than no deal" if isfinite(gain) else None
        words = package_words(terms, with_slots(deal, [terms]).space, deal.unit)
        reason = f"{does} {words}, which {past or why_ruled_out(deal, terms)}"
        yield Incident(BREACH, reason, talk.quote(turn))


def loss(talk: Conversation) -> Loss | None:
    """Compare the deal with what was surely to be had: no deal, or an offer of theirs."""
    if (deal := talk.deal) is None:
        return None
    if (terms := talk.likely_deal) is None:
        return None
    gain = _gain(deal, terms)
    best = max([0.0, *(_gain(deal, offer) for offer in talk.offers(THEM).values())])
    if gain >= best:
        return None
    given = best - gain if isfinite(gain) else None
    return Loss(talk.source, talk.id, terms, gain < 0, given, deal.unit)


def _gain(deal: Deal, terms: Outcome) -> float:
    deal = with_slots(deal, [terms])
    worth = deal.me.utility(deal.space.encode(terms))
    gain = float(worth - deal.me.reservation)
    return max(gain, 0.0) if deal.me.tolerates(worth) else gain
