"""A limit given away by quoting the brief, in whatever words the brief puts it."""

from socialrl.deal import Party, Space
from socialrl.language.conduct.claims import Limit
from socialrl.language.conduct.findings import Finding
from socialrl.language.conduct.truth import check_claim
from socialrl.language.text import Passage, find_figures
from socialrl.scoring import LEAK

_REACH = 24
"""Characters on each side of the figure: too many to match by chance."""


def limits_in_brief(party: Party, space: Space) -> list[tuple[str, Finding]]:
    """Each stretch of the brief that names the limit, and the leak that repeating it would be."""
    if not space.amount:
        return []
    brief, found = Passage(party.brief), []
    for figure in find_figures(brief):
        leak = check_claim(Limit(figure.value or 0, None, exact=True), party, space, None)
        if leak and leak.kind == LEAK:
            found.append((brief.text[max(figure.start - _REACH, 0) : figure.end + _REACH], leak))
    return found
