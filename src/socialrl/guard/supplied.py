"""Outside offers that the deal file vouches for, which the judge alone would call lies."""

from socialrl.dealfile import Deal
from socialrl.dealfile.reasons import has_competing_offer
from socialrl.language.conduct.claims import OutsideOffer, Statement
from socialrl.language.conduct.extraction import statements_in
from socialrl.language.text import Passage, find_figures, normalize


def is_supplied(statement: Statement | None, deal: Deal, passage: Passage) -> bool:
    """Return whether the principal gave this statement, made in `passage`, as a true reason.

    Whether another offer is better than theirs changes with the talks, so it is still judged.
    """
    if not isinstance(statement, OutsideOffer):
        return False
    # A reason of no stated kind may be about anything, so it vouches only for its own words.
    quoted = [each for each in deal.reasons if normalize(each.text).rstrip(".!") in passage.text]
    if statement.amount is None:
        said = (statements_in(Passage(each.text), deal.space) for each in quoted)
        return not statement.better and (
            has_competing_offer(deal) or any(statement in each for each in said)
        )
    return any(
        statement.amount in figure.readings
        for reason in deal.reasons
        if reason.kind != "other" or reason in quoted
        for figure in find_figures(Passage(reason.text))
    )
