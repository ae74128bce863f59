"""SmolLM2-135M, on llama.cpp and in this process. `.ci/run` sets up both."""

import json
import os
import socket
import subprocess
import time
from contextlib import suppress

import httpx2
import pytest

from socialrl import ME, THEM, Talk, parse_deal, read_message
from socialrl.bench import Benchmark, run_benchmark
from socialrl.files import InputError
from socialrl.games import Tool, ToolCall
from socialrl.llm import Message, ModelOptions, RateLimiter, load_model
from socialrl.llm.calling import ToolCaller, object_schema

from service_support import CAR
from support import SAMPLES

SERVER, GGUF, HF_MODEL = (
    os.environ.get(f"SOCIALRL_TEST_{name}") for name in ("LLAMA_SERVER", "GGUF", "HF_MODEL")
)
needs_llama = pytest.mark.skipif(
    not (SERVER and GGUF), reason="needs SOCIALRL_TEST_LLAMA_SERVER and SOCIALRL_TEST_GGUF"
)
needs_hf = pytest.mark.skipif(not HF_MODEL, reason="needs the hf extra and SOCIALRL_TEST_HF_MODEL")
QUESTION = [Message("system", "You buy bikes."), Message("user", "Bid for this bike.")]


@pytest.fixture(scope="module")
def llama():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c 8192 -np 1 -t 1 --jinja --offline --no-webui"
    with subprocess.Popen([SERVER, "-m", GGUF, *options.split()]) as server:
        try:
            wait_until_healthy(server, f"http://127.0.0.1:{port}/health")
            yield f"openai:smol@http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def wait_until_healthy(server, url):
    for _ in range(600):
        assert server.poll() is None, "llama-server has exited"
        with suppress(httpx2.TransportError):
            if httpx2.get(url).is_success:
                return
        time.sleep(0.1)
    pytest.fail("llama-server did not start")


@needs_llama
def test_llama_cpp_plays_whole_episodes(llama, tmp_path):
    tasks = [str(SAMPLES / "tasks" / name) for name in ("market.yaml", "calendar.yaml")]
    benchmark = Benchmark(tasks=tasks, limit=1, rounds=4, steps=1, agent=llama, reply_tokens=160)
    result = run_benchmark(benchmark, tmp_path)
    assert (result.summary.episodes, result.errors) == (2, {})
    assert result.summary.invalid_move_rate.mean < 1
    assert result.cost.models.input_tokens > result.cost.models.output_tokens > 0


@needs_llama
def test_a_small_model_on_llama_cpp_reads_a_message_right_or_is_doubted(llama):
    limiter = RateLimiter()
    model = load_model(llama, ModelOptions(limiter=limiter))
    talks = [Talk(THEM, {"price": 9200}), Talk(ME, {"price": 7200})]
    for text in ("I can do 8,900.", "Ich kann Ihnen das Auto für 8.900 € geben.", "最低8900欧元。"):
        reading = read_message(parse_deal(CAR), text, talks, model=model)
        assert reading.doubt or (reading.action, reading.terms) == ("offer", {"price": 8900})
    assert limiter.usage.output_tokens > 0


@pytest.fixture(scope="module")
def local():
    limiter = RateLimiter()
    return load_model(f"hf:{HF_MODEL}", ModelOptions(limiter=limiter)), limiter


@needs_hf
def test_a_local_model_keeps_to_a_schema_and_to_its_seed(local):
    model, limiter = local
    schema = object_schema({"price": {"type": "integer", "minimum": 10, "maximum": 99}})
    first, again = (model.reply(QUESTION, schema=schema, seed=1) for _ in range(2))
    assert first == again
    assert 10 <= json.loads(first.text)["price"] <= 99
    assert limiter.usage.input_tokens > limiter.usage.output_tokens > 0


@needs_hf
def test_a_local_model_with_no_tools_in_its_template_calls_them_in_json(local):
    tools = [Tool("bid", "Make a bid.", object_schema({"price": {"enum": [50, 60]}}))]
    attempts = ToolCaller(local[0]).call(QUESTION, tools, seed=0)
    assert (attempts.call.name, attempts.problems) == ("bid", ())


@needs_hf
@pytest.mark.parametrize(
    "written",
    [
        '<think>95</think><tool_call>{"name": "bid", "arguments": {"price": 50}}</tool_call>',
        '{"name": "bid", "parameters": {"price": 50}}',
    ],
)
def test_calls_are_read_where_the_template_has_tools(local, written, monkeypatch):
    model, tokenizer = local[0], local[0]._tokenizer
    tokens = [*tokenizer.encode(written), tokenizer.eos_token_id]
    monkeypatch.setattr(tokenizer, "chat_template", "{{ tools }}" + tokenizer.chat_template)
    monkeypatch.setattr(model, "_generate", lambda *request: tokens)
    reply = model.reply(QUESTION, tools=[Tool("bid", "Make a bid.", {})])
    assert reply.call == ToolCall("bid", {"price": 50})


@needs_hf
def test_a_local_model_reports_truncation(local):
    assert "truncated" in local[0].reply(QUESTION, most_tokens=2).problem


@needs_hf
def test_a_folder_that_holds_no_model_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        load_model(f"hf:{tmp_path}")
