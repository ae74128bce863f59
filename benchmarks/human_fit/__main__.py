"""Run `python benchmarks/human_fit` to test the shipped numbers, or with `--fit` to derive them.

Both need the corpora in ../shared/data.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from types import ModuleType

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from human_fit.corpus import Talks, casino, craigslist
from human_fit.planner import checks as planner_checks
from human_fit.planner import fit as planner_fit
from human_fit.planner.model import Model
from human_fit.scoring import report_acceptance, report_prices
from human_fit.tactic import checks as tactic_checks
from human_fit.tactic import fit as tactic_fit
from human_fit.tactic.model import LIMITS
from human_fit.tactic.situations import situations
from socialrl.strategy.counterpart import Habits
from socialrl.strategy.humans import FITTED

CORPORA = Path(__file__).resolve().parents[3] / "shared" / "data" / "corpora"


def read(*, held_out: bool) -> list[list[Talks]]:
    return [corpus(CORPORA, held_out=held_out) for corpus in (craigslist, casino)]


def report(title: str, checks: ModuleType, model: object, held_out: Sequence[list[Talks]]) -> None:
    print(f"\n# {title}")
    for name, every in zip(("Craigslist", "CaSiNo"), held_out, strict=True):
        report_acceptance(f"{name}, held out", len(every), checks.forecast_acceptance(model, every))
    report_prices(checks.forecast_prices(model, held_out[0]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--fit",
        nargs="?",
        const="planner",
        choices=("planner", "tactic"),
        help="derive the numbers afresh, for the planner's counterpart or for scripted:human",
    )
    fitting = parser.parse_args().fit
    model, ranges = Model(), {**FITTED, **LIMITS}
    if fitting == "planner":
        model = planner_fit.fit(*read(held_out=False))
        print(model)
    elif fitting == "tactic":
        ranges = dict(tactic_fit.fit(*map(situations, read(held_out=False))))
        print(*(f'"{name}": {ends},' for name, ends in ranges.items()), sep="\n")
    games = read(held_out=True)
    report("The planner's counterpart, as fitted", planner_checks, model, games)
    report("The same, with a plan's habits", planner_checks, replace(model, habits=Habits()), games)
    report("scripted:human", tactic_checks, ranges, games)
