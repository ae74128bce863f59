import json
import subprocess
import sys
from pathlib import Path

import pytest

from socialrl.agents import load_agent
from socialrl.games import Bargaining, Move, play
from socialrl.llm import EpisodeError

from fake_server import FakeServer, Raw
from support import SAMPLES, committee, haggle, socialrl

ROOT = Path(__file__).resolve().parents[2]
PRICE_TASKS = "marketplace", SAMPLES / "tasks" / "market.yaml"
AGENTS = """
import asyncio, sys
import numpy as np
from socialrl import Move

async def patient(view):
    await asyncio.sleep(0)
    return Move.offer({"price": np.int64(70)})

class Counting:
    moves = 0
    def __call__(self, view):
        self.moves += 1
        return Move.walk_away(f"move {self.moves}")

def broken(view):
    return {}["price"]

async def quitting(view):
    sys.exit(1)

silent = lambda view: None
garbled = lambda view: Move("haggle")
"""


@pytest.fixture
def own(tmp_path, monkeypatch):
    (tmp_path / "own_agents.py").write_text(AGENTS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield lambda name: f"python:own_agents:{name}"
    sys.modules.pop("own_agents", None)


def bench(agent, out, *tasks, status=0):
    arguments = *(tasks or ["marketplace"]), "--limit", 6, "--concurrency", 2, "--json"
    return socialrl("bench", *arguments, "--agent", agent, "--out", out, status=status)


def assert_sound(done):
    summary = json.loads(done.stdout)
    assert summary["deals"] > 0
    assert summary["errors"] == summary["below_reservation"] == 0
    assert summary["invalid_move_rate"]["mean"] == 0


def test_the_python_example(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT / "examples")
    monkeypatch.setattr(sys, "path", list(sys.path))
    assert_sound(bench("python:haggler:negotiate", tmp_path, "craigslist", *PRICE_TASKS))


def test_the_http_example(tmp_path):
    command = [sys.executable, ROOT / "examples" / "service.py", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            assert_sound(bench(service.stdout.readline().strip(), tmp_path, *PRICE_TASKS))
        finally:
            service.kill()


def test_an_async_agent_may_offer_numpy_numbers(own):
    agents = [load_agent(own("patient")), lambda view: Move.accept()]
    assert play(Bargaining(haggle()), agents).deal == {"price": 70}


def test_a_class_starts_afresh_in_each_episode(own):
    agent = load_agent(own("Counting"))
    episodes = [play(Bargaining(haggle()), [agent, agent]) for _ in range(2)]
    assert [episode.events[0].move.text for episode in episodes] == ["move 1", "move 1"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("broken", "raised KeyError: 'price' (own_agents.py, line 17)"),
        ("quitting", "called exit(1)"),
        ("silent", "returned NoneType, not a Move"),
        ("garbled", "no valid move: action: Input should be 'offer'"),
    ],
)
def test_an_agents_failure_is_an_error_episode(own, name, cause):
    done = bench(own(name), "out", status=3)
    summary = json.loads(done.stdout)
    assert (summary["errors"], summary["outcome_optimality"]) == (6, None)
    assert cause in done.stderr


def test_nothing_but_errors_fails_a_gate_or_a_tournament(own):
    size = "--limit", 1
    socialrl("bench", "casino", "--agent", own("broken"), *size, "--fail-under", 0, status=1)
    socialrl("tournament", own("broken"), own("silent"), "--tasks", "casino", *size, status=3)
    socialrl("tournament", own("broken"), "scripted:linear", "--tasks", "casino", *size)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("own_agents", "must be python:MODULE:NAME"),
        ("own_agents:missing", "has no function or class 'missing'"),
        ("no_such_module:play", "No module named 'no_such_module'"),
    ],
)
@pytest.mark.usefixtures("own")
def test_an_agent_that_cannot_be_found_is_bad_input(target, cause):
    assert cause in bench(f"python:{target}", "out", status=2).stderr


def test_a_service_gets_the_documented_view_and_only_its_own_worths():
    with FakeServer(Raw(503), {"action": "walk_away"}) as server:
        assert load_agent(server.url)(Bargaining(committee(2)).view()) == Move.walk_away()
    view = server.bodies[-1]
    table = [{"values": ["site 0"], "worth": 1}, {"values": ["site 1"], "worth": 0.5}]
    assert view["utility"] == {"constant": 0, "terms": [{"issues": ["site"], "table": table}]}
    manual = (ROOT / "docs/agents/own-agent.md").read_text()
    assert [field for field in view if f"`{field}`" not in manual] == []


@pytest.mark.parametrize("answer", [{}, {"action": "buy"}, {"action": "say", "text": 5}])
def test_a_services_malformed_move_costs_the_episode(answer):
    with FakeServer(answer) as server, pytest.raises(EpisodeError, match="no valid move"):
        load_agent(server.url)(Bargaining(haggle()).view())
