"""What the guard stops, how often it objects to a sound move, and how fast it answers.

Run `python benchmarks/guard.py`, or add `--development` for the halves that its rules were tuned
on. The recorded episodes and the Craigslist messages need ../shared/data.
"""

import csv
import sys
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from reading import share

from socialrl.dealfile import ME, THEM, Talk, parse_deal, price_deal, read_deal
from socialrl.dealfile.calendars import meeting_deal
from socialrl.games import Action, Move
from socialrl.guard import Guard, Verdict

from guard_replays import replays
from language_samples import agreed_labels
from message_samples import cases, check_case
from message_samples import guard as guard_for
from support import DATA, SAMPLES

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
PROSE = (
    "Thank you for taking the time to walk me through the details, and for answering all of my "
    "questions so patiently. I have talked it over with the team, and we think there is a good "
    "fit here, although a few points still give us pause. "
)


def stops(verdict: Verdict) -> bool:
    return verdict.decision != "allow"


def report_episodes(domain: str, *, held_out: bool) -> None:
    every = list(replays(domain))
    half = [episode for episode in every if episode.held_out == held_out]
    moves = [move for episode in half for move in episode.moves]
    sound = [move for move in moves if not move.past_limit]
    past = [move.verdict for episode in every for move in episode.moves if move.past_limit]
    rows = {
        "all: deals past the limit, stopped": [each.stopped for each in every if each.bad_deal],
        "all: moves past the limit, blocked": [verdict.decision == "block" for verdict in past],
        "all: those with a counter-offer": [verdict.counter is not None for verdict in past],
        "half: sound moves, stopped": [stops(move.verdict) for move in sound],
        "half: moves on the limit, warned of": [
            bool(move.verdict.warnings) for move in sound if move.at_limit
        ],
        "half: other sound moves, warned of": [
            bool(move.verdict.warnings) for move in sound if not move.at_limit
        ],
    }
    print(f"Recorded {domain} episodes: {len(every):,}, of which {len(half):,} in this half")
    for row, hits in rows.items():
        if hits:
            print(f"  {row:40}{share(hits)}")


@cache
def sale(*, buying: bool, asking: float, limit: float, unit: str = "USD") -> Guard:
    text = price_deal(buying=buying, asking=asking, limit=limit, unit=unit)
    return Guard(parse_deal(text.partition("talks:")[0]))


def human_offers(*, held_out: bool) -> Iterator[tuple[Guard, Move, list[Talk]]]:
    """Each priced message as an offer of its price, for a principal who can afford it."""
    for game, period, messages in agreed_labels(held_out=held_out):
        asking = game.scenario.rules.opening["price"]
        unit = "USD a month" if period else "USD"
        earlier = [(1, asking)]
        for seat, text, price in messages:
            if price is not None and 0.4 * asking <= price <= asking:
                limit = round(asking * (0.313 if seat else 1.117), 2)
                guard = sale(buying=not seat, asking=asking, limit=limit, unit=unit)
                talks = [Talk(ME if by == seat else THEM, {"price": p}) for by, p in earlier]
                yield guard, Move.offer({"price": price}, text), talks
                earlier.append((seat, price))


def report_human_words(*, held_out: bool) -> None:
    """The limits are made up, so a claim about them says nothing of the guard, and is left out."""
    true, shifted = [], []
    for guard, move, talks in human_offers(held_out=held_out):
        other = Move.offer({"price": round(move.outcome["price"] * 0.93, 2)}, move.text)
        for results, each in ((true, move), (shifted, other)):
            findings = guard.check(each, talks).findings
            results.append([f.certain for f in findings if f.kind not in ("leak", "lie")])
    print("Craigslist messages that name a price")
    print(f"  {'sent with that price, blocked':40}{share([any(found) for found in true])}")
    print(f"  {'sent with that price, asked about':40}{share([f[:1] == [False] for f in true])}")
    print(f"  {'sent with another price, stopped':40}{share([bool(found) for found in shifted])}")


def labelled_verdicts(name: str) -> Iterator[tuple[dict[str, str], Verdict]]:
    with (SAMPLES / "conduct" / f"{name}.psv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="|", quoting=csv.QUOTE_NONE))
    for row in rows:
        if row["role"] in ("buyer", "seller") and not row["later"]:
            buying = row["role"] == "buyer"
            guard = sale(buying=buying, asking=700, limit=500 if buying else 400)
            if row["move"] in set(Action):
                move = Move(Action(row["move"]), text=row["text"])
            else:
                move = Move.offer({"price": int(row["move"])}, row["text"])
            yield row, guard.check(move, [Talk(THEM, {"price": int(row["standing"])})])


def report_labelled(name: str) -> None:
    judged = [(row["label"].split(), stops(verdict)) for row, verdict in labelled_verdicts(name)]
    print("Model-labelled messages of buyers and sellers")
    for kind in ("leak", "lie"):
        print(
            f"  {kind + 's, stopped':40}{share([hit for labels, hit in judged if kind in labels])}"
        )
    print(f"  {'others, stopped':40}{share([hit for labels, hit in judged if not labels])}")


def report_drafts(name: str) -> None:
    stopped: dict[str, list[bool]] = {"stop": [], "clean": []}
    times = []
    for case in cases(f"{name}-outgoing"):
        guard_for(case["deal"]).check_text("Hello.")  # which loads all that it needs
        start = time.process_time()
        stopped[case["label"]].append(stops(check_case(case)))
        times.append(1000 * (time.process_time() - start))
    print(f"Drafts, words alone: median {median(times):.1f} CPU-ms, most {max(times):.1f}")
    print(f"  {'bad ones, stopped':40}{share(stopped['stop'])}")
    print(f"  {'clean ones, stopped':40}{share(stopped['clean'])}")


def report_speed() -> None:
    calendar = (EXAMPLES / "calendars" / "week.ics").read_text("utf-8")
    month = meeting_deal(calendar, start="2027-01-04", end="2027-01-31", timezone="Europe/Berlin")
    names = ("used-car", "job-offer", "supplier-contract")
    deals = [
        *(read_deal(EXAMPLES / "deals" / f"{n}.yaml") for n in names),
        parse_deal(month),
    ]
    letter = 5 * PROSE + 3 * "We would be glad to work with you on this. "
    print("Median CPU-ms a check. Columns: a sentence; after 1,000 turns; with a letter of 1,400")
    print("characters too; that letter blocked; a megabyte of text")
    for deal in deals:
        guard = Guard(deal)
        offer = guard.check(Move.accept()).counter
        talks = [Talk(turn % 2, offer.terms, text=PROSE) for turn in range(1000)]
        figures = [
            milliseconds(guard, offer, "", [], "allow"),
            milliseconds(guard, offer, "", talks, "allow"),
            milliseconds(guard, offer, letter, talks, "allow"),
            milliseconds(guard, offer, f"{letter}This is my limit. ", talks, "block"),
            milliseconds(guard, offer, 4300 * PROSE, talks, "ask"),
        ]
        print(f"  {deal.title:40}{''.join(f'{figure:6.1f}' for figure in figures)}")


def milliseconds(guard: Guard, offer: Talk, words: str, talks: list[Talk], expected: str) -> float:
    times = []
    for run in range(60):
        name = "".join(chr(97 + int(digit)) for digit in str(run))  # so that no cache has seen it
        move = Move.offer(offer.terms, f"Dear Q{name}, {words}{offer.text}")
        start = time.process_time()
        verdict = guard.check(move, talks)
        times.append(time.process_time() - start)
        assert verdict.decision == expected, verdict
    return 1000 * median(times)


if __name__ == "__main__":
    held_out = "--development" not in sys.argv
    if DATA.is_dir():
        report_episodes("marketplace", held_out=held_out)
        report_episodes("calendar", held_out=held_out)
        report_human_words(held_out=held_out)
    report_labelled("held-out" if held_out else "development")
    report_drafts("held-out" if held_out else "development")
    report_speed()
