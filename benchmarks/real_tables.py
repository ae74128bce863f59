"""The audits and `market respond` on other people's tables, which are in ../shared/data.

Run `python benchmarks/real_tables.py`.
"""

import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import numpy as np
from labelled_tables import MARKETS, auc, labelled_tenders, rows_of, runs_of

from socialrl.audit.bids import Tenders, screen_bids
from socialrl.audit.bids.ranking import tender_ranks
from socialrl.audit.prices import Series, audit_prices, screen_prices
from socialrl.market.respond import read_history, respond

from support import DATA


def leads(runs: list[Tenders]) -> str:
    screened = list(map(screen_bids, runs))
    found = [[screen.name for screen in each if screen.lead] for each in screened]
    highest = np.max([[screen.score or 0 for screen in each] for each in screened], axis=0)
    by_screen = dict(Counter(name for each in found for name in each))
    return f"{sum(map(bool, found))} of {len(runs)} {by_screen}; highest scores {highest.round(2)}"


def bids() -> None:
    for market in MARKETS:
        tenders, rigged = labelled_tenders(market)
        print(f"{market}: {len(rigged)} tenders, {rigged.sum()} rigged")
        ranked, plain = auc(tender_ranks(tenders), rigged), auc(-tenders.variation, rigged)
        print(f"  AUC {ranked:.3f}; of the coefficient of variation {plain:.3f}")
        for label, kept in ("competitive", ~rigged), ("rigged", rigged):
            print(f"  leads in {label} runs: {leads(runs_of(tenders.only(kept)))}")
            print(f"  and in the whole table: {leads([tenders.only(kept)])}")


def prices() -> None:
    [railroad] = audit_prices(DATA / "prices/railroad-cartel.csv.gz").markets
    held = np.array([row["cartel"] == "yes" for row in rows_of("prices/railroad-cartel")])
    print(f"railroad: {railroad.verdict}; AUC of its weeks' ranks {auc(railroad.ranks, held):.2f}")
    print(f"tuna: {audit_prices(DATA / 'prices/tuna.csv.gz').verdict}")
    # Each store has a block of rows for each of the three brands.
    blocks = groupby(rows_of("prices/orange-juice"), lambda row: row["brand"])
    brands = [[float(row["price"]) for row in rows] for _, rows in blocks]
    stores = [np.transpose(brands[at : at + 3]) for at in range(0, len(brands), 3)]
    screened = (screen_prices(Series([""] * len(each), "ABC", each)) for each in stores)
    found = sum(any(screen.lead for screen in each) for each in screened)
    print(f"orange juice: leads in {found} of {len(stores)} stores")


def responses() -> None:
    tables = {"tuna": "seller", "orange-juice": "brand"}
    for table, column in tables.items():
        for me in dict.fromkeys(row[column] for row in rows_of(f"prices/{table}")):
            response = respond(read_history(DATA / f"prices/{table}.csv.gz", me=me))
            checks, errors = response.checks, response.checks.held_out_errors.values()
            fit, plain = (
                f"{each.mean:.1f} ({each.low:.1f} to {each.high:.1f})"
                for each in (checks.at_mean_prices, checks.log_log)
            )
            held_out = ", ".join(f"{error:.2f}" for error in errors)
            print(f"{me}: {fit}; log-log {plain}; {held_out}; {len(response.warnings)} warnings")


if __name__ == "__main__":
    bids()
    prices()
    responses()
