import json

import pytest

from socialrl.agents import load_agent
from socialrl.agents.players import Strategist
from socialrl.bench import Benchmark, run_benchmark
from socialrl.bench.tasks import with_group
from socialrl.deal import MAJORITY, VotingKind
from socialrl.domains import GROUP_DOMAINS, Group, Split, generate
from socialrl.files import InputError
from socialrl.games import Bargaining, play
from socialrl.runs import Run
from socialrl.strategy.checkpoint import load_group_policy, load_policy, save_group_policy

from fake_server import FakeServer, calls, tool_names
from support import committee, socialrl


def test_bench_reports_the_outvoted_and_a_shared_checkpoint(tmp_path):
    options = "--parties", 5, "--voting", "majority", "--limit", 8, "--out", tmp_path
    done = socialrl("bench", "treasury", "casino", *options, "--json")
    summary = json.loads(done.stdout)
    assert (summary["episodes"], summary["shared"]["episodes"]) == (16, 8)
    assert summary["below_reservation"] == summary["shared"]["below_reservation"] == 0
    assert summary["votes"]["outvoted_net_gain"]["mean"] < summary["votes"]["all_net_gain"]["mean"]
    assert summary["domains"]["casino"]["votes"] is None
    assert "In every seat" in done.stderr
    with Run.read(tmp_path / "shared") as run:
        assert run.settings["counterpart"] == "strategist"
        assert {len(record.score.vote.net_gains) for record in run.records()} == {5}


@pytest.mark.parametrize("agent", ["scripted:mix", "scripted:human", "scripted:random"])
def test_scripted_voters_keep_to_their_limits_and_to_the_rules(agent, tmp_path):
    result = run_benchmark(Benchmark(tasks=GROUP_DOMAINS, agent=agent, limit=5), tmp_path)
    assert (result.summary.below_reservation, result.summary.invalid_move_rate.mean) == (0, 0)
    assert result.summary.deals >= 7
    assert result.shared is None


def test_a_model_is_told_the_rule_and_may_abstain(tmp_path):
    def answer(body):
        return calls("abstain" if "abstain" in tool_names(body) else "walk_away")

    with FakeServer(answer) as server:
        benchmark = Benchmark(tasks=["treasury"], agent=server.spec, limit=4, voting="weighted")
        summary = run_benchmark(benchmark, tmp_path).summary
        briefing = json.dumps(server.bodies[0])
    assert "Votes held: holder 1" in briefing
    assert "add up to more than" in briefing
    assert (summary.errors, summary.invalid_move_rate.mean) == (0, 0)
    assert summary.votes.outvoted_rate.mean == summary.deals / 4 > 0


def test_a_group_checkpoint_replaces_the_group_policy_alone(tmp_path):
    mirrored = {name: -array for name, array in load_group_policy().items()}
    save_group_policy(tmp_path / "group-strategist.safetensors", mirrored, {})
    (scenario,) = generate("project", Split.TUNE, 1)

    def episode(agent):
        return play(Bargaining(scenario), [agent] * len(scenario.parties))

    for path in (tmp_path, *tmp_path.iterdir()):
        agent = load_agent(f"strategist:{path}")
        assert all((agent.weights[name] == x).all() for name, x in load_policy().items())
        assert agent.digest != Strategist().digest
        assert episode(agent) != episode(Strategist())


def test_a_group_from_a_file_can_change_its_rule_but_not_its_size():
    assert with_group([committee(3)], Group(voting="majority"))[0].rules.voting == MAJORITY
    for scenario, group, cause in [
        (committee(3), Group(4), "only in treasury and project"),
        (committee(3), Group(voting=VotingKind.WEIGHTED), "no weights"),
        (committee(2), Group(voting=VotingKind.MAJORITY), "three or more"),
    ]:
        with pytest.raises(InputError, match=cause):
            with_group([scenario], group)
