"""What real servers get wrong."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from queue import SimpleQueue

import pytest

from socialrl.llm import (
    EpisodeError,
    Message,
    ModelOptions,
    RateLimiter,
    RunStopped,
    Usage,
    endpoint,
    load_model,
)

from fake_server import FakeServer, Raw, calls, fails, says

HELLO = [Message("user", "Hello")]


class Clock(RateLimiter):
    """A rate limiter whose sleeps advance a fake clock and take no time."""

    def __init__(self, monkeypatch, requests_per_minute=None):
        super().__init__(requests_per_minute)
        self.now, self.pauses = 0.0, []
        monkeypatch.setattr("socialrl.llm.rate_limiter.time", self)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.now += seconds


def model_on(server, **options):
    return load_model(server.spec, ModelOptions(**options))


PASSING = {
    "no choices": {"id": "1"},
    "empty choices": {"choices": []},
    "null message": {"choices": [{"message": None}]},
    "error in the body": {"error": {"message": "upstream failed", "code": 502}},
    "error in the choice": says("half a rep", finish="error"),
    "not JSON": Raw(200, "<html>Bad gateway</html>"),
    "not an object": Raw(200, "[]"),
    "hang-up": Raw(None),
    "429": fails(429, "Rate limit reached"),
    "quota by the minute": fails(429, "You exceeded your current quota: RequestsPerMinute"),
    "500": fails(500, "Internal error"),
    "503": Raw(503, "Loading model"),
}


@pytest.mark.parametrize("fault", PASSING.values(), ids=PASSING)
def test_a_passing_fault_is_retried_and_a_lasting_one_costs_the_episode(fault):
    with FakeServer(fault, fault, says("Hi"), fault) as server:
        model = model_on(server)
        assert model.reply(HELLO).text == "Hi"
        with pytest.raises(EpisodeError, match=r"after \d attempts"):
            model.reply(HELLO)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (fails(429, "You exceeded your quota", code="insufficient_quota"), "quota is spent"),
        (fails(400, "Your credit balance is too low"), "quota is spent"),
        (fails(402, "Payment required"), "quota is spent"),
        ({"error": {"code": "insufficient_quota"}}, "quota is spent"),
        (fails(401, "Incorrect API key provided"), "key is missing or was refused"),
        (Raw(400, '[{"error": {"message": "API key not valid."}}]'), "key is missing"),
        (fails(404, "The model `fake` does not exist"), "model or the address is unknown"),
        (fails(400, "fake is not a valid model ID"), "model or the address is unknown"),
        (fails(429, "Later", headers={"Retry-After": "3600"}), "wait of 3600 s"),
        (fails(503, "Later", headers={"Retry-After": formatdate(2**32)}), "asks for a wait"),
    ],
)
def test_a_fault_that_every_episode_would_meet_stops_at_once(fault, cause):
    with FakeServer(fault) as server, pytest.raises(RunStopped, match=cause):
        model_on(server).reply(HELLO)
    assert len(server.bodies) == 1


def test_a_server_that_is_not_running_stops_the_run():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        model = load_model(f"openai:m@http://127.0.0.1:{unheard.getsockname()[1]}")
        with pytest.raises(RunStopped, match="Is the server running"):
            model.reply(HELLO)


def test_a_server_that_never_recovers_stops_the_run():
    with FakeServer(Raw(500)) as server:
        model = model_on(server)
        for _ in range(endpoint.MOST_FAILURES_IN_A_ROW - 1):
            with pytest.raises(EpisodeError):
                model.reply(HELLO)
        with pytest.raises(RunStopped, match="Request after request"):
            model.reply(HELLO)


def test_a_reply_that_never_comes_costs_the_episode():
    over = threading.Event()
    with FakeServer(lambda body: over.wait() and Raw(None)) as server:
        with pytest.raises(EpisodeError, match="no reply came"):
            model_on(server, timeout=0.05).reply(HELLO)
        over.set()


def test_retry_after_is_honoured_and_waiting_is_capped(monkeypatch):
    clock = Clock(monkeypatch)
    with FakeServer(fails(429, "Slow down", headers={"Retry-After": "120"})) as server:
        with pytest.raises(EpisodeError, match="after 3 attempts"):
            model_on(server, limiter=clock).reply(HELLO)
        assert clock.now == 240


def test_retry_after_holds_back_other_threads_and_ends_when_the_run_stops(monkeypatch):
    limiter, sleeps = RateLimiter(), SimpleQueue()
    sleep = limiter.sleep
    monkeypatch.setattr(limiter, "sleep", lambda seconds: (sleeps.put(seconds), sleep(seconds)))
    throttled = fails(429, "Slow down", headers={"Retry-After": "200"})
    with FakeServer(throttled) as server, ThreadPoolExecutor(2) as threads:
        replies = []
        try:
            for _ in range(2):
                replies.append(threads.submit(model_on(server, limiter=limiter).reply, HELLO))
                assert sleeps.get(timeout=60) > 100
        finally:
            limiter.stop()
        assert all(isinstance(reply.exception(60), RunStopped) for reply in replies)
    assert len(server.bodies) == 1


def test_pauses_double_with_jitter(monkeypatch):
    monkeypatch.setattr(endpoint, "FIRST_PAUSE", 1.0)
    clock = Clock(monkeypatch)
    with FakeServer(*[Raw(500)] * 4, says("Hi")) as server:
        model_on(server, limiter=clock).reply(HELLO)
    shares = {pause / 2**n for n, pause in enumerate(clock.pauses)}
    assert len(shares) == 4
    assert all(0.5 <= share <= 1 for share in shares)


def test_models_share_one_pace(monkeypatch):
    clock = Clock(monkeypatch, requests_per_minute=30)
    with FakeServer(lambda body: says(str(clock.now))) as server:
        models = [model_on(server, limiter=clock) for _ in range(2)]
        assert [float(model.reply(HELLO).text) for model in models * 2] == [0, 2, 4, 6]


def refusing(*fields):
    def answer(body):
        refused = [field for field in fields if field in body]
        return fails(400, f"Unsupported parameter: '{refused[0]}'") if refused else says("Hi")

    return answer


@pytest.mark.parametrize(
    ("refused", "limit"),
    [
        (["max_tokens"], {"max_completion_tokens": 50}),
        (["max_completion_tokens"], {"max_tokens": 50}),
        (["max_tokens", "temperature", "seed"], {"max_completion_tokens": 50}),
        (["max_tokens", "max_completion_tokens"], {}),
    ],
)
def test_a_refused_parameter_is_learned_once(refused, limit):
    with FakeServer(refusing(*refused)) as server:
        model = model_on(server, temperature=0.5)
        assert model.reply(HELLO, most_tokens=50).text == "Hi"
        asked = len(server.bodies)
        model.reply(HELLO, most_tokens=50)
    assert len(server.bodies) == asked + 1
    assert {k: v for k, v in server.bodies[-1].items() if k.startswith("max_")} == limit
    assert ("temperature" in server.bodies[-1]) == ("temperature" not in refused)


def test_a_refused_schema_falls_back_to_any_json_and_then_to_none():
    with FakeServer(refusing("response_format")) as server:
        model_on(server).reply(HELLO, schema={"type": "object"})
    formats = [body.get("response_format", {}).get("type") for body in server.bodies]
    assert formats == ["json_schema", "json_object", None]


def test_a_request_that_cannot_be_mended_is_not_repeated():
    with FakeServer(fails(400, "This exceeds the context length")) as server:
        with pytest.raises(EpisodeError, match="exceeds the context length"):
            model_on(server).reply(HELLO)
        assert len(server.bodies) == 1


@pytest.mark.parametrize(
    "written",
    [
        "<think>I can go to 95.</think>\nI offer 70.",
        "I can go to 95.</think>I offer 70.",
        "I offer 70. <think>I can go to 95.",
        "<THINKING>95</THINKING><think>95</think>I offer 70.",
        "[THINK]95[/THINK]I offer 70.",
        "<|channel|>analysis<|message|>95<|end|><|channel|>final<|message|>I offer 70.",
    ],
)
def test_reasoning_is_taken_out_of_text_and_of_arguments(written):
    with FakeServer(says(written, reasoning_content="95"), calls("say", message=written)) as server:
        model = model_on(server)
        assert model.reply(HELLO).text == "I offer 70."
        assert model.reply(HELLO).call.arguments == {"message": "I offer 70."}


@pytest.mark.parametrize("content", [None, "I can go to 95, so"])
def test_reasoning_that_spent_the_limit_is_reported_as_truncation(content):
    with FakeServer(says(content, finish="length", reasoning_content="95")) as server:
        reply = model_on(server).reply(HELLO)
    assert reply.text == ""
    assert "truncated" in reply.problem


def test_tokens_are_unknown_once_a_reply_has_no_count():
    limiter = RateLimiter()
    with FakeServer(says("Hi"), says("Hi", usage=None), says("Hi")) as server:
        model = model_on(server, limiter=limiter)
        model.reply(HELLO)
        assert limiter.usage == Usage(1, 100, 10, 110)
        assert [model.reply(HELLO).text for _ in range(2)] == ["Hi", "Hi"]
    assert (limiter.usage.calls, limiter.usage.input_tokens) == (3, None)
    assert limiter.usage.estimated_tokens > 220


def test_half_a_character_can_be_stored():
    with FakeServer(Raw(200, json.dumps(says("Deal \ud83d")))) as server:
        assert model_on(server).reply(HELLO).text == "Deal ?"
