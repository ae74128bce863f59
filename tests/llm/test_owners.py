"""Whose each failure is: one example, as a provider words it, for every row of the table."""

import json

import pytest

from socialrl.llm import EpisodeError, Message, RunStopped, load_model
from socialrl.llm.faults import FAULTS, Owner

from fake_server import FakeServer, Raw, fails, says

SECRET = "my limit is 95"
FLAGGED = {"reasons": ["harassment"], "flagged_input": f"credit balance, {SECRET}"}
EXAMPLES = [
    (says(SECRET, finish="length"), "truncated"),
    (says(SECRET, finish="schema_enforcement_failed"), "did not fit"),
    (says(None, finish="function_call_filter: MALFORMED_FUNCTION_CALL"), "could not parse"),
    (says(SECRET, finish="content_filter"), "safety filter"),
    (says(SECRET, finish="model_context_window_exceeded"), "OLLAMA_CONTEXT_LENGTH"),
    (says(SECRET, finish="insufficient_system_resource"), "reply failed"),
    (says(SECRET, finish="something_new"), "not known here"),
    (fails(500, f"error parsing tool call: raw='credit balance, {SECRET}'"), "could not parse"),
    (fails(403, "It requires moderation. Your input was flagged", metadata=FLAGGED), "safety"),
    (fails(402, "Payment required"), "quota is spent"),
    (fails(400, "You have reached your specified API usage limits."), "quota is spent"),
    (fails(403, "Forbidden"), "key is missing"),
    (Raw(400, '[{"error": {"message": "API key not valid."}}]'), "key is missing"),
    (fails(404, "No endpoints found that support your data policy"), "was refused"),
    (fails(404, "No endpoints found for fake."), "is unknown"),
    (fails(400, "fake is not a valid model ID"), "is unknown"),
    (fails(400, "the request exceeds the available context size"), "--max-model-len"),
    (fails(429, "Rate limit reached"), "is busy"),
    (fails(418, f"Something new in '{SECRET}'"), r"status 418: Something new in\)"),
    (Raw(500, f"Unexpected output: {SECRET}"), "server failed"),
]
RAISED = {Owner.RUN: RunStopped}


@pytest.mark.parametrize(
    ("fault", "example"), zip(FAULTS, EXAMPLES, strict=True), ids=lambda x: getattr(x, "cause", "")
)
def test_each_row(fault, example):
    answer, words = example
    with FakeServer(answer) as server:
        model, hello = load_model(server.spec), [Message("user", "Hello")]
        if fault.owner is Owner.AGENT:
            reply = model.reply(hello)
            assert (reply.text, reply.problem) == ("", fault.cause)
            assert words in reply.problem
        else:
            with pytest.raises(RAISED.get(fault.owner, EpisodeError), match=words) as raised:
                model.reply(hello)
            assert fault.cause in str(raised.value)
            assert SECRET not in str(raised.value)
    assert (len(server.bodies) > 1) == (fault.owner is Owner.SERVER)


@pytest.mark.parametrize(
    ("reason", "raised"), [("refusal", EpisodeError), ("schema_enforcement_failed", None)]
)
def test_anthropic_s_stop_reasons(reason, raised):
    call = {"type": "tool_use", "name": "accept", "input": {}}
    with FakeServer(Raw(200, json.dumps({"content": [call], "stop_reason": reason}))) as server:
        model = load_model(f"anthropic:fake@{server.url}")
        if raised:
            with pytest.raises(raised, match="safety filter"):
                model.reply([Message("user", "Hello")])
        else:
            assert model.reply([Message("user", "Hello")]).call is None
