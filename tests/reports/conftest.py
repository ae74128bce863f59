import pytest

from socialrl.games import Ending, Episode, Event, Move
from socialrl.runs import Meter, Record, Run
from socialrl.scoring import Score

SETTINGS = {
    "job": "bench",
    "agent": "openai:small",
    "counterpart": "scripted:mix",
    "tasks": ["job"],
    "trials": 1,
    "seed": 0,
    "split": "test",
    "rounds": None,
    "breakdown": None,
    "task_digests": [],
    "agent_digests": [None, None],
}


@pytest.fixture
def store(tmp_path):
    """Stores a made-up run. An episode is its Outcome Optimality, None for an error, or a dict."""

    def store(name, episodes, /, **settings):
        with Run.resume(tmp_path / name, SETTINGS | settings, Meter()) as run:
            for number, given in enumerate(episodes):
                fields = given if isinstance(given, dict) else {"outcome_optimality": given}
                run.add(record(number, **fields))
        return tmp_path / name

    return store


def record(number, outcome_optimality=0.5, scenario=None, seat=0, seed=0, events=(), **scores):
    about = number, scenario or f"s{number}", "job", seat, seed
    if outcome_optimality is None:
        return Record(*about, error="the server <b>hung up</b>")
    usual = {
        "deal": True,
        "below_reservation": False,
        "counterpart_satisfaction": 1 - outcome_optimality,
        "due_diligence": 1.0,
        "checks": {"checked_constraints": True},
        "pareto_optimal": True,
        "paper_reward": None,
    }
    deal = {"price": 1200.5}
    episode = Episode(tuple(events) or (Event(1, 0, Move.offer(deal)),), Ending.DEAL, deal)
    return Record(*about, Score(outcome_optimality=outcome_optimality, **usual | scores), episode)
