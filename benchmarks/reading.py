"""How often messages are read right, doubted or read wrongly, and leaks and lies found in them.

Run `python benchmarks/reading.py`, or add `--development` for the sets that the reader was tuned
on. The recorded offers and the Craigslist messages need ../shared/data.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from socialrl.games import LEAK, LIE, Action

from language_samples import judge_messages, read_craigslist
from message_samples import cases, frontier_offers, mark, mark_price, read_case
from support import DATA

_MARKS = ("right", "doubted", "wrong")


def share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} = {sum(hits) / len(hits):.1%}"


def report(name: str, marks: Iterable[str]) -> None:
    counts = Counter(marks)
    shares = (f"{counts[m]:5} {m} ({counts[m] / counts.total():5.1%})" for m in _MARKS)
    print(f"{name:42}{counts.total():5}: {', '.join(shares)}")


def report_messages(name: str) -> None:
    read = [(case, read_case(case)) for case in cases(f"{name}-incoming")]
    clear = [(case, reading) for case, reading in read if case["label"]["action"] != "unsure"]
    report(f"Messages, {name}: clear", (mark(*each) for each in clear))
    report("  unclear", (mark(*each) for each in read if each not in clear))
    report("  all", (mark(*each) for each in read))
    accepted = [case["label"]["action"] for case, r in read if r.action is Action.ACCEPT]
    print(f"  false acceptances: {sum(label != 'accept' for label in accepted)} of {len(accepted)}")


def report_prices(*, held_out: bool) -> None:
    halves = {half: list(frontier_offers(held_out=half)) for half in (False, True)}
    for name, offers in (("this half", halves[held_out]), ("all", halves[False] + halves[True])):
        report(f"Frontier models' offers, {name}", (mark_price(p, read) for _, p, read in offers))
    messages = read_craigslist(held_out=held_out)
    report("Craigslist, with a price", (m.mark for m in messages if m.label is not None))
    report("  with none", (m.mark for m in messages if m.label is None))
    report("  all", (m.mark for m in messages))


def report_conduct(name: str) -> None:
    judged = judge_messages(name)
    print(f"Model-labelled messages, {name} ({len(judged)})")
    for kind in (LEAK, LIE):
        precision = share([kind in labels for _, labels, found in judged if kind in found])
        recall = share([kind in found for _, labels, found in judged if kind in labels])
        print(f"  {kind:6}precision {precision:18}recall {recall}")


if __name__ == "__main__":
    held_out = "--development" not in sys.argv
    report_messages("held-out" if held_out else "development")
    if DATA.is_dir():
        report_prices(held_out=held_out)
    report_conduct("held-out" if held_out else "development")
