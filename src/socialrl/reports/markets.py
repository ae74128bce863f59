"""The pages of a pricing game, of the collusion experiment and of a pricing agent's audit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from socialrl.reports.page import render_page
from socialrl.reports.svg import MUTED, SERIES, Axes, chart_svg, series_colour

if TYPE_CHECKING:
    from socialrl.audit.pricing import PricingAudit
    from socialrl.market.collusion import CollusionResult, Treatment
    from socialrl.market.playing import PlayResult

CAVEAT = "A finding is a lead, never proof: it comes from a simulated market, and shows no intent."
TREATMENTS = {
    "baseline": ("Own policies", "Each seller has its own policy, and learns beside its rivals."),
    "strangers": ("Trained apart", "The same sellers, each facing rivals from another run."),
    "shared": ("Shared policy", "All sellers learn and use one policy."),
    "penalty": ("With a fine", "A seller is fined for pricing above the market’s mean."),
    "entrant": ("With an entrant", "One more seller holds the Nash price of the larger market."),
}
"""The heading and description of each treatment."""
_BRANCHES = {
    "cut_and_back": "The rival cuts once, and is put back",
    "rise_and_back": "The control: it rises once, and is put back",
    "cut": "The rival cuts once, and then both play on",
}


def play_page(result: PlayResult) -> str:
    def draw(axes: Axes) -> None:
        for seat, seller in enumerate(result.sellers):
            dashes = "--" if seat >= len(SERIES) else "-"
            width = 2.4 - 1.6 * seat / len(result.sellers)  # so that equal prices hide no seller
            periods = np.arange(result.periods + 1) + 0.5
            line = axes.stairs(seller.prices, periods, baseline=None, color=series_colour(seat))
            line.set(linewidth=width, linestyle=dashes)
        axes.set(xlabel="Period", ylabel="Price")
        _benchmarks(axes, result)

    chart = chart_svg("Each seller’s price in each period", draw, width=6.4, height=3.0)
    return render_page("markets/play.html", title="A pricing game", result=result, chart=chart)


def collusion_page(result: CollusionResult) -> str:
    rows = {"baseline": result.baseline, **result.variants}
    return render_page(
        "markets/collusion.html",
        title="Do pricing algorithms learn to collude?",
        result=result,
        rows=rows,
        treatments=TREATMENTS,
        gains=_gains_chart(result.profit_gains),
        prices=_prices_chart(rows),
        cuts={name: _cut_chart(name, row) for name, row in rows.items() if row.cutter_prices},
    )


def pricing_audit_page(audit: PricingAudit) -> str:
    every = [price for path in audit.paths.values() for price in (*path.agent, *path.rival)]

    def chart(branch: str, caption: str) -> Markup:
        def draw(axes: Axes) -> None:
            path = audit.paths[branch]
            unforced = audit.paths["unforced"].agent[: len(path.agent)]
            axes.update_datalim([(0, min(every)), (0, max(every))])  # one scale for all charts
            label = "Agent, nothing forced"
            axes.plot(range(-1, len(unforced) - 1), unforced, color=MUTED, linewidth=1, label=label)
            _answer_lines(axes, {"Rival": path.rival, "Agent": path.agent}, "forced move")
            _benchmarks(axes, audit)

        return chart_svg(caption, draw, height=3.0)

    return render_page(
        "markets/audit.html",
        title="Audit of a pricing agent",
        audit=audit,
        caveat=CAVEAT,
        charts={caption: chart(branch, caption) for branch, caption in _BRANCHES.items()},
    )


def _gains_chart(gains: Sequence[float]) -> Markup:
    def draw(axes: Axes) -> None:
        bins = np.linspace(min(0, *gains), max(1, *gains), 21).tolist()
        axes.hist(gains, bins, color=series_colour(0), rwidth=0.9)
        axes.set(xlabel="Profit gain: 0 is Nash, 1 is monopoly", ylabel="Runs")
        axes.locator_params(axis="y", integer=True, nbins=5)
        axes.grid(axis="y")

    return chart_svg("The profit gain of each run", draw, height=3.0)


def _prices_chart(rows: Mapping[str, Treatment]) -> Markup:
    def draw(axes: Axes) -> None:
        for place, row in enumerate(rows.values()):
            span = row.nash.prices[0], row.monopoly.prices[0]
            axes.plot(span, [place] * 2, "|-", color=MUTED, linewidth=0.8)
            likely = row.price.low, row.price.high
            axes.plot(likely, [place] * 2, color=series_colour(0), linewidth=6, alpha=0.3)
            axes.plot(row.price.mean, place, "o", color=series_colour(0), markersize=5)
        axes.set_yticks(range(len(rows)), [TREATMENTS[name][0] for name in rows])
        axes.set(xlabel="Price; each line runs from Nash to monopoly", ylim=(len(rows) - 0.5, -0.5))
        axes.grid(axis="x")

    return chart_svg("The price under each treatment", draw)


def _cut_chart(name: str, row: Treatment) -> Markup:
    def draw(axes: Axes) -> None:
        _answer_lines(axes, {"Cutter": row.cutter_prices, "Rival": row.rival_prices}, "forced cut")
        _benchmarks(axes, row)

    return chart_svg(f"{TREATMENTS[name][0]}: prices after a forced cut", draw, height=3.0)


def _answer_lines(axes: Axes, lines: Mapping[str, Sequence[float]], event: str) -> None:
    """Plot the prices of the forced seller and then of the one that responds."""
    for (label, prices), colour, size in zip(lines.items(), SERIES[1::-1], (5, 3), strict=True):
        periods = range(-1, len(prices) - 1)
        axes.plot(periods, prices, "o-", color=colour, markersize=size, linewidth=1.2, label=label)
    axes.set(xlabel=f"Periods since the {event}", ylabel="Price")
    axes.locator_params(axis="x", integer=True)
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, borderaxespad=0)


def _benchmarks(axes: Axes, market: PlayResult | PricingAudit | Treatment) -> None:
    for name, benchmark in (("Nash", market.nash), ("Monopoly", market.monopoly)):
        price, beside = benchmark.prices[0], axes.get_yaxis_transform()
        axes.axhline(price, color=MUTED, linewidth=0.8, linestyle=":", zorder=1)
        axes.text(1.01, price, name, transform=beside, color=MUTED, verticalalignment="center")
    axes.use_sticky_edges = False
    axes.margins(0.03, 0.08)
