"""Advice on my next move, with the reason for it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from socialrl.deal import Outcome
from socialrl.dealfile import ME, Deal, PastOffer, Talk
from socialrl.dealfile.messages import understood
from socialrl.dealfile.queries import likely_typo
from socialrl.dealfile.slots import why_ruled_out
from socialrl.dealfile.timing import overdue
from socialrl.files import InputError
from socialrl.language.packages import amount, roughly
from socialrl.planner.bidding import as_sealed_bid
from socialrl.planner.decisions import Cause, Decision
from socialrl.planner.ending import ending_of
from socialrl.planner.outlook import Outlook, as_if_within_limit
from socialrl.planner.packages import Packages
from socialrl.planner.position import Position
from socialrl.planner.results import Advice
from socialrl.planner.script import script_for
from socialrl.planner.situation import Situation

_CAUSES: dict[Cause, str] = {
    "no zone": "nothing that they could accept is within your limit",
    "stalled": "they have stopped moving",
    "ignored": "they have stopped answering",
    "out of time": "time is up",
    "not worth it": "pressing on would not pay",
}


def advise(deal: Deal, *, history: Sequence[PastOffer] = (), seed: int = 0) -> Advice:
    """Advise on the next move alone. It is the same move as a plan's, found sooner."""
    deal = checked(deal)
    return closing(deal) or advice_from(deal, decide(deal, history, seed))


def expected_gain_of(deal: Deal, terms: Outcome, *, seed: int = 0) -> float:
    """Estimate my gain from offering these terms now, and playing well afterwards."""
    now = decide(deal, (), seed).position
    offered = Outlook(as_if_within_limit(Decision(now.after(Talk(ME, terms)), deal.need)))
    risk = deal.breakdown if now.theirs and now.my_turn else 0
    return (1 - risk) * offered.gain - deal.cost_per_round


def checked(deal: Deal) -> Deal:
    """Read any turns that are only words, and stop at what the user must settle first."""
    deal = understood(deal)
    if not ending_of(deal) and (question := likely_typo(deal) or overdue(deal)):
        raise InputError(question)
    return deal


def closing(deal: Deal) -> Advice | None:
    ending = ending_of(deal)
    return Advice("closed", None, ending.summary, ending=ending) if ending else None


def decide(deal: Deal, history: Sequence[PastOffer], seed: int) -> Outlook:
    deal = as_sealed_bid(deal) or deal
    position = Position(Situation(deal, history, seed), deal.talks)
    return Outlook(Decision(position, deal.need))


def advice_from(deal: Deal, outlook: Outlook) -> Advice:
    advice = _advice(outlook)
    terms = advice.package.terms if advice.package else None
    return replace(advice, script=script_for(deal, advice.action, terms))


def _advice(outlook: Outlook) -> Advice:
    decision, position = outlook.decision, outlook.position
    if not position.my_turn and position.mine.gains.min(initial=0) < 0:
        mine = _against_no_deal(position.mine)
        return Advice(
            "withdraw", None, f"Your own offer {mine}. Take it back before they accept it."
        )
    theirs = f"Their offer {_against_no_deal(position.theirs)}" if position.theirs else ""
    if decision.cause:
        cause = _CAUSES[decision.cause]
        reason = f"{theirs}, and {cause}." if position.theirs else f"{cause.capitalize()}."
        if decision.move == "accept":
            return Advice("accept", position.package(position.theirs.terms(0)), reason)
        return Advice("walk away", None, reason)
    if not position.my_turn and position.mine:
        reason = "Your offer stands. To better it before they answer is to bid against yourself."
        if position.progress.silences:
            reason += " Ask them for an answer by a set time."
        return Advice("wait", position.package(position.mine.terms(0)), reason)
    gain = amount(roughly(outlook.gain), position.deal.unit)
    expect = f"you can expect to gain about {gain} over no deal, on average"
    if position.my_turn:
        offer = position.package(decision.offer)
        if position.theirs:
            return Advice(
                "counter", offer, f"{theirs}. {_go_on(position, offer.terms)}, and {expect}."
            )
        start = "Start here" if position.offers_left > 1 else "Make this your one offer"
        return Advice("open", offer, f"{start}, and {expect}.")
    if answer := next(outlook.offers(), None):
        offer = answer.position.package(answer.decision.offer)
        reason = f"They go first. Answer a typical opening with this, and {expect}."
        return Advice("open", offer, reason)
    return Advice(
        "wait", None, f"They go first. Take their offer if it beats no deal, and {expect}."
    )


def _go_on(position: Position, terms: Outcome) -> str:
    return "Give nothing more for now" if terms == position.transcript.position(ME) else "Go on"


def _against_no_deal(offer: Packages) -> str:
    deal, gain = offer.deal, offer.gains[0]
    if not np.isfinite(gain):
        return why_ruled_out(deal, offer.terms(0))
    return f"is {amount(abs(gain), deal.unit)} {'better' if gain >= 0 else 'worse'} than no deal"
