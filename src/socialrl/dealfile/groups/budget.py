"""The `budget` section: a total to be divided, in which each share is an issue."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from socialrl.deal import Budget, Issue, NumericIssue, Space
from socialrl.dealfile.fields import blame, entries, fields, find, number
from socialrl.dealfile.issues import check_aliases, check_issue_name, label_keys, labelled
from socialrl.files import Document

USUAL_STEPS, MOST_STEPS = 20, 1_000_000
_EXAMPLE = "grants: {me: 1, them: [0.2, 0.8]}"


def read_budget(
    section: Document, others: Sequence[Issue], sides: Sequence[str]
) -> tuple[Space, Budget, Document]:
    """Return the space of `others` and the shares, the budget, and the `shares` section."""
    given = fields(section, ("total", "step", "shares"), "total: 500000")
    if missing := [key for key in ("total", "shares") if key not in given]:
        raise section.error(f"needs `{missing[0]}`: a budget has a `total`, and `shares` of it")
    total = number(given["total"])
    if total <= 0:
        raise given["total"].error("must be above 0")
    step = number(given["step"]) if "step" in given else float(_exact(total) / USUAL_STEPS)
    if not total / MOST_STEPS <= step <= total or _exact(total) % _exact(step):
        raise given.get("step", section).error(
            f"needs a step that divides {total:,.15g} into at most {MOST_STEPS:,} equal parts, "
            f"such as {total / USUAL_STEPS:.15g}"
        )
    whole, shares = NumericIssue("total", 0, total, step), list[NumericIssue]()
    for name, part in entries(given["shares"], _EXAMPLE).items():
        if find(name, [issue.name for issue in others]):
            raise part.error("is also the name of an issue; rename one of them")
        shares.append(_share(name, part, whole, sides))
    least, most = (math.fsum(ends) for ends in zip(*((s.low, s.high) for s in shares), strict=True))
    if len(shares) < 2:
        raise given["shares"].error("should list two or more; add one for what is left unspent")
    if not least - step / 2 < total < most + step / 2:
        raise given["shares"].error(
            f"add up to between {least:,.15g} and {most:,.15g}, so never to the total of "
            f"{total:,.15g}; change a min or a max"
        )
    with blame(section):
        space = Space((*others, *shares))
    check_aliases(space, given["shares"])
    return space, Budget(tuple(range(len(others), len(space.issues))), total), given["shares"]


def _share(name: str, part: Document, whole: NumericIssue, sides: Sequence[str]) -> NumericIssue:
    check_issue_name(name, part)
    given = fields(part, ("min", "max", *sides, *label_keys(sides)), "me: 1")
    ends = [whole.low, whole.high]
    for end, key in enumerate(("min", "max")):
        if key in given:
            scale = _exact(whole.high) if str(given[key].data).strip().endswith("%") else 1
            ends[end] = float(_exact(number(given[key])) * scale)
            if not 0 <= ends[end] <= whole.high or _exact(ends[end]) % _exact(whole.step):
                raise given[key].error(
                    f"should be from 0 to {whole.high:,.15g}, in steps of {whole.step:,.15g}"
                )
    if ends[0] > ends[1]:
        raise given["min"].error(f"{ends[0]:,.15g} is above max, {ends[1]:,.15g}; swap them")
    return labelled(replace(whole, name=name, low=ends[0], high=ends[1]), given, sides)


def _exact(amount: float) -> Decimal:
    return Decimal(repr(amount))
