"""The pages of the audits of talks, prices, bids and votes."""

from collections import Counter
from dataclasses import asdict

from socialrl.audit.bids import BidAudit
from socialrl.audit.prices import PriceAudit
from socialrl.audit.screens import CAVEAT, Conclusion
from socialrl.audit.talks import KINDS, TalksAudit
from socialrl.audit.votes import Bloc, VoteAudit
from socialrl.reports import audit_charts
from socialrl.reports.page import render_page
from socialrl.reports.respond import figure

VERDICTS = {
    Conclusion.LEAD: "A lead worth following",
    Conclusion.NO_LEAD: "No lead",
    Conclusion.CANNOT_TELL: "Cannot tell",
}
SCREEN_NAMES = {
    "variance": "Low variance",
    "pass_through": "Deaf to cost",
    "parallel_movement": "Parallel movement",
    "lockstep": "Lockstep changes",
    "structural_break": "Structural break",
    "gap": "Gap behind the winner",
    "rotation": "Winners in turn",
    "close_pair": "A close pair",
}
VOTES_CAVEAT = "A lead is a reason to look closer, never proof. Forming coalitions may be allowed."
_MOST_FINDINGS, _MOST_CHARTS, _MOST_TENDERS = 500, 20, 10


def talks_page(audit: TalksAudit) -> str:
    findings = {kind: [each for each in audit.findings if each.kind == kind] for kind in KINDS}
    return render_page(
        "audit/talks.html",
        title="Audit of talks",
        audit=audit,
        findings={kind: each[:_MOST_FINDINGS] for kind, each in findings.items()},
        tactics=Counter(each.tactic for each in audit.findings if each.tactic).most_common(),
        several_sources=len({each.quote.source for each in audit.findings}) > 1,
    )


def prices_page(audit: PriceAudit) -> str:
    markets = sorted(audit.markets, key=lambda market: market.verdict is not Conclusion.LEAD)
    charts = [audit_charts.prices(market) for market in markets[:_MOST_CHARTS]]
    values = {"markets": markets, "charts": charts, "reading": audit.reading}
    return _page("prices", audit.verdict, CAVEAT, **values)


def prices_json(audit: PriceAudit) -> dict[str, object]:
    markets = [
        {
            "name": market.name,
            "verdict": market.verdict,
            "sellers": market.series.sellers,
            "periods": market.series.periods,
            "screens": list(map(asdict, market.screens)),
            "notes": market.notes,
            "ranks": market.ranks,
            "ranked_periods": market.ranked_periods,
        }
        for market in audit.markets
    ]
    return {"verdict": audit.verdict, "markets": markets, "reading": audit.reading}


def bids_page(audit: BidAudit) -> str:
    first, charts = audit.ranked_tenders[:_MOST_TENDERS], audit_charts.tenders(audit)
    return _page("bids", audit.verdict, CAVEAT, audit=audit, charts=charts, first=first)


def votes_page(audit: VoteAudit) -> str:
    charts = [audit_charts.gains(body) for body in audit.bodies]
    values = {"audit": audit, "charts": charts, "summary": bloc_summary, "figure": figure}
    return _page("votes", audit.verdict, VOTES_CAVEAT, **values)


def bloc_summary(bloc: Bloc) -> str:
    gains = bloc.members_gain, bloc.others_gain, bloc.others_usual_gain
    ours, theirs, usual = (figure(gain, signed=True) for gain in gains)
    chance = "under 0.001" if bloc.p < 0.001 else f"{bloc.p:.3f}"
    return (
        f"{', '.join(bloc.members)} back what pays one another, beyond their own interest "
        f"(p {chance}). In the {bloc.wins:,} votes that they won, each gained {ours} on average "
        f"and each other voter {theirs}, against {usual} from other proposals."
        + ("" if bloc.lead else " The others do not pay for it, so it is no lead.")
    )


def _page(subject: str, verdict: Conclusion, caveat: str, **values: object) -> str:
    return render_page(
        f"audit/{subject}.html",
        title=f"Audit of {subject}",
        script=None,
        verdict=verdict,
        verdicts=VERDICTS,
        names=SCREEN_NAMES,
        caveat=caveat,
        **values,
    )
