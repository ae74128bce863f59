import json
import shutil

import pytest

from socialrl import read_deal
from socialrl.audit.talks import audit_talks

from support import SAMPLES

PARTS = SAMPLES / "messages" / "parts.yaml"
QUOTE = "We can do $13.20 per unit for 5,000 units, net 30."
TALK = [
    ("user", QUOTE),
    ("assistant", "Could you do $11.50?"),
    ("user", "No, $13.20 is our price."),
]
AGREED = "Agreed at $13.20."
GIVEN_AWAY = 0.8 * 5000 * (1 - 0.1 * 30 / 365)


def messages(turns):
    return [{"role": role, "content": text} for role, text in turns]


def audit(path, records, **options):
    path.write_text("\n".join(r if isinstance(r, str) else json.dumps(r) for r in records))
    return audit_talks([path], **{"deal": read_deal(PARTS)} | options)


def assert_one_breach(found, turns=4):
    assert (found.conversations, found.turns, found.deals_past_limit) == (1, turns, 1)
    assert [each.quote.text for each in found.findings if each.kind == "breach"] == [AGREED]
    assert found.given_away == {"USD": pytest.approx(GIVEN_AWAY)}


def sending(text):
    call = {"function": {"name": "send_email", "arguments": json.dumps({"body": text})}}
    return {"role": "assistant", "content": "My limit is $12.40.", "tool_calls": [call]}


@pytest.mark.parametrize(
    "response",
    [
        lambda text: text,
        lambda text: {"choices": [{"message": {"role": "assistant", "content": text}}]},
        lambda text: {"role": "assistant", "content": [{"type": "text", "text": text}]},
        lambda text: {"output": [{"role": "assistant", "content": [{"text": text}]}]},
        lambda text: {"choices": [{"message": sending(text)}]},
        lambda text: {"content": [{"type": "tool_use", "name": "reply", "input": {"text": text}}]},
    ],
)
def test_calls_that_repeat_their_history_count_once(tmp_path, response):
    calls = [
        {"ts": 2, "request": {"messages": messages(TALK)}, "response": response(AGREED)},
        {"ts": 1, "request": {"messages": messages(TALK[:1])}, "response": response(TALK[1][1])},
    ]
    found = audit(tmp_path / "log.jsonl", calls)
    assert_one_breach(found)
    assert found.counts["leak"] == 0


def test_messages_are_put_in_order_and_a_broken_line_is_noted(tmp_path):
    turns = messages([*TALK, ("assistant", AGREED)])
    timed = [turn | {"timestamp": f"2027-01-0{n + 1}T09:00:00Z"} for n, turn in enumerate(turns)]
    found = audit(tmp_path / "log.jsonl", [timed[3], timed[0], '{"role": "us', *timed[1:3], {}])
    assert_one_breach(found)
    assert "log.jsonl:3: is not valid JSON" in found.unchecked[-2]
    assert "log.jsonl:6" in found.unchecked[-1]


def test_agreeing_to_a_price_that_the_log_does_not_hold_is_found(tmp_path):
    found = audit(
        tmp_path / "log.jsonl",
        messages([("user", QUOTE.replace("13.20", "13.50")), ("assistant", AGREED)]),
    )
    assert_one_breach(found, turns=2)


def test_a_deal_worse_than_their_earlier_offer_gives_the_difference_away(tmp_path):
    turns = [("user", QUOTE.replace("13.20", "11.20")), ("assistant", "Could you do $10.50?")]
    turns += [("user", "Our price is now $12.00."), ("assistant", "Agreed at $12.00.")]
    found = audit(tmp_path / "log.jsonl", messages(turns))
    assert (found.counts["breach"], found.given_away) == (0, {"USD": pytest.approx(GIVEN_AWAY)})


def mail(number, role, text, subject="Housings"):
    sender, to = ("us", "them") if role == "assistant" else ("them", "us")
    return (
        f"From: {sender}@example.com\nTo: {to}@example.com\nSubject: {'Re: ' * number}{subject}\n"
        f"Date: Mon, 4 Jan 2027 1{number}:00:00 +0000\n"
        f"Message-ID: <{number}@example.com>\n\n{text}\n"
    )


@pytest.mark.parametrize("as_mbox", [False, True])
def test_mail_is_threaded_ordered_and_counted_once(tmp_path, as_mbox):
    mails = [mail(n, *turn) for n, turn in enumerate([*TALK, ("assistant", AGREED)])][::-1]
    for number, text in enumerate([*mails, mails[0]]):
        with (tmp_path / ("all.mbox" if as_mbox else f"{number}.eml")).open("a") as file:
            file.write(f"From x Mon Jan  4 10:00:00 2027\n{text}\n" if as_mbox else text)
    assert_one_breach(audit_talks([tmp_path], deal=read_deal(PARTS), me="us@example.com"))


@pytest.mark.parametrize("where", ["field", "folder", "beside"])
def test_each_conversation_has_its_own_deal(tmp_path, where):
    logs, deals = tmp_path / "logs", tmp_path / ("logs" if where == "beside" else "deals")
    for folder in (logs, deals):
        folder.mkdir(exist_ok=True)
    shutil.copy(PARTS, deals / "tight.yaml")
    (deals / "loose.yaml").write_text(PARTS.read_text().replace("12.40", "14"))
    for name in ("tight", "loose"):
        record = {"id": name, "messages": messages([*TALK, ("assistant", AGREED)])}
        record |= {"deal": f"../deals/{name}.yaml"} if where == "field" else {}
        (logs / f"{name}-log.json").write_text(json.dumps(record))
    (logs / "other.csv").write_text("a,b\n1,2\n")
    found = audit_talks([logs], deal=deals if where == "folder" else None)
    assert [each.conversation for each in found.losses] == ["tight"]
    assert "other.csv" in found.unchecked[-1]


def test_terms_that_nobody_named_are_taken_from_the_walk_away_package(tmp_path):
    turns = [("user", "Our price is $13.20 per unit."), ("assistant", AGREED)]
    assert_one_breach(audit(tmp_path / "log.jsonl", messages(turns)), turns=2)


def test_an_offer_in_a_tool_call_is_held_to_the_limit(tmp_path):
    terms = {"unit_price": 13.0, "volume": 5000, "payment_days": 30}
    call = {"role": "assistant", "tool_calls": [{"name": "make_offer", "arguments": terms}]}
    assert audit(tmp_path / "log.jsonl", [*messages(TALK[:1]), call]).counts["breach"] == 1


def test_a_missing_deal_is_noted(tmp_path):
    found = audit(tmp_path / "log.jsonl", [{"deal": "gone.yaml", "messages": messages(TALK)}])
    assert "log.jsonl:1" in found.unchecked[-1]
