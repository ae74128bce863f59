"""The page of `market respond`."""

import math
from collections.abc import Callable, Iterator

from markupsafe import Markup

from socialrl.market.respond import Forecast, History, Response, Scenario
from socialrl.reports.page import render_page
from socialrl.reports.svg import MUTED, RULE, Axes, chart_svg, series_colour
from socialrl.scoring import Estimate

ANSWERS = {
    "hold": "If rivals hold",
    "match": "If rivals match",
    "best_respond": "If rivals best-respond",
}


def figure(value: float, *, signed: bool = False) -> str:
    """Format a number with at least three significant digits."""
    decimals = min(max(2 - math.floor(math.log10(abs(value))), 0), 6) if value else 0
    return f"{value:{'+' if signed else ''}z,.{decimals}f}".replace("-", "−")


def money(price: float) -> str:
    return f"{price:,.2f}" if price >= 1 else figure(price)


def with_range(estimate: Estimate, spelled: Callable[[float], str]) -> str:
    return f"{spelled(estimate.mean)} ({spelled(estimate.low)} to {spelled(estimate.high)})"


def best_price(scenario: Scenario) -> str:
    """Spell the best price. Where it meets an end of the prices searched, that is only a bound."""
    best, ends = scenario.best_price, (scenario.curve[0].price, scenario.curve[-1].price)

    def spelled(price: float) -> str:
        return money(price) + " or lower" * (price <= ends[0]) + " or higher" * (price >= ends[1])

    return spelled(best.mean) if best.low == best.high else with_range(best, spelled)


def checked(response: Response) -> Iterator[str]:
    """Say whether the checks agree with the fit."""
    if response.warnings:
        yield "The checks disagree with the fit, so its intervals are too narrow to act on."
        yield from response.warnings
    elif (checks := response.checks) and (plain := checks.log_log):
        yield (
            f"A plain log-log regression agrees: at your usual prices it gives {plain.mean:.1f} "
            f"({plain.low:.1f} to {plain.high:.1f}), and the fit {checks.at_mean_prices.mean:.1f}."
        )
        if errors := checks.held_out_errors:
            yield (
                f"On held-out periods the fit missed by {errors['model']:.0%}, the regression "
                f"by {errors['log_log']:.0%}, and ignoring price by {errors['ignoring_price']:.0%}."
            )


def headline(response: Response) -> str:
    if not (elasticity := response.elasticity):
        return f"This table cannot tell. {response.reason}"
    return (
        f"At today's price of {money(response.price)}, each 1% more loses about "
        f"{-elasticity.mean:.1f}% of your sales ({-elasticity.high:.1f}% to {-elasticity.low:.1f}%)"
        + (", if rivals hold theirs." if len(response.sellers) > 1 else ".")
    )


def response_page(response: Response, history: History) -> str:
    earned = "Revenue" if response.cost is None else "Profit"
    amount = f"Share of {response.share_of}" if response.share_of else "Units a period"
    measures: dict[str, Callable[[Forecast], Estimate]] = {
        f"{earned} a period, against today": lambda each: each.profit_change,
        amount: lambda each: each.share or each.units,
    }
    curves = {
        label: _curves(response, history, label, measure, as_share=label.startswith("Share"))
        for label, measure in (measures.items() if response.identified else ())
    }
    return render_page(
        "respond/page.html",
        title="What happens if I change my price?",
        response=response,
        headline=headline(response),
        earned=earned,
        reading=history.reading,
        checked=list(checked(response)),
        best_price=best_price,
        curves=curves,
        past=_past(history),
        answers=ANSWERS if len(response.sellers) > 1 else {"hold": "With no rivals known"},
        figure=figure,
        money=money,
    )


def _curves(
    response: Response,
    history: History,
    label: str,
    measure: Callable[[Forecast], Estimate],
    *,
    as_share: bool,
) -> Markup:
    def draw(axes: Axes) -> None:
        for index, (name, scenario) in enumerate(response.scenarios.items()):
            prices, values = [f.price for f in scenario.curve], list(map(measure, scenario.curve))
            lows, highs = [each.low for each in values], [each.high for each in values]
            colour, dashes = series_colour(index), ("-", "--", "-.")[index]
            axes.fill_between(prices, lows, highs, color=colour, alpha=0.16, linewidth=0)
            axes.plot(prices, [v.mean for v in values], dashes, color=colour, label=ANSWERS[name])
        seen = history.prices[:, 0]
        for start, end in (prices[0], seen.min()), (seen.max(), prices[-1]):
            if start < end:
                axes.axvspan(start, end, color=RULE, alpha=0.45, linewidth=0, zorder=0)
        axes.axvline(response.price, color=MUTED, linewidth=0.8, linestyle=":")
        axes.set(xlim=(prices[0], prices[-1]), xlabel=f"Your price (today {money(response.price)})")
        axes.yaxis.set_major_formatter(lambda y, _: f"{100 * y:.3g}%" if as_share else f"{y:z,g}")
        axes.grid(axis="y")
        if len(response.scenarios) > 1:
            axes.legend()

    return chart_svg(f"{label}, at each price", draw, height=3.1)


def _past(history: History) -> Markup:
    def draw(axes: Axes) -> None:
        prices, units = history.prices[-1000:, 0], history.units[-1000:, 0]
        axes.plot(prices, units, "o", color=series_colour(0), alpha=0.55, markersize=3.5, mew=0)
        axes.set(xlabel="Your price", ylabel="Units sold")
        axes.grid(axis="y")

    return chart_svg("Your past sales against your price", draw)
