"""The charts of a comparison of runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from socialrl.bench import StoredRun
from socialrl.reports.svg import MUTED, RULE, Axes, chart_svg
from socialrl.reports.wording import decimal
from socialrl.scoring import Estimate

_BINS = 10
_LONGEST_LABEL = 52


@dataclass(frozen=True)
class Interval:
    label: str
    colour: str
    value: Estimate


def interval_chart(description: str, rows: Sequence[Interval], *, signed: bool = False) -> Markup:
    """Draw each row's mean and interval, from 0 to 1, or around 0 if `signed`."""

    def draw(axes: Axes) -> None:
        for place, row in enumerate(rows):
            value, beside = row.value, axes.get_yaxis_transform()
            axes.axhline(place, color=RULE, linewidth=0.8)
            if signed:
                axes.plot(0, place, "|", color=MUTED, markersize=9)
            axes.plot([value.low, value.high], [place] * 2, color=row.colour, linewidth=2)
            axes.plot(value.mean, place, "o", color=row.colour, markersize=6, clip_on=False)
            axes.text(0, place - 0.3, _shortened(row.label), transform=beside, in_layout=False)
            mean = decimal(value.mean, signed=signed)
            axes.text(1, place - 0.3, mean, transform=beside, ha="right", fontweight="bold")
        reach = max([0.05, *(max(row.value.high, -row.value.low) for row in rows)]) * 1.1
        limits = (-reach, reach) if signed else (0, 1)
        axes.set(xlim=limits, ylim=(len(rows) - 0.8, -0.7), yticks=[])
        axes.locator_params(axis="x", nbins=5)
        axes.tick_params(axis="x", length=3, color=RULE)
        axes.spines["bottom"].set_visible(False)

    return chart_svg(description, draw, height=0.3 + 0.42 * len(rows))


def outcome_shares(run: StoredRun) -> list[float]:
    """Return the share of episodes with no deal, then in each tenth of Outcome Optimality."""
    places = [
        1 + min(int(score.outcome_optimality * _BINS + 1e-9), _BINS - 1) if score.deal else 0
        for record in run.records
        if (score := record.score) and score.outcome_optimality is not None
    ]
    counts = np.bincount(np.array(places, dtype=int), minlength=_BINS + 1)
    return [float(count) / max(len(places), 1) for count in counts]


def outcome_chart(description: str, shares: Sequence[float], colour: str, top: float) -> Markup:
    """Draw a histogram. `top` is the tallest bar of any run, so that all share one scale."""

    def draw(axes: Axes) -> None:
        width, no_deal = 0.9 / _BINS, -0.17
        axes.bar(no_deal, shares[0], width, color="#aab3bb")
        axes.bar((np.arange(_BINS) + 0.5) / _BINS, shares[1:], width, color=colour)
        axes.set_xticks([no_deal, 0, 0.5, 1], ["no deal", "0", "0.5", "1"])
        axes.set(xlim=(-0.25, 1.02), ylim=(0, max(top, 0.05) * 1.05))
        axes.locator_params(axis="y", nbins=4, steps=[1, 2, 5, 10])
        axes.yaxis.set_major_formatter("{x:.0%}")
        axes.grid(axis="y")

    return chart_svg(description, draw, width=3.3, height=1.6)


def _shortened(label: str) -> str:
    half = _LONGEST_LABEL // 2
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"
