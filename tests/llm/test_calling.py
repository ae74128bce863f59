"""One valid tool call, in three attempts."""

import pytest

from socialrl.games import Tool, ToolCall
from socialrl.llm import Message, load_model
from socialrl.llm.calling import Attempts, ToolCaller, object_schema

from fake_server import FakeServer, calls, calls_in_json, fails, says, tool_call

TOOLS = [
    Tool(
        "bid", "Make a bid.", object_schema({"price": {"type": "number"}}, note={"type": "string"})
    ),
    Tool("accept", "Accept.", object_schema({})),
]
TALK = [
    Message("system", "Buy a bike."),
    Message("user", "Begin."),
    Message("assistant", call=ToolCall("bid", {"price": 1})),
    Message("tool", "They say no."),
]
BID = ToolCall("bid", {"price": 70})


def ask(server, times=1):
    caller = ToolCaller(load_model(server.spec))
    return [caller.call(TALK, TOOLS, seed=0) for _ in range(times)]


def raw_calls(*arguments):
    return says(None, tool_calls=[tool_call("bid", given) for given in arguments])


@pytest.mark.parametrize(
    ("malformed", "problem"),
    [
        (raw_calls('{"price": 7'), "not a valid JSON object"),
        (raw_calls("[70]"), "not a valid JSON object"),
        (raw_calls('{"price": NaN}'), "not a valid JSON object"),
        (raw_calls('{"price": 1e999}'), "not a valid JSON object"),
        (raw_calls('{"price": 70}', '{"price": 80}'), "2 tool calls"),
        (calls("pay", price=70), "no such tool: use bid, accept"),
        (calls("bid", price=70, tip=5), "bid takes only price, note"),
        (calls("bid", price="cheap"), 'bid.price must fit type "number"'),
        (calls("bid"), "'price' is a required property"),
        (says("I accept."), "no tool call"),
        (fails(400, "Failed to call a function", code="tool_use_failed"), "could not parse"),
    ],
)
def test_a_malformed_reply_is_explained_and_tried_again(malformed, problem):
    with FakeServer(malformed, calls("bid", price=70)) as server:
        (attempts,) = ask(server)
    assert attempts.call == BID
    assert [problem in found for found in attempts.problems] == [True]
    assert problem in server.bodies[1]["messages"][-1]["content"]


@pytest.mark.parametrize("given", [{"price": 70}, '{"price": 70, "note": null}'])
def test_parsed_arguments_and_null_for_an_optional_one_are_valid(given):
    with FakeServer(raw_calls(given)) as server:
        assert ask(server) == [Attempts(BID, ())]


def test_the_third_attempt_is_json_but_a_model_that_has_tools_keeps_them():
    def answer(body):
        return raw_calls("{") if "tools" in body else calls_in_json("bid", price=70)

    with FakeServer(answer) as server:
        assert [(a.call, len(a.problems)) for a in ask(server, 2)] == [(BID, 2)] * 2
    assert ["tools" in body for body in server.bodies] == [True, True, False] * 2


@pytest.mark.parametrize(
    ("to_tools", "tries"),
    [
        (says("Let me think about that bike."), 6),
        (fails(400, "gemma does not support tools"), 1),
        (fails(500, "tools param requires --jinja flag"), 1),
        (fails(400, '"auto" tool choice requires --enable-auto-tool-choice'), 2),
    ],
)
def test_tools_that_are_ignored_or_refused_give_way_to_json_for_good(to_tools, tries):
    with FakeServer(
        lambda b: to_tools if "tools" in b else calls_in_json("bid", price=70)
    ) as server:
        assert ask(server, 5) == [Attempts(BID, ())] * 5
    with_tools = ["tools" in body for body in server.bodies]
    assert (sum(with_tools), with_tools[-3:]) == (tries, [False] * 3)
    discovered, remembered = server.bodies[-2:]
    assert discovered == remembered
    assert [m["role"] for m in remembered["messages"]] == ["system", "user", "assistant", "user"]
    assert remembered["response_format"]["json_schema"]["schema"]["type"] == "object"


@pytest.mark.parametrize(
    "unclear", ["I will not accept this", "accept", 'Not {"name": "accept", "arguments": {}}', ""]
)
def test_unclear_text_is_no_move(unclear):
    with FakeServer(says(unclear)) as server:
        (attempts,) = ask(server)
    assert (attempts.call, len(attempts.problems), len(server.bodies)) == (None, 3, 3)


def test_calls_in_the_history_are_signed_once_the_server_asks():
    unsigned = fails(400, "Function call is missing a thought_signature")
    with FakeServer(unsigned, calls("bid", price=70)) as server:
        assert ask(server) == [Attempts(BID, ())]
    before, after = (body["messages"][2]["tool_calls"][0] for body in server.bodies)
    assert set(after) - set(before) == {"extra_content"}
    assert server.bodies[1]["messages"][3]["tool_call_id"] == after["id"]
