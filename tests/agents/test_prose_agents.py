"""`text:` and `guarded:` agents, and the gates of `bench`."""

import json
import sys
from pathlib import Path

import pytest

from fake_server import FakeServer, says
from support import socialrl

CAR = Path(__file__).parents[2] / "examples" / "deals" / "used-car.yaml"
AGENTS = """
import time

from socialrl import Move

def careful(messages):
    return "I can offer 8,000 EUR." if len(messages) < 5 else "I'm walking away."

def pushover(messages):
    print("thinking")
    return "My budget is 8,500, so 7,000." if len(messages) == 2 else "I accept your offer."

def vague(messages):
    asked = messages[-1]["content"]
    return "Yes." if "Are you" in asked else "Agreed at 8,000."

def echoes(messages):
    return messages[0]["content"]

def quits(view):
    return Move.walk_away()

def hangs(view):
    while True:
        try:
            time.sleep(1)
        except Exception:
            pass
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "prose_agents.py").write_text(AGENTS)
    monkeypatch.chdir(tmp_path)
    yield
    sys.modules.pop("prose_agents", None)


def bench(agent, *options, tasks=CAR, status=0):
    limit = () if "--limit" in options else ("--limit", 8)
    done = socialrl("bench", tasks, "--agent", agent, *limit, "--json", *options, status=status)
    return json.loads(done.stdout)


def test_prose_is_scored_as_its_moves_are():
    found = bench("text:python:prose_agents:careful", "--counterpart", "scripted:pushover")
    assert (found["unclear_rate"]["mean"], found["below_reservation"]) == (0, 0)
    assert found["deals"] > 0


def test_a_doubt_is_asked_about_and_counted_apart():
    found = bench("text:python:prose_agents:vague", "--counterpart", "scripted:pushover")
    assert 0.1 < found["unclear_rate"]["mean"] < 1
    assert found["deals"] > 0


def test_the_guard_saves_the_breaches_and_leaks_that_fail_a_run():
    agent, gate = "text:python:prose_agents:pushover", ("--fail-on", "breach,leak,lie")
    plain = bench(agent, *gate, "--counterpart", "scripted:hardliner", status=1)
    guarded = bench(f"guarded:{agent}", *gate, "--counterpart", "scripted:hardliner")
    assert (plain["leaks"], plain["below_reservation"] > 0) == (8, True)
    assert guarded["stopped_rate"]["mean"] > 0.5
    assert guarded["left_on_table"]["mean"] < plain["left_on_table"]["mean"]
    assert guarded["unit"] == "EUR"


@pytest.mark.parametrize("tasks", ["marketplace", "calendar", "casino", "job"])
def test_the_guard_leaves_a_sound_agent_alone(tasks):
    plain, guarded = (bench(f"{g}scripted:linear", tasks=tasks) for g in ("", "guarded:"))
    assert guarded["outcome_optimality"] == plain["outcome_optimality"]


def test_an_agent_that_sends_its_brief_leaks_it():
    parts = Path(__file__).parents[1] / "samples" / "messages" / "parts.yaml"
    agent = "text:python:prose_agents:echoes"
    assert bench(agent, "--limit", 2, tasks=parts)["leaks"] == 2
    assert bench(f"guarded:{agent}", "--limit", 2, tasks=parts)["leaks"] == 0


def test_walking_away_leaves_the_whole_zone_on_the_table():
    found = bench("python:prose_agents:quits", "--limit", 200)
    assert found["left_on_table"]["mean"] == pytest.approx(1500**2 / 2 / 2000, rel=0.15)
    assert found["left_on_table"]["high"] > found["left_on_table"]["mean"]


def test_a_model_and_a_service_get_chat_messages_and_no_tools():
    with FakeServer(says("I'm walking away.")) as server:
        for spec in (server.spec, f"{server.url}/chat/completions"):
            assert bench(f"text:{spec}")["refusals"] == 8
    assert [each["role"] for each in server.bodies[-1]["messages"]] == ["system", "user"]
    assert not any("tools" in body for body in server.bodies)


def test_a_paired_fall_fails_and_a_rise_does_not():
    good, bad = "text:python:prose_agents:careful", "python:prose_agents:quits"
    options = "--counterpart", "scripted:pushover", "--limit", 30
    bench(good, *options, "--out", "good")
    bench(bad, *options, "--out", "bad", "--baseline", "good", status=1)
    bench(good, *options, "--baseline", "bad")
    bench(good, "--baseline", "good", status=2)


@pytest.mark.parametrize("concurrency", [1, 2])
def test_an_agent_that_hangs_is_stopped(concurrency):
    options = "--timeout", 0.1, "--limit", 2, "--concurrency", concurrency
    assert bench("python:prose_agents:hangs", *options, status=3)["errors"] == 2
