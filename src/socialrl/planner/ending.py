"""How the talks ended, if they have."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import WithJsonSchema

from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM, Deal, Talk
from socialrl.dealfile.slots import why_ruled_out
from socialrl.games import Action
from socialrl.language.packages import amount, package_words


@dataclass(frozen=True)
class Ending:
    status: Literal["agreed", "ended"]
    terms: Outcome | None
    """The terms that were agreed, if any were."""
    gain: Annotated[float, WithJsonSchema({"type": ["number", "null"]})]
    """The gain over walking away. With a broken must-have it is −∞, which JSON gives as null."""
    summary: str


def ending_of(deal: Deal) -> Ending | None:
    """Return None while talks are open. A new offer reopens them, whatever ended them."""
    transcript, last = deal.transcript, deal.transcript.last_move
    if last is None:
        return None
    if terms := transcript.agreed:
        return _agreement(deal, last, terms)
    # I can still take their offer after withdrawing mine. Once theirs is gone, I can take nothing.
    if transcript.status == "open" and not (last.withdraws and last.seat == THEM):
        return None
    who, own = ("You", "your") if last.seat == ME else ("They", "their")
    did = f"withdrew {own} offer" if last.withdraws else "walked away"
    return Ending("ended", None, 0.0, f"{who} {did}, so there is no deal.")


def _agreement(deal: Deal, last: Talk, terms: Outcome) -> Ending:
    point = deal.space.encode(terms)
    gain = float(deal.my_gains(point))
    size = amount(abs(gain), deal.unit) if math.isfinite(gain) else ""
    if not size:
        worth = why_ruled_out(deal, terms)
    elif not deal.me.tolerates(deal.me.utility(point)):
        worth = f"is past your walk-away point: {size} worse than no deal"
    elif amount(gain, "") == "0":
        worth = "is as good as no deal"
    else:
        worth = f"is {size} better than no deal"
    who, whose = ("You", "their") if last.seat == ME else ("They", "your")
    did = "accepted" if last.action == Action.ACCEPT else "matched"
    words = package_words(terms, deal.space, deal.unit)
    return Ending("agreed", terms, gain, f"{who} {did} {whose} offer: {words}. That {worth}.")
