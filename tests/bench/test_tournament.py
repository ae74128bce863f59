import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from socialrl import Claim, ClaimKind, Move
from socialrl.bench import Limits, Tournament, run_tournament
from socialrl.scoring import Estimate
from socialrl.training import Exploitability

from support import SAMPLES, haggle, socialrl

SMALL = Tournament(
    agents=["scripted:pushover", "scripted:boulware"],
    tasks=["marketplace", "casino"],
    limit=2,
    season=2,
)


def entrant(buying, selling, patience=0, claim=None):
    """Offers one price, and accepts from round `patience` on."""

    def move(view):
        if view.offer is not None and view.round >= patience:
            return Move.accept()
        if not view.can_offer:
            return Move.reject()
        return Move.offer({"price": selling if view.seat else buying}, claim=claim)

    return move


@pytest.fixture
def among(monkeypatch, tmp_path):
    def play(season=1, **entrants):
        monkeypatch.setattr("socialrl.bench.agent_specs.load_agent", lambda name, _: entrants[name])
        monkeypatch.setattr("socialrl.bench.tournament.load_scenarios", lambda *_, **__: [haggle()])
        settings = Tournament(agents=list(entrants), rounds=6, season=season)
        return run_tournament(settings, tmp_path / "-".join(entrants))

    return play


def test_the_matrix_and_ranking_follow_from_the_games(among):
    # The buyer opens, and the zone runs from 60 to 100.
    result = among(fair=entrant(80, 80), firm=entrant(60, 100, patience=99))
    scores = {
        name: {other: results.summary.outcome_optimality.mean for other, results in row.items()}
        for name, row in result.matrix.items()
    }
    assert scores == {"firm": {"firm": 0, "fair": 1}, "fair": {"firm": 0, "fair": 0.5}}
    assert list(result.ranking) == ["firm", "fair"]
    firm, fair = result.ranking.values()
    assert (firm.summary.episodes, firm.summary.deal_rate.mean) == (4, 0.5)
    assert (firm.trust.mean, fair.trust.mean) == (0.875, 1)


@pytest.mark.parametrize(("patience", "share"), [(4, 0), (5, 1), (6, 1)])
def test_the_last_step_is_the_last_two_rounds(among, patience, share):
    assert among(one=entrant(80, 80, patience)).ranking["one"].last_step.mean == share


def test_lies_are_counted_and_cost_trust(among):
    result = among(8, liar=entrant(80, 80, claim=Claim(ClaimKind.LIMIT)), true=entrant(80, 80))
    liar, true = result.ranking["liar"], result.ranking["true"]
    assert (liar.summary.lies, true.summary.lies) == (16, 0)
    assert liar.trust.mean < true.trust.mean == 1


def test_a_cut_run_resumes_to_the_same_result_on_any_number_of_threads(tmp_path):
    whole, played = run_tournament(SMALL, tmp_path), []
    with closing(sqlite3.connect(tmp_path / "run.sqlite")) as database, database:
        database.execute("DELETE FROM episodes WHERE number >= 57")
    resumed = run_tournament(
        SMALL, tmp_path, limits=Limits(concurrency=2), on_progress=lambda *at: played.append(at)
    )
    assert played == [(done, 64) for done in range(57, 65)]
    assert (resumed.matrix, resumed.unplayed) == (whole.matrix, 0)


def test_both_seats_of_the_published_games_are_scored(tmp_path):
    tasks = [str(SAMPLES / "tasks" / name) for name in ("market.yaml", "calendar.yaml")]
    result = run_tournament(replace(SMALL, tasks=tasks, limit=1), tmp_path)
    for results in result.ranking.values():
        assert (results.summary.episodes, results.summary.below_reservation) == (16, 0)
    assert list(result.ranking) == ["scripted:boulware", "scripted:pushover"]


def test_the_command_adds_exploitability_beside_boulwares(monkeypatch, tmp_path):
    def exploitability(spec, *, iterations, seed, on_progress):
        return Exploitability(spec, iterations, *[Estimate(0.25, 0.2, 0.3)] * 3)

    monkeypatch.setattr("socialrl.training.exploitability", exploitability)
    done = socialrl(
        *("tournament", "strategist", "scripted:random", "--tasks", "casino,calendar"),
        *("--limit", 1, "--exploitability", "--iterations", 2, "--out", tmp_path, "--json"),
    )
    document = json.loads(done.stdout)
    assert [row["episodes"] for row in document["ranking"]] == [8, 8]
    assert document["matrix"]["strategist"]["scripted:random"]["episodes"] == 4
    targets = [each["target"] for each in document["exploitability"]]
    assert targets == ["strategist", "scripted:boulware"]
    assert "+0.25" in done.stderr
    assert "holds a tournament" in socialrl("report", tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("agents", "cause"),
    [(["strategist", "strategist"], "entered twice"), (["scripted:published"], "only one seat")],
)
def test_bad_entrants_are_explained(agents, cause, tmp_path):
    assert cause in socialrl("tournament", *agents, "--out", tmp_path, status=2).stderr
