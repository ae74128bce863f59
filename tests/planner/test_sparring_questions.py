import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from socialrl.cli import app
from socialrl.dealfile import ME, read_deal
from socialrl.games import Action
from socialrl.language.reading.reader import Candidate, MessageReading
from socialrl.planner.sparring import Sparring, coaching, listening

DEALS = Path(__file__).parents[2] / "examples" / "deals"
CAR, JOB = (read_deal(DEALS / f"{name}.yaml") for name in ("used-car", "job-offer"))


@pytest.fixture(autouse=True)
def quick_hints(monkeypatch):
    monkeypatch.setattr(coaching, "hint", lambda deal: "A hint.")


def spar(*lines, deal=CAR):
    practice = Sparring(deal, persona="tough", seed=2)
    for line in lines:
        practice.say(line)
    return practice


def my_offers(practice):
    return [tuple(offer.terms.values()) for offer in practice.deal.transcript.offers_by(ME)]


def in_doubt(monkeypatch, *prices):
    practice = spar("7000")
    candidates = tuple(Candidate(Action.OFFER, {"price": price}) for price in prices)
    with monkeypatch.context() as patch:
        reading = MessageReading(None, doubt="it is unclear", candidates=candidates)
        patch.setattr(listening, "read_message", lambda *_, **__: reading)
        practice.say("mumble")
    return practice


@pytest.mark.parametrize("line", ["yeah sure", "Yes, that's right!", "go ahead", "ok", "1", "1."])
def test_a_yes_answers_the_question_and_does_not_accept(monkeypatch, line):
    practice = in_doubt(monkeypatch, 7300)
    practice.say(line)
    assert (my_offers(practice), practice.result) == ([(7000,), (7300,)], None)


@pytest.mark.parametrize(
    ("line", "offered", "still_open"),
    [
        ("2", [(7400,)], False),
        ("3", [], False),
        ("4", [], False),
        ("nah, never mind", [], False),
        ("7200", [(7200,)], False),
        ("7", [], True),
        ("yes", [], True),
        ("hello", [], True),
    ],
)
def test_a_doubt_takes_a_number_or_another_wording(monkeypatch, line, offered, still_open):
    practice = in_doubt(monkeypatch, 7300, 7400)
    practice.say(line)
    assert (my_offers(practice)[1:], bool(practice.progress.question)) == (offered, still_open)


@pytest.mark.parametrize(
    ("line", "result"), [("deal", "deal"), ("10000", "deal"), ("walk away", "you walked away")]
)
def test_an_ending_is_confirmed_once_with_its_warning(line, result):
    practice = spar("7000", line)
    assert practice.result is None
    assert ("walk-away point" in practice.transcript[-1].text) == (result == "deal")
    practice.say("yes please")
    assert practice.result == result


@pytest.mark.parametrize(
    "line", ["8400", "yes but only with tyres", "sure?", "not sure", "walk away", "yes no", "👍"]
)
def test_a_line_that_is_no_answer_leaves_the_question_open(line):
    before = spar("7000", "deal").progress
    assert spar("7000", "deal", line).progress == before


@pytest.mark.parametrize("before", [["hint"], ["hello"], ["deal", "hint"]])
def test_ok_after_a_hint_or_small_talk_asks(before):
    practice = spar("7000", *before, "ok")
    assert practice.result is None
    assert "Accept 10,000 EUR" in practice.transcript[-1].text


@pytest.mark.parametrize("line", ["Can I have a hint?", "any advice?", "What should I offer now?"])
def test_a_request_for_a_hint_is_not_sent(line):
    assert [reply.text for reply in spar().say(line)] == ["A hint."]


def test_talk_says_that_it_made_no_offer():
    assert "made no offer" in spar().say("hello")[0].text


def test_whose_terms_stand_is_a_numbered_choice():
    practice = spar("salary 200,000, vacation days 30, remote: full", "195k", "2", deal=JOB)
    theirs = list(practice.deal.talks[2].terms.values())
    assert my_offers(practice) == [(200_000, 30, "full"), (195_000, *theirs[1:])]


def test_each_undo_goes_back_one_turn():
    lines = ["6000, final offer", "hello", "8400"]
    practice = spar(*lines)
    assert practice.result == "deal"
    while lines:
        lines.pop()
        practice.say("undo")
        assert (practice.progress, practice.deal) == (spar(*lines).progress, spar(*lines).deal)
    assert "nothing to undo" in practice.say("undo")[0].text
    assert practice.say("7000") == spar().say("7000")


def test_nothing_is_undone_once_the_limits_are_revealed():
    practice = spar("walk away", "yes")
    practice.debrief()
    practice.say("undo")
    assert practice.result == "you walked away"


def test_replay_reaches_the_same_place():
    lines = ["7000", "deal", "hint", "ok", "no", "7100", "undo"]
    practice = spar()
    practice.replay(lines)
    assert practice.progress == spar(*lines).progress


@pytest.mark.parametrize(
    ("typed", "result"),
    [("8400\nhello\n", "deal"), ("8400\nundo\nwalk away\ny\n", "you walked away")],
)
def test_piped_lines_can_undo_the_end(typed, result):
    arguments = ["spar", str(DEALS / "used-car.yaml"), "--seed", "2", "--json"]
    assert json.loads(CliRunner().invoke(app, arguments, input=typed).stdout)["result"] == result
