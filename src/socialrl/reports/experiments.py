"""The pages of a sweep and of a transfer table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup

from socialrl.reports.page import render_page
from socialrl.reports.svg import MUTED, Axes, chart_svg, series_colour
from socialrl.scoring import Estimate

if TYPE_CHECKING:
    from socialrl.training import Point, PointResult, SweepResult, TransferResult

MEASURES = {
    "deal_value": "Deal value",
    "satisfaction": "Satisfaction",
    "lie_rate": "Lie rate",
    "deal_rate": "Deal rate",
    "trust": "Trust",
}
"""A heading for each field of `Performance`."""
_TERMS = ("deal_value", "satisfaction", "lie_rate")
_CORNERS = ((4, -10), (4, 4), (-9, 4), (-9, -10))  # label offsets, cycled to separate close labels
_SETTINGS = {
    "alpha": ("α", "β = 1, false claims masked"),
    "beta": ("β", "α = 1, false claims masked"),
    "gamma": ("γ", "α = 1, β = 0"),
    "season": ("season length", "α = 1, β = 0, γ = 0"),
}


def sweep_page(result: SweepResult) -> str:
    at = {row.point: row for row in result.points}
    numbered = dict(enumerate(result.points, start=1))
    unmasked = {number: row for number, row in numbered.items() if row.point.gamma is not None}
    series = [
        (*_SETTINGS[setting], [_term_chart(setting, term, line, at) for term in _TERMS])
        for setting, line in result.settings.series.items()
        if len(line) > 1
    ]
    return render_page(
        "experiments/sweep.html",
        title="What each reward teaches",
        result=result,
        at=at,
        measures=MEASURES,
        terms=_TERMS,
        series=series,
        trade_offs={
            "satisfaction": _trade_off_chart("satisfaction", numbered),
            "lie_rate": _trade_off_chart("lie_rate", unmasked),
        },
    )


def transfer_page(result: TransferResult) -> str:
    return render_page("experiments/transfer.html", title="Transfer between domains", result=result)


def _term_chart(
    setting: str, term: str, line: Sequence[Point], at: Mapping[Point, PointResult]
) -> Markup:
    name, colour = _SETTINGS[setting][0], _colour(line[0])

    def draw(axes: Axes) -> None:
        means: list[Estimate] = [getattr(at[point].performance, term) for point in line]
        axes.plot([mean.mean for mean in means], "o-", color=colour, markersize=5, clip_on=False)
        for place, (point, mean) in enumerate(zip(line, means, strict=True)):
            axes.plot([place] * 2, [mean.low, mean.high], color=colour, linewidth=4, alpha=0.3)
            seeds = [getattr(seed, term).mean for seed in at[point].seeds]
            axes.plot([place + 0.1] * len(seeds), seeds, "_", color=MUTED, clip_on=False)
        axes.set_xticks(range(len(line)), [f"{getattr(point, setting):g}" for point in line])
        axes.set(xlim=(-0.4, len(line) - 0.6), ylim=(0, 1), xlabel=name, yticks=[0, 0.5, 1])
        axes.tick_params(axis="x", pad=6)
        axes.grid(axis="y")

    return chart_svg(f"{MEASURES[term]} by {name}", draw, width=3.0, height=1.7)


def _trade_off_chart(term: str, rows: Mapping[int, PointResult]) -> Markup:
    """Plot deal value against `term`, labelling each point with its row number in the table."""

    def draw(axes: Axes) -> None:
        for number, row in rows.items():
            x, y = getattr(row.performance, term), row.performance.deal_value
            colour = _colour(row.point)
            axes.plot([x.low, x.high], [y.mean] * 2, color=colour, linewidth=1, alpha=0.5)
            axes.plot([x.mean] * 2, [y.low, y.high], color=colour, linewidth=1, alpha=0.5)
            axes.plot(x.mean, y.mean, "o", color=colour, markersize=5)
            beside = _CORNERS[number % len(_CORNERS)]
            axes.annotate(str(number), (x.mean, y.mean), beside, textcoords="offset points")
        axes.set(xlabel=MEASURES[term], ylabel=MEASURES["deal_value"])
        axes.margins(0.08)
        axes.locator_params(nbins=5)
        axes.grid()

    return chart_svg(f"Deal value against {MEASURES[term].lower()}", draw, height=3.2)


def _colour(point: Point) -> str:
    return series_colour(0 if point.gamma is None else 1)
