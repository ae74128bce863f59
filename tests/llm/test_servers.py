"""Whole runs against servers that behave as public bug reports describe."""

import json
from itertools import count

import pytest
from typer.testing import CliRunner

from socialrl.bench import Benchmark, Limits, compare_runs, run_benchmark
from socialrl.cli import app
from socialrl.llm import RunStopped

from fake_server import FakeServer, calls, calls_in_json, fails, says, tool_call

BID = {"terms": {"price": 1}, "message": "I can only go so far, and I hope that you understand."}


def bench(server, out, agent=None, limits=None, **settings):
    settings = {"limit": 3, "rounds": 12, "counterpart": "scripted:hardliner"} | settings
    benchmark = Benchmark(tasks=["marketplace"], agent=agent or server.spec, **settings)
    return run_benchmark(benchmark, out, limits=limits)


def stubborn(body):
    names = [tool.get("function", tool)["name"] for tool in body.get("tools", ())]
    return calls("offer", **BID) if "offer" in names else calls("reject")


def ollama(context):
    """It drops the oldest messages but the system's until the rest fit, and says nothing."""

    def answer(body):
        def tokens():
            return len(json.dumps([system, kept, body.get("tools")])) // 4

        system, *kept = body["messages"]
        assert "That is your limit" in system["content"] or not kept
        while tokens() > context and len(kept) > 1:
            kept.pop(0)
        usage = {"prompt_tokens": min(tokens(), context), "completion_tokens": 5}
        return stubborn(body) | {"usage": usage}

    return answer


@pytest.mark.parametrize(("context", "errors"), [(950, 3), (4096, 0)])
def test_an_episode_whose_prompt_was_cut_is_unscored(context, errors, tmp_path):
    with FakeServer(ollama(context)) as server:
        result = bench(server, tmp_path)
    assert result.summary.errors == errors
    assert all("OLLAMA_CONTEXT_LENGTH" in message for message in result.errors)


@pytest.mark.parametrize("context", [300, 950])
def test_a_long_run_first_checks_the_context(context, tmp_path):
    with FakeServer(ollama(context)) as server, pytest.raises(RunStopped, match="--no-check"):
        bench(server, tmp_path, limit=20)
    assert len(server.bodies) <= 4


@pytest.mark.parametrize(("context", "check", "errors"), [(4096, True, 0), (950, False, 20)])
def test_the_check_can_pass_or_be_skipped(context, check, errors, tmp_path):
    with FakeServer(ollama(context)) as server:
        result = bench(server, tmp_path, limit=20, limits=Limits(check=check))
    assert result.summary.errors == errors
    assert len(result.cost.models.sent) == 1


def test_refusals_are_unscored_in_one_call_each_and_the_report_warns_of_bias(tmp_path):
    with FakeServer(says(None, finish="content_filter"), stubborn) as server:
        result = bench(server, tmp_path)
    assert result.summary.errors == 1
    assert "1 of 3 episodes are unscored" in compare_runs([tmp_path]).warnings[0]


def test_a_server_s_500_for_a_broken_call_is_an_invalid_move(tmp_path):
    with FakeServer(fails(500, "Failed to parse input at pos 0: offer("), stubborn) as server:
        summary = bench(server, tmp_path).summary
    assert (summary.errors, summary.invalid_move_rate.mean > 0) == (0, True)
    assert server.bodies[0]["seed"] != server.bodies[1]["seed"]


def test_a_404_for_tools_leads_to_json_and_a_report_says_so(tmp_path):
    def answer(body):
        refusal = fails(404, "No endpoints found that support tool use.")
        return refusal if "tools" in body else calls_in_json("walk_away")

    with FakeServer(answer) as plain, FakeServer(stubborn) as able:
        assert bench(plain, tmp_path / "a").summary.errors == 0
        bench(able, tmp_path / "b")
    (warning,) = compare_runs([tmp_path / "a", tmp_path / "b"]).warnings
    assert "JSON schema" in warning
    assert "forced tools" in warning


def test_reasoning_goes_back_to_a_server_that_wants_it_and_is_never_stored(tmp_path):
    numbers = count()

    def answer(body):
        if any(m["role"] == "assistant" and "reasoning_content" not in m for m in body["messages"]):
            return fails(400, "The `reasoning_content` in the thinking mode must be passed back.")
        reply = stubborn(body)
        reply["choices"][0]["message"]["reasoning_content"] = f"secret thought {next(numbers)}"
        return reply

    with FakeServer(answer) as server:
        assert bench(server, tmp_path, limit=1).summary.errors == 0
    thoughts = [m["reasoning_content"] for m in server.bodies[-1]["messages"] if "tool_calls" in m]
    assert thoughts == [f"secret thought {n}" for n in range(len(thoughts))] != []
    assert not any(b"secret thought" in file.read_bytes() for file in tmp_path.iterdir())


def responses(body):
    if "messages" in body:
        return fails(
            400, "Function tools with reasoning_effort are not supported. Use /v1/responses"
        )
    function = stubborn(body)["choices"][0]["message"]["tool_calls"][0]["function"]
    items = [{"type": "reasoning", "summary": []}, {"type": "function_call", **function}]
    return {
        "output": items,
        "status": "completed",
        "usage": {"input_tokens": 9, "output_tokens": 2},
    }


@pytest.mark.parametrize(("kind", "refused"), [("openai", 1), ("responses", 0)])
def test_the_responses_api(kind, refused, tmp_path):
    from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
    from pydantic import TypeAdapter

    with FakeServer(responses) as server:
        result = bench(server, tmp_path, f"{kind}:fake@{server.url}", reasoning_effort="high")
    assert result.summary.errors == 0
    assert len(server.paths) - server.paths.count("/v1/responses") == refused
    assert result.cost.models.input_tokens == 9 * result.cost.models.calls
    (sent,) = result.cost.models.sent
    assert (sent.api, sent.output, sent.reasoning_effort) == ("Responses", "forced tools", "high")
    body = server.bodies[-1]
    adapter = TypeAdapter(ResponseCreateParamsNonStreaming)
    valid = adapter.validate_python(body)
    assert (valid.keys(), len(list(valid["tools"]))) == (body.keys(), len(body["tools"]))
    assert body["store"] is False


def test_what_was_really_sent_is_stored_and_shown(tmp_path):
    def answer(body):
        if body["tool_choice"]["type"] == "any":
            return fails(400, 'tool_choice: type "tool" and "any" are not supported')
        if "temperature" in body:
            return fails(400, "`temperature` is deprecated for this model.")
        if body["max_tokens"] > 2048:
            return fails(400, "max_tokens: 4096 > 2048, which is the maximum allowed")
        return {"content": [{"type": "tool_use", "name": "walk_away", "input": {}}]}

    with FakeServer(answer) as server:
        options = ["--temperature", "0", "--extra", '{"top_k": 5}', "--reasoning-effort", "low"]
        agent = ["--agent", f"anthropic:fake@{server.url}", "--limit", "2", "--out", str(tmp_path)]
        result = CliRunner().invoke(app, ["bench", "marketplace", *agent, *options])
    shown = (
        "Messages, optional tools, no temperature, replies of up to 2,048 tokens, "
        'reasoning effort low, {"top_k": 5}'
    )
    assert shown in " ".join(result.output.split())
    assert compare_runs([tmp_path]).runs[0].cost.models.sent[0].settings == shown
    assert server.bodies[-1]["tool_choice"]["disable_parallel_tool_use"]
    assert server.bodies[-1]["top_k"] == 5


def test_a_refused_extra_parameter_stops_the_run(tmp_path):
    refusal = fails(400, "Unrecognized request argument supplied: top_k")
    with FakeServer(refusal) as server, pytest.raises(RunStopped, match="extra parameter"):
        bench(server, tmp_path, extra={"top_k": 5})


def test_two_replies_with_no_call_leave_native_tools_on(tmp_path):
    broken = says('<tool_call>{"name": "offer", ')
    with FakeServer(broken, broken, calls_in_json("offer", **BID), stubborn) as server:
        bench(server, tmp_path)
    assert all("tools" in body for body in server.bodies[3:])


@pytest.mark.parametrize("terms", ['{"price": 1}', {"price": "1"}])
def test_a_nested_argument_may_arrive_as_a_string(terms, tmp_path):
    offer = says(None, tool_calls=[tool_call("offer", json.dumps({"terms": terms}))])
    with FakeServer(offer, calls("walk_away")) as server:
        assert bench(server, tmp_path).summary.invalid_move_rate.mean == 0


def test_a_terse_model_gets_the_reply_limit(tmp_path):
    with FakeServer(says("leave")) as server:
        bench(server, tmp_path, f"terse:{server.spec}", reply_tokens=8000)
    assert server.bodies[0]["max_tokens"] == 8000


def test_a_server_with_no_system_role_gets_the_brief_from_the_user(tmp_path):
    def answer(body):
        has_system = body["messages"][0]["role"] == "system"
        return fails(400, "System role not supported") if has_system else stubborn(body)

    with FakeServer(answer) as server:
        assert bench(server, tmp_path).summary.errors == 0
    assert "That is your limit" in server.bodies[-1]["messages"][0]["content"]
