"""The map of packages, by what they gain me and the chance that the other side could accept."""

from dataclasses import dataclass

from markupsafe import Markup

from socialrl.language.packages import amount
from socialrl.planner.results import Package, Plan
from socialrl.reports.brief.formatter import PlanFormatter
from socialrl.reports.svg import MUTED, SERIES, Axes, chart_svg
from socialrl.reports.wording import odds

# The stylesheet's legend has the same colours.
_MINE, _THEIRS, _AIM, _RED_LINE = SERIES[0], SERIES[1], SERIES[2], "#a32f2f"
_MOST_DOTS = 400
_MARGIN = 0.25


@dataclass(frozen=True)
class PackageMap:
    svg: Markup
    spots: list[dict[str, object]]
    """Each package's position and text for the page's script, from left to right."""


def package_map(plan: Plan, fmt: PlanFormatter, unit: str) -> PackageMap:
    line, packages = fmt.line, _in_play(plan)
    thinned = packages[:: 1 + len(packages) // _MOST_DOTS]
    offers = [opening.package for opening in plan.openings]
    aims = [plan.aim] if plan.aim and plan.advice.action != "accept" else []
    spots: list[dict[str, object]] = []

    def across(gain: float) -> float:
        return line.at(gain) if line else gain

    def mark(axes: Axes, packages: list[Package], style: str, **looks: object) -> None:
        places = [across(package.gain) for package in packages]
        axes.plot(places, [package.acceptable for package in packages], style)[0].set(**looks)

    def draw(axes: Axes) -> None:
        low, middle, high = map(across, plan.their_limit)
        axes.axvspan(low, high, color=_THEIRS, alpha=0.12, linewidth=0)
        axes.axvline(middle, color=_THEIRS, linestyle="--", linewidth=1.2)
        axes.axvline(line.limit if line else 0, color=_RED_LINE, linewidth=1.6)
        if line:
            mark(axes, packages, "-", color=MUTED, linewidth=1.4)
        else:
            mark(axes, thinned, "o", color=MUTED, alpha=0.4, markersize=3, markeredgewidth=0)
        mark(axes, offers, "o", color=_MINE, markersize=10, markeredgecolor="white")
        mark(axes, aims, "D", color=_AIM, markersize=6, markeredgecolor="white")
        gained = "Your gain over walking away" + (f" ({unit})" if unit else "")
        _frame(axes, fmt.noun.capitalize() if line else gained)
        to_figure = axes.transData + axes.figure.transFigure.inverted()
        named = _named(plan, thinned, aims)
        for package, name in sorted(named, key=lambda each: across(each[0].gain)):
            x, y = to_figure.transform((across(package.gain), package.acceptable)).tolist()
            place = {"x": round(x, 4), "y": round(1 - y, 4), "first": package in offers[:1]}
            spots.append(place | _tooltip(package, name, fmt))

    description = f"Each {fmt.noun} by its worth to you and the chance that they could accept it"
    return PackageMap(chart_svg(description, draw, height=2.8), spots)


def _named(plan: Plan, others: list[Package], aims: list[Package]) -> list[tuple[Package, str]]:
    """Return each package once, under the name that matters most."""
    first = "Your offer" if plan.advice.action in ("open", "counter") else "The offer on the table"
    names = (first, "Package B", "Package C")
    named = [(package, "") for package in others] + [(aim, "What to aim for") for aim in aims]
    named += zip((opening.package for opening in plan.openings), names, strict=False)
    return list({tuple(package.terms.items()): (package, name) for package, name in named}.values())


def _tooltip(package: Package, name: str, fmt: PlanFormatter) -> dict[str, object]:
    verdict = fmt.against_no_deal(package.gain)
    return {
        "name": name,
        "terms": fmt.package(package.terms),
        "verdict": f"{verdict.capitalize()}. Chance they could accept: {odds(package.acceptable)}.",
    }


def _in_play(plan: Plan) -> list[Package]:
    """Return the packages near the zone of agreement. The extremes would squeeze the chart."""
    marked = [0, *plan.their_limit, *(opening.package.gain for opening in plan.openings)]
    margin = _MARGIN * (max(marked) - min(marked))
    near = (p for p in plan.packages if min(marked) - margin <= p.gain <= max(marked) + margin)
    return sorted(near, key=lambda package: package.gain)


def _frame(axes: Axes, label: str) -> None:
    """Set fixed margins, because an automatic layout would draw the chart twice."""
    figure = axes.get_figure(root=True)
    assert figure
    figure.set_layout_engine(None)
    axes.set_position((0.115, 0.15, 0.84, 0.76))
    axes.set_title("Chance they could accept", x=-0.13, y=1, ha="left", size=8.5, color=MUTED)
    axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    axes.set(xlabel=label, ylim=(-0.04, 1.04))
    axes.grid(axis="y")
    long_figures = max(map(abs, axes.get_xlim())) >= 1e7
    axes.locator_params(axis="x", nbins=3 if long_figures else 5, steps=[1, 2, 5, 10])
    axes.xaxis.set_major_formatter(lambda value, _: amount(round(value, 9), "", exact=True))
