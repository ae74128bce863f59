"""Asks about a likely typo before a form saves it. A figure that is ticked as right is kept."""

from collections.abc import Mapping, Sequence

from socialrl.dealfile import Deal
from socialrl.dealfile.queries import queries
from socialrl.files import InputError
from socialrl.web.deals.drafts import Draft
from socialrl.web.deals.forms import WHOLE_FORM, Doubt, FormError
from socialrl.web.deals.inputs import written

_ASK = "Nothing was saved yet. Correct what is mistyped, or tick what is right, and save again."


def query(
    draft: Draft, typed: Mapping[str, str], before: Deal | None = None, own: Sequence[Doubt] = ()
) -> None:
    """`own` are the form's doubts. Those that `before` already raised are not asked again."""
    old = {each.figure for each in queries(before)} if before else set()
    try:
        deal = draft.deal()
    except InputError as error:
        if own:  # a figure so far off that no deal can hold it
            raise FormError({each.field: each.question for each in own}) from error
        raise
    doubts = {each.figure: each for each in own}
    for each in queries(deal):
        if each.figure not in old:
            doubts.setdefault(written(each.figure), Doubt(written(each.figure), each.question))
    ticked = typed.get("right", "").split("\n")
    if open_doubts := [doubt for figure, doubt in doubts.items() if figure not in ticked]:
        causes = {doubt.field: "is this right? See above" for doubt in open_doubts}
        raise FormError(causes | {WHOLE_FORM: _ASK}, doubts=list(doubts.values()))
    if doubts:
        draft.put(("confirmed",), [*deal.confirmed, *doubts])
