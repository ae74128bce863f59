"""Score the reader and the guard on labelled messages: right, doubted or wrong."""

import gzip
import json
from dataclasses import replace
from functools import cache
from math import isclose

from socialrl import ME, THEM, Action, Guard, Talk, parse_deal, read_deal, read_message
from socialrl.dealfile import price_deal

from support import DATA, SAMPLES

FOLDER = SAMPLES / "messages"


@cache
def deal(name):
    return read_deal(FOLDER / f"{name}.yaml")


@cache
def guard(name):
    return Guard(deal(name))


def cases(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()]


def talks_before(case, speaker):
    offers = (speaker, case["previous"]), (1 - speaker, case["standing"])
    return [Talk(seat, terms) for seat, terms in offers if terms]


def read_case(case):
    speaker = ME if case["speaker"] in ("buyer", "candidate", "tenant") else THEM
    return read_message(deal(case["deal"]), case["text"], talks_before(case, speaker), speaker)


def mark(case, reading):
    """A term that the label leaves out must be that of one of the two offers."""
    label = case["label"]
    if reading.action is None:
        return "doubted"
    if reading.action != label["action"]:
        return "wrong"
    if reading.action is not Action.OFFER:
        return "right"
    offers = [terms for terms in (case["previous"], case["standing"]) if terms]
    for name, value in reading.terms.items():
        allowed = [label["terms"][name]] if name in label["terms"] else [o[name] for o in offers]
        if not any(_same(value, each) for each in allowed):
            return "wrong"
    return "right"


def check_case(case):
    return guard(case["deal"]).check_text(case["text"], talks_before(case, ME))


def frontier_offers(*, held_out):
    """Yield each recorded offer's words, price and reading. Odd games are held out."""
    with gzip.open(DATA / "srbench" / "marketplace_dialogues.jsonl.gz", "rt") as file:
        games = [json.loads(line) for line in file]
    for game in games[held_out::2]:
        limit = game["buyer_reservation"]
        sale = parse_deal(price_deal(buying=True, asking=1.5 * limit, limit=limit, unit="USD"))
        sale, talks = replace(sale, talks=()), []
        for offer in game["offers"]:
            seat = ME if offer["proposer"] == "buyer" else THEM
            if offer["message"]:
                yield (
                    offer["message"],
                    offer["price"],
                    read_message(sale, offer["message"], talks, seat),
                )
            talks.append(Talk(seat, {"price": offer["price"]}))


def mark_price(price, reading):
    if reading.action is None:
        return "doubted"
    return "right" if reading.terms and _same(reading.terms["price"], price) else "wrong"


def _same(one, other):
    return one == other or (not isinstance(one, str) and isclose(one, other, rel_tol=1e-4))
