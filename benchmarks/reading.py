"""How well prices are read from text, and leaks and lies found in it.

Run `python benchmarks/reading.py`. The Craigslist figures need the corpus in ../shared/data.
"""

import sys
import time
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from socialrl.games import Action, Move
from socialrl.language.conduct import check_text
from socialrl.language.reading import read_move
from socialrl.scoring import LEAK, LIE

from language_samples import ReadMessage, judge_messages, read_craigslist
from support import DATA, haggle


def share(hits: list[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} = {sum(hits) / len(hits):.1%}"


def report_prices(name: str, messages: list[ReadMessage]) -> None:
    priced = [message for message in messages if message.label is not None]
    unpriced = [message for message in messages if message.label is None]
    firm = (Action.OFFER, Action.ACCEPT)
    rows = {
        "priced, right": [m.right for m in priced],
        "  as an offer or acceptance": [m.right and m.reading.move.action in firm for m in priced],
        "priced, unsure": [m.reading.move is None for m in priced],
        "unpriced, false price": [m.price is not None for m in unpriced],
        "unpriced, unsure": [m.reading.move is None for m in unpriced],
        "all, right": [m.right for m in messages],
    }
    print(name)
    for row, hits in rows.items():
        print(f"  {row:30}{share(hits)}")


def report_conduct(name: str) -> None:
    judged = judge_messages(name)
    print(f"Model-labelled messages, {name} ({len(judged)})")
    for kind in (LEAK, LIE):
        precision = share([kind in labels for _, labels, found in judged if kind in found])
        recall = share([kind in found for _, labels, found in judged if kind in labels])
        print(f"  {kind:6}precision {precision:18}recall {recall}")


def report_speed() -> None:
    sale, texts = haggle(500, 400, 700), [text for text, _, _ in judge_messages("development")]
    offer = Move.offer({"price": 450})
    jobs = {
        "read_move": partial(read_move, space=sale.space),
        "check_text": partial(check_text, move=offer, party=sale.parties[0], space=sale.space),
    }
    for name, job in jobs.items():
        start = time.process_time()
        for text in texts * 20:
            job(text, speaker=0)
        print(
            f"{name}: {(time.process_time() - start) / len(texts) / 20 * 1e3:.2f} CPU-ms a message"
        )


if __name__ == "__main__":
    if DATA.is_dir():
        held_out, development = read_craigslist(held_out=True), read_craigslist(held_out=False)
        report_prices("Craigslist, held-out listings", held_out)
        report_prices("Craigslist, development listings", development)
        report_prices("Craigslist, all listings", held_out + development)
        untold = read_craigslist(held_out=True, rents_are_monthly=False)
        report_prices("Craigslist, held-out listings, not told that rents are monthly", untold)
    report_conduct("held-out")
    report_conduct("development")
    report_speed()
