"""How each parser is called, and what is then done with what it read."""

import shutil
from contextlib import suppress
from functools import cache
from unittest.mock import patch

import numpy as np
import pytest

from socialrl import dealfile, files
from socialrl.agents.terse.notation import read_reply
from socialrl.agents.wire import checked_move
from socialrl.audit.talks import audit_talks
from socialrl.deal import RULED_OUT
from socialrl.dealfile.calendars import meeting_deal
from socialrl.dealfile.groups import deal_or_group_from
from socialrl.domains import Split, generate
from socialrl.domains.readers import read_scenarios
from socialrl.games import Bargaining, Move
from socialrl.language.conduct import check_text, makes_claim
from socialrl.language.reading import read_move
from socialrl.llm import EpisodeError
from socialrl.market import respond
from socialrl.market.respond import fitting

from support import SAMPLES, haggle

EXAMPLES = SAMPLES.parents[1] / "examples"
DEALS, RECEIPTS = EXAMPLES / "deals", SAMPLES / "stored" / "receipts-1"
MEETING, PICNIC = SAMPLES / "calendars" / "meeting.yaml", SAMPLES / "tasks" / "picnic"


def typed(read):
    """For a parser of text that is in no file."""
    return lambda path: read(path.read_bytes().decode(errors="surrogatepass"))


@cache
def scenarios():
    deals = [MEETING, DEALS / "job-offer.yaml"]
    drawn = [dealfile.draw_scenario(dealfile.read_deal(path), 0) for path in deals]
    made = [generate(name, Split.TRAIN, 1)[0] for name in ("calendar", "casino")]
    return [haggle(), *drawn, *made]


@cache
def car():
    return dealfile.read_deal(DEALS / "used-car.yaml")


def deal(path):
    read = deal_or_group_from(files.read_yaml(path))
    use(dealfile.draw_scenario(read, 0))


def task_file(path):
    for scenario in read_scenarios(path):
        use(scenario)


def use(scenario):
    """What was read must be fit to value: here at the first, middle and last outcome."""
    issues = scenario.space.issues
    steps = ([0, min(issue.size, 2**62) // 2, min(issue.size, 2**62) - 1] for issue in issues)
    points = np.column_stack([i.at(np.array(n)) for i, n in zip(issues, steps, strict=True)])
    for party in scenario.parties:
        gains = party.utility(points) - party.reservation
        assert (gains[gains != RULED_OUT] ** 2 < np.inf).all()


def genius(path):
    folder = shutil.copytree(PICNIC, path.with_name("picnic"), dirs_exist_ok=True)
    shutil.copy(path, folder / ("ada.xml" if b"weight" in path.read_bytes() else "domain.xml"))
    task_file(folder)


def calendar(path):
    made = meeting_deal(path.read_bytes(), start="2027-03-08", step=120, timezone="Europe/Berlin")
    try:
        dealfile.parse_deal(made)
    except files.InputError as error:
        raise AssertionError("the deal file that was made cannot be read") from error


def preference(text):
    ics = "BEGIN:VCALENDAR\nEND:VCALENDAR\n"
    for option in ({"preferences": [text]}, {"hours": text}):
        with suppress(files.InputError):
            meeting_deal(ics, start="2027-03-08", step=240, timezone="UTC", **option)


def message(text):
    for scenario in scenarios():
        space, standing = scenario.space, scenario.space.decode(scenario.space.grid((0,))[-1])
        try:
            move = read_move(text, space, speaker=0, standing=standing).move or Move.accept()
            check_text(text, move, scenario.parties[0], space, speaker=0, standing=standing)
            makes_claim(text, space)
        except files.InputError as error:
            raise AssertionError("no message is bad input") from error


def reply(text):
    for scenario in scenarios():
        with suppress(files.InputError):
            Bargaining(scenario, 0).apply(read_reply(text, scenario.space))


def wire_move(path):
    if isinstance(fields := files.read_json(path).data, dict):
        with suppress(EpisodeError):
            Bargaining(haggle(), 0).apply(checked_move(fields, "agent"))


def sales(path):
    with patch.object(fitting, "DRAWS", 20):
        respond.respond(respond.read_history(path))


def talks(path):
    for known in (None, car()):
        for finding in audit_talks([path], deal=known, me=known and "Agent").findings:
            (finding.quote.text + finding.quote.speaker).encode()


def receipt(path):
    pytest.importorskip("nacl", reason='needs an extra: pip install ".[receipts]"')
    from socialrl.receipts import formats, prover, ranges, signing, verifier

    models = formats.Secret, formats.Receipt, formats.Commitment, formats.Key
    kinds = {model.__name__.lower(): model for model in models}
    name = next((n for n in kinds if f'"socialrl {n}"'.encode() in path.read_bytes()), "key")

    def load(kind):
        return formats.load(path if kind == name else RECEIPTS / f"{kind}.json", kinds[kind])

    with suppress(ranges.ProofError):
        if name == "secret":
            prover.prove(load("secret"), '{"price": 8200}')
        elif name == "key":
            signing.sign(load("receipt"), load("key"), "counterpart")
        else:
            verifier.verify(load("receipt"), load("commitment"))
