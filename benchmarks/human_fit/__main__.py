"""Run `python benchmarks/human_fit` to test the shipped numbers, or with `--fit` to derive them.

Both need the corpora in ../shared/data.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from human_fit.checks import Forecasts, PriceRanges, forecast_acceptance, forecast_prices, interval
from human_fit.corpus import casino, craigslist
from human_fit.fit import fit
from human_fit.model import LIMITS
from human_fit.situations import situations
from socialrl.strategy.humans import FITTED

CORPORA = Path(__file__).resolve().parents[3] / "shared" / "data" / "corpora"


def report_acceptance(name: str, games: int, forecasts: Forecasts) -> None:
    chance, accepted, cluster = forecasts
    errors, base_errors = (chance - accepted) ** 2, (accepted.mean() - accepted) ** 2
    print(f"{name}: {len(chance)} offers in {games} games")
    print(f"  accepted {accepted.mean():.1%}, predicted {chance.mean():.1%}")
    rows = {"Brier": errors, "base rate's": base_errors, "improvement": base_errors - errors}
    for row, values in rows.items():
        print("  {:12}{:.3f} ({:.3f} to {:.3f})".format(row, *interval(values, cluster)))


def report_prices(prices: PriceRanges) -> None:
    print(f"The 80% range for the final price: {len(prices.price)} deals")
    print("  held {:.1%} ({:.1%} to {:.1%})".format(*interval(prices.held, prices.cluster)))
    print(f"  mean width {(prices.high - prices.low).mean():.1%} of the listing")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fit", action="store_true", help="derive the numbers afresh")
    ranges = {**FITTED, **LIMITS}
    if parser.parse_args().fit:
        ranges = dict(
            fit(*(situations(read(CORPORA, held_out=False)) for read in (craigslist, casino)))
        )
        print(*(f'"{name}": {ends},' for name, ends in ranges.items()), sep="\n")
    sales, camps = craigslist(CORPORA, held_out=True), casino(CORPORA, held_out=True)
    report_acceptance("Craigslist, held out", len(sales), forecast_acceptance(ranges, sales))
    report_acceptance("CaSiNo, held out", len(camps), forecast_acceptance(ranges, camps))
    report_prices(forecast_prices(ranges, sales))
