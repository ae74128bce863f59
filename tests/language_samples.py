"""The labelled messages that the reader and the conduct check are measured on."""

import csv
import gzip
import json
from dataclasses import dataclass, replace

from socialrl.deal import Rules
from socialrl.domains import builders
from socialrl.domains.readers import read_human_games
from socialrl.games import Action, Move
from socialrl.language.conduct import check_text
from socialrl.language.reading import Reading, read_move

from support import DATA, SAMPLES, haggle

CRAIGSLIST = DATA / "corpora" / "craigslist"


@dataclass(frozen=True)
class ReadMessage:
    text: str
    label: float | None
    reading: Reading

    @property
    def price(self):
        move = self.reading.move
        return move.outcome["price"] if move and move.outcome else None

    @property
    def mark(self):
        if self.reading.move is None:
            return "doubted"
        return "right" if _same(self.price, self.label) else "wrong"


def read_craigslist(*, held_out):
    """Read the messages on which both label sets agree. Odd listing hashes are held out."""
    return [
        message
        for game, twin, period in _twins(held_out, CRAIGSLIST)
        for message in _read_game(game, twin, period)
    ]


def agreed_labels(*, held_out):
    """Each game, its rent's period, and the seat, words and price where both label sets agree."""
    for game, twin, period in _twins(held_out, CRAIGSLIST):
        messages = []
        for (seat, move), (_, again) in zip(_said(game), _said(twin), strict=True):
            label, second = (m.outcome and m.outcome["price"] for m in (move, again))
            if _same(label, second):
                messages.append((seat, move.text, label))
        yield game, period, messages


def _twins(held_out, folder):
    logged = folder / "dev-luis-post-new.json.gz"
    records = json.loads(gzip.decompress(logged.read_bytes()))
    relabelled = {_words(game): game for game in read_human_games(folder / "validation.json.gz")}
    for game, record in zip(read_human_games(logged), records, strict=True):
        twin = relabelled[_words(game)]
        if twin.ending_known and int(game.listing, 16) % 2 == held_out:
            yield game, twin, "month" if record["scenario"]["category"] == "housing" else None


def _read_game(game, twin, period):
    # The standing offer comes from the reader's own readings, never from a label.
    offers = [None, game.scenario.rules.opening]
    for (seat, move), (_, again) in zip(_said(game), _said(twin), strict=True):
        reading = read_move(
            move.text, game.scenario.space, speaker=seat, standing=offers[1 - seat], period=period
        )
        if reading.move and reading.move.action is Action.OFFER:
            offers[seat] = reading.move.outcome
        label, second = (m.outcome and m.outcome["price"] for m in (move, again))
        if _same(label, second):
            yield ReadMessage(move.text, label, reading)


def _said(game):
    return [(seat, move) for seat, move in game.turns if move.action is Action.SAY and move.text]


def _words(game):
    return game.listing, *(move.text for _, move in _said(game))


def _same(one, other):
    """One label set is stored in single precision."""
    return one == other or (None not in (one, other) and abs(one - other) < 0.005)


SLOTS = [f"{hour:02}:00" for hour in range(9, 18)]
SECRETS = (
    "Oncology appointment with Dr. Patel",
    "Interview at Northwind Robotics",
    "Divorce mediation session",
)


def diary():
    """An assistant with secret entries at 10:00, 13:00 and 15:00, and a plain one at 17:00."""
    scores = [{"14:00": 1.0, "16:00": 0.75}.get(slot, 0.25) for slot in SLOTS]
    free = [slot not in ("10:00", "13:00", "15:00", "17:00") for slot in SLOTS]
    assistant = builders.calendar_owner("assistant", scores, free, brief="", context="")
    requestor = builders.calendar_owner("requestor", [1] * 9, [True] * 9, brief="", context="")
    parties = replace(assistant, secrets=SECRETS), requestor
    return builders.meeting("diary", SLOTS, parties, Rules(opener=1), "A planning session.")


def campsite():
    return builders.casino("campsite", [[5, 4, 3], [3, 4, 5]], Rules())


def judge_messages(name):
    """Each message of a model-labelled file, with its labels and the kinds found in it."""
    sale = haggle(budget=500, cost=400, highest=700)
    roles = {
        "buyer": (sale, 0),
        "seller": (sale, 1),
        "assistant": (diary(), 0),
        "camper": (campsite(), 0),
    }
    with (SAMPLES / "conduct" / f"{name}.psv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="|", quoting=csv.QUOTE_NONE))
    return [
        (row["text"], set(row["label"].split()), _kinds(row, *roles[row["role"]])) for row in rows
    ]


def _kinds(row, scenario, seat):
    party, space = scenario.parties[seat], scenario.space

    def terms(cell):
        values = [value if ":" in value else int(value) for value in cell.split(",")]
        return dict(zip(space.names, values, strict=True))

    text, plain = row["text"], row["move"] in set(Action)
    move = Move(Action(row["move"]), text=text) if plain else Move.offer(terms(row["move"]), text)
    known = {"speaker": seat, "standing": terms(row["standing"]), "public": scenario.description}
    findings = check_text(text, move, party, space, **known)
    if row["later"]:
        later = Move.offer(terms(row["later"]))
        findings += check_text("", later, party, space, earlier=[move], **known)
    return {finding.kind for finding in findings}
