import pytest

from socialrl.games import Tool, ToolCall
from socialrl.llm import Message, ModelOptions, RateLimiter, RunStopped, Usage, load_model

from fake_server import FakeServer, fails

HELLO = [Message("user", "Hello")]
WAIT = Tool("Wait", "End the turn.", {"type": "object", "properties": {}})
THINKING = {"type": "thinking", "thinking": "I can go to 95."}


def message(*blocks, stop="end_turn"):
    usage = {"input_tokens": 5, "cache_read_input_tokens": 95, "output_tokens": 10}
    return {"type": "message", "content": blocks, "stop_reason": stop, "usage": usage}


def model_on(server, **options):
    return load_model(f"anthropic:claude@{server.url}", ModelOptions(**options))


def test_a_talk_with_tools_takes_the_form_of_messages(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-made-up")
    talk = [
        Message("system", "Buy."),
        *HELLO,
        Message("assistant", call=ToolCall("Wait")),
        Message("tool", "Done."),
        Message("user", "Go on."),
    ]
    limiter, call = RateLimiter(), {"type": "tool_use", "id": "a", "name": "Wait", "input": {}}
    with FakeServer(message(THINKING, call)) as server:
        reply = model_on(server, limiter=limiter).reply(talk, tools=[WAIT])
    assert (reply.text, reply.call) == ("", ToolCall("Wait", {}))
    assert limiter.usage == Usage(1, 100, 10, 110)
    assert server.paths == ["/v1/messages"]
    assert "sk-ant-made-up" in str(server.headers[0])
    (body,) = server.bodies
    assert (body["system"], body["tools"][0]["input_schema"]) == ("Buy.", WAIT.parameters)
    _, (used,), (result, more) = (turn["content"] for turn in body["messages"])
    assert (result["tool_use_id"], more["text"]) == (used["id"], "Go on.")


def test_a_schema_is_sent_until_it_is_refused():
    refusal = fails(400, "output_config.format: not available for this model")
    schema = {"type": "object", "properties": {"text": {"type": "string", "maxLength": 9}}}
    with FakeServer(refusal, message({"type": "text", "text": "{}"})) as server:
        assert model_on(server).reply(HELLO, schema=schema).text == "{}"
    assert server.bodies[0]["output_config"]["format"]["schema"]["additionalProperties"] is False
    assert "output_config" not in server.bodies[1]


def test_overload_truncation_and_a_wrong_key():
    answers = fails(529, "Overloaded"), message(THINKING, stop="max_tokens"), fails(401, "No")
    with FakeServer(*answers) as server:
        model = model_on(server)
        assert "truncated" in model.reply(HELLO).problem
        with pytest.raises(RunStopped, match="key is missing or was refused"):
            model.reply(HELLO)
