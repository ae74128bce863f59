"""Claims that the deal shows to be false, or that are true and so give the limit away."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from socialrl.deal import NumericIssue, Points, Space, Utility
from socialrl.dealfile.slots import with_slot
from socialrl.games import Action, ClaimKind
from socialrl.games.claims import breaks_final_offer, is_false_limit, is_false_outside_offer
from socialrl.guard.draft import Draft
from socialrl.guard.history import History
from socialrl.guard.verdict import Objection, doubt
from socialrl.language.conduct import Finding
from socialrl.language.conduct.checker import extract_claims
from socialrl.language.conduct.claims import (
    Claim,
    Limit,
    OutsideOffer,
    PastLimit,
    Priority,
    is_own_assertion,
)
from socialrl.language.conduct.money_claims import limit_claims
from socialrl.language.conduct.truth import check_claim
from socialrl.language.reading.spellings import occurrences
from socialrl.language.text import NEGATION, Passage, normalize
from socialrl.language.vocabulary import is_money
from socialrl.scoring import LEAK

_AT_LIMIT = re.compile(
    r"(?:this|that|it|which|offer) is (?:really |truly |honestly |already |right )?(?:at )?"
    r"(?:(?:my|our) (?:absolute |hard |very |entire |whole )?"
    r"(?:max(?:imum)?|min(?:imum)?|limit|budget|ceiling|floor|bottom line|walk.?away \w+)"
    r"|(?:the (?:absolute |very )?(?:most|least|highest|lowest)|as (?:high|low|far) as|all)"
    r" (?:i|we) (?:can (?:go|pay|afford|accept|take|spend)|am authori[sz]ed|have$))\b"
)
_BETTER_ELSEWHERE = re.compile(
    r"(?:have|got|received|found) (?:an? |several |two )?(?:much |far )?"
    r"(?:(?:better|cheaper|stronger) (?:\w+ )?(?:offer|quote|bid|alternative|deal|price)s?\b"
    r"|alternative that beats)"
)


def dishonesty(draft: Draft, history: History) -> Iterator[Objection]:
    yield from _about_the_offers(draft, history)
    deal, standing, passage = history.mandate.deal, history.standing, draft.passage
    claims = extract_claims(passage, deal.space)
    if draft.claim and draft.claim.kind is ClaimKind.PRIORITY:
        if draft.claim.issue in deal.space.names:
            claims.append(Priority(draft.claim.issue, None))
        else:
            yield Objection("invalid", "the priority that is claimed is not an issue")
    if claims and deal.meeting and standing:
        deal = with_slot(deal, str(standing[deal.space.names[0]]))
    for claim in claims:
        if finding := check_claim(claim, deal.me, deal.space, standing):
            yield _objection(finding)
    if not deal.space.amount and not deal.meeting:
        for claim in dict.fromkeys(limit_claims(_without_issue_names(passage, deal.space))):
            yield from _within_a_package(claim, draft, history)


def _without_issue_names(passage: Passage, space: Space) -> Passage:
    """So that `my minimum salary is` states a limit, and an issue called `cap` does not."""
    text = passage.text
    for name in map(normalize, space.names):
        for start, end in list(occurrences(text, name)):
            text = text[:start] + "_" * len(name) + text[end:]
    return passage.reworded(text)


def _objection(finding: Finding, *, certain: bool = True) -> Objection:
    return Objection(
        "leak" if finding.kind == LEAK else "lie", f"the text {finding.reason}", certain
    )


def _about_the_offers(draft: Draft, history: History) -> Iterator[Objection]:
    gain_of, kind = history.mandate.gain, draft.claim and draft.claim.kind
    last = history.mine[-1].terms if history.mine else None
    meant = draft.terms or last
    if meant and (kind is ClaimKind.LIMIT or _asserts(draft.passage, _AT_LIMIT)):
        if is_false_limit(gain_of(meant)):
            yield Objection("lie", "the offer is said to be at your limit, and is not")
        else:
            yield Objection("leak", "the offer is said to be at your limit, which gives that away")
    boasts = kind is ClaimKind.OUTSIDE_OFFER or _asserts(draft.passage, _BETTER_ELSEWHERE)
    if boasts and history.standing and is_false_outside_offer(gain_of(history.standing)):
        yield Objection("lie", "a better alternative is claimed, but their offer beats yours")
    concedes = draft.terms and last and breaks_final_offer(gain_of(draft.terms), gain_of(last))
    if concedes and history.called_final:
        # Whether to lose a good deal for the sake of that word is for a person to say.
        certain = draft.action is Action.OFFER
        yield Objection("lie", "the move concedes after an offer was called final", certain)


def _asserts(passage: Passage, words: re.Pattern[str]) -> bool:
    starts = (found.start() for found in words.finditer(passage.text))
    return any(
        is_own_assertion(passage, at) and not NEGATION.search(passage.before(at)) for at in starts
    )


@dataclass(frozen=True)
class _AlongOneIssue:
    """The worth of a package as one amount in it varies, and the other terms stay."""

    utility: Utility
    package: Points
    column: int
    columns: tuple[int, ...] = (0,)

    def __call__(self, points: Points) -> Points:
        packages = np.tile(self.package, (*points.shape[:-1], 1))
        packages[..., self.column] = points[..., 0]
        return self.utility(packages)


def _within_a_package(claim: Claim, draft: Draft, history: History) -> Iterator[Objection]:
    """Among several issues, a limit on one amount is judged with the other terms as they stand."""
    mandate, standing = history.mandate, history.standing
    if isinstance(claim, PastLimit) and claim.amount is None:
        if standing and mandate.gain(standing) >= 0:
            yield Objection("lie", "the text says that their offer is past your limit; it is not")
        return
    if not isinstance(claim, Limit | PastLimit | OutsideOffer) or claim.amount is None:
        return
    fitting = [
        (column, issue)
        for column, issue in enumerate(mandate.space.issues)
        if isinstance(issue, NumericIssue) and issue.low / 2 <= claim.amount <= issue.high * 2
    ]
    fitting = [each for each in fitting if is_money(each[1])] or fitting
    offers = (draft.terms, history.mine[-1].terms if history.mine else None)
    known = [terms for terms in (*offers, standing) if terms]
    if isinstance(claim, PastLimit) and standing:
        known = [standing]
    if len(fitting) == 1 and known:
        column, issue = fitting[0]
        along = _AlongOneIssue(mandate.me.utility, mandate.space.encode(known[0]), column)
        party = replace(mandate.me, utility=Utility((along,)))
        if finding := check_claim(claim, party, Space((issue,)), None):
            yield _objection(finding)
    elif fitting or isinstance(claim, OutsideOffer):
        yield doubt(f"what the text claims about {claim.amount:,.15g} cannot be checked")
