"""The labelled tenders and real prices in ../shared/data, for tests and benchmarks."""

import csv
import gzip
from collections import defaultdict

import numpy as np

from socialrl.audit.bids.tenders import read_tenders

from support import DATA

MARKETS = ("brazil", "japan", "swiss-graubuenden-see-gaster")
RUN = 30


def rows_of(name):
    with gzip.open(DATA / f"{name}.csv.gz", "rt", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def labelled_tenders(market):
    """Return the tenders, and which of them the data's authors count as rigged."""
    tenders, _ = read_tenders(DATA / f"tenders/{market}.csv.gz", {"bid": "Bid_value"})
    rigged = defaultdict(bool)
    for row in rows_of(f"tenders/{market}"):
        rigged[row["Tender"]] |= float(row["Collusive_competitor"]) > 0
    return tenders, np.array([rigged[name] for name in tenders.names])


def runs_of(tenders):
    places = np.arange(len(tenders.names))
    return [tenders.only(places // RUN == run) for run in range(len(places) // RUN)]


def auc(scores, labels):
    from scipy.stats import mannwhitneyu

    scores = np.asarray(scores)
    return mannwhitneyu(scores[labels], scores[~labels]).statistic / labels.sum() / (~labels).sum()
