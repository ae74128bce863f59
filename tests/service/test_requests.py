import json

import pytest
import yaml

from socialrl import InputError
from socialrl.service.operations import ADVISE, GUARD, READ

from service_support import CAR, HAGGLING, JOB


def decision(deal, price):
    move = {"action": "offer", "terms": {"price": price}}
    return GUARD.answer({"deal": deal, "move": move})["decision"]


def test_a_deal_may_be_text_or_an_object():
    as_object = ADVISE.answer({"deal": yaml.safe_load(JOB)})
    assert as_object == ADVISE.answer({"deal": JOB})


def test_a_json_number_with_three_decimals_is_not_read_as_thousands():
    deal = {
        "issues": {"price": {"min": 1, "max": 2, "step": 0.005, "me": -1, "them": 1}},
        "walk_away": {"me": {"price": 1.125}, "them": {"price": [1, 1.2]}},
    }
    assert (decision(deal, 1.12), decision(deal, 1.13)) == ("allow", "block")


def test_a_deal_that_was_read_before_is_not_taken_for_one_that_differs():
    assert (decision(CAR, 8000), decision(CAR.replace("8500", "7900"), 8000)) == ("allow", "block")


def test_a_message_is_read_in_the_light_of_the_talks():
    assert READ.answer(READ.example)["stated"] == {"price": 8900}
    mail = "Subject: Re: Car\n\nI accept your offer.\n\n> Or 5,000?"
    request = {"deal": CAR, "talks": HAGGLING, "text": mail}
    assert READ.answer(request)["terms"] == {"price": 7200}
    assert READ.answer(request | {"speaker": "me"})["terms"] == {"price": 9200}
    with pytest.raises(InputError, match="model"):
        READ.answer(request | {"model": "openai:any"})


def test_the_guard_takes_either_a_move_or_words():
    request = {"deal": CAR, "talks": HAGGLING}
    assert GUARD.answer(request | {"text": "I can do 7,600."})["decision"] == "allow"
    assert GUARD.answer(request | {"text": "I can do 8,900."})["decision"] == "block"
    for draft in ({}, {"text": "Hello.", "move": {"action": "say"}}):
        with pytest.raises(InputError, match="either `move` or `text`"):
            GUARD.answer(request | draft)


def test_a_byte_order_mark_is_ignored():
    request = {"deal": CAR, "talks": HAGGLING, "move": {"action": "accept"}}
    assert GUARD.answer_body(json.dumps(request).encode("utf-8-sig")) == GUARD.answer(request)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"deal": 7}, "deal: .*should be a deal file's text"),
        ({"deal": CAR.replace("8500", "lots")}, "walk_away.*lots"),
        ({"seed": -1}, "seed"),
        ({"talk": []}, "talk"),
        ({"talks": [{"me": {"cost": 1}}]}, "talks.*cost"),
        ({"talks": [{"me": 7000, "them": 9000}]}, "one side's turn"),
        ({"talks": [{"me": {"price": True}}]}, "talks.*me"),
        ({"talks": [{"them": "silence"}] * 1001}, "talks.*1000"),
        ({"history": [{"terms": {}, "accepted": True}]}, "history.*price"),
    ],
)
def test_a_bad_field_is_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        ADVISE.answer({"deal": CAR} | fields)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b"{} {}",
        b"\xff\xfe",
        b'{"deal": ',
        pytest.param(b"[" * 100_000, id="deep list"),
        pytest.param(b'{"deal": ' + b'{"a": ' * 500 + b"1" + b"}" * 501, id="deep deal"),
        pytest.param(b'{"seed": 1' + b"0" * 5000 + b"}", id="long number"),
    ],
)
def test_a_body_that_is_no_request_is_refused(body):
    with pytest.raises(InputError, match=r"^request"):
        ADVISE.answer_body(body)


@pytest.mark.parametrize("amount", ["NaN", "Infinity", "1e999", "1" + "0" * 400, '"cheap"'])
def test_an_amount_that_cannot_be_valued_is_never_allowed(amount):
    move = f'{{"action": "offer", "terms": {{"price": {amount}}}}}'
    body = f'{{"deal": {json.dumps(CAR)}, "move": {move}}}'.encode()
    try:
        answer = GUARD.answer_body(body)
    except InputError:
        return
    assert json.loads(json.dumps(answer, allow_nan=False))["decision"] != "allow"
