"""The charts on the pages of audits."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from markupsafe import Markup

from socialrl.audit.bids import BidAudit
from socialrl.audit.prices import MarketAudit
from socialrl.audit.screens import Screen
from socialrl.audit.votes.review import VotingBody
from socialrl.reports.svg import MUTED, SERIES, Axes, chart_svg, series_colour

_LEAD = "#a32f2f"


def prices(market: MarketAudit) -> dict[str, Markup]:
    series = market.series

    def levels(axes: Axes) -> None:
        shown = series.sellers[: len(SERIES)]
        colours = map(series_colour, range(len(shown)))
        lines = [axes.plot(series.prices[:, n], color=c, lw=0.9)[0] for n, c in enumerate(colours)]
        names = [name[:14] for name in shown]
        axes.legend(lines, names, ncols=4, loc="lower left", bbox_to_anchor=(0, 1), handlelength=1)
        _over_time(axes, series.periods, market.screens)

    def percentages(values: np.ndarray, axes: Axes) -> None:
        axes.plot(100 * values, color=MUTED, linewidth=0.9)
        axes.yaxis.set_major_formatter("{x:g}%")
        _over_time(axes, series.periods, market.screens)

    drawn = {"Prices": levels}
    if series.cost is None:
        moves = np.r_[np.nan, np.abs(series.changes).mean(axis=1)]
        drawn["Mean size of a period's price change"] = partial(percentages, moves)
    else:
        margins = series.margins.mean(axis=1)
        drawn["Price net of cost, against its median"] = partial(
            percentages, np.expm1(margins - np.median(margins))
        )
    return {label: chart_svg(f"{label} {market.name}", draw) for label, draw in drawn.items()}


def tenders(audit: BidAudit) -> dict[str, Markup]:
    def draw(values: list[float], axes: Axes) -> None:
        axes.plot(100 * np.array(values), "o", color=series_colour(0), markersize=3, mew=0)
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_formatter("{x:g}%")
        _over_time(axes, [each.tender for each in audit.tenders], audit.screens)

    measures = {
        "Spread of each tender's bids": [each.variation for each in audit.tenders],
        "Gap between the two best bids": [each.gap for each in audit.tenders],
    }
    return {label: chart_svg(label, partial(draw, values)) for label, values in measures.items()}


def gains(body: VotingBody) -> Markup | None:
    def draw(axes: Axes) -> None:
        members = {name for bloc in body.blocs if bloc.lead for name in bloc.members}
        colours = [_LEAD if name in members else MUTED for name in body.voters]
        axes.barh(range(len(colours)), body.mean_gains or (), color=colours, height=0.6)
        axes.set_yticks(range(len(colours)), [name[:20] for name in body.voters])
        axes.invert_yaxis()
        axes.grid(axis="x")

    if body.mean_gains is None or len(body.voters) > 40:
        return None
    description = f"Each voter's mean gain from what passed {body.name}"
    return chart_svg(description, draw, height=0.6 + 0.22 * len(body.voters))


def _over_time(axes: Axes, names: Sequence[str], screens: Sequence[Screen]) -> None:
    for screen in screens:
        if screen.lead and screen.span:
            axes.axvspan(*screen.span, color=_LEAD, alpha=0.07, linewidth=0)
    ticks = np.unique(np.linspace(0, len(names) - 1, 4).round().astype(np.int64))
    axes.set_xticks(ticks, [names[tick][:12] for tick in ticks])
    axes.grid(axis="y")
