import json
import shutil
import sys
from itertools import combinations
from pathlib import Path

import pytest

from socialrl.bench.tasks import load_scenarios
from socialrl.cli.options import listed_names
from socialrl.domains import Split, generate
from socialrl.files import InputError
from socialrl.finetune.matches import held_out_matches
from socialrl.training import Training

from support import socialrl

LEASE = "python:own_domain:lease"
DOMAINS = """
import random
from dataclasses import replace
from socialrl.deal import Party, Table, Utility
from support import committee, haggle

def with_first(scenario, **changes):
    first, *others = scenario.parties
    return replace(scenario, parties=(replace(first, **changes), *others))

def Limits(rng):
    scenario = haggle(rounds=int(rng.integers(4, 9)))
    return replace(with_first(scenario, reservation=rng.integers(30)), domain="casino")

council = lambda rng: committee(4, rng.uniform(0, 0.1))
broken = lambda rng: haggle(rounds=0)
silent = lambda rng: None
unseeded = lambda rng: haggle(100 + random.random())
mixed = lambda rng: committee(int(rng.integers(2, 4)), rng.random())
short = lambda rng: with_first(committee(3), utility=Utility((Table((0,), rng.random(2)),)))
undefined = lambda rng: with_first(haggle(), reservation=float("nan"))
constant = lambda rng: committee(2)
"""


@pytest.fixture(autouse=True)
def _in_a_users_folder(tmp_path, monkeypatch):
    shutil.copy(Path(__file__).parents[2] / "examples" / "own_domain.py", tmp_path)
    (tmp_path / "Mine.py").write_text(DOMAINS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for module in ("own_domain", "Mine"):
        sys.modules.pop(module, None)


def edit_the_example():
    with Path("own_domain.py").open("a") as file:
        file.write("LANDLORDS_SHARE[1] = 0.4\n")


def bench(task, out, status=0):
    arguments = "--agent", "scripted:linear", "--limit", 4, "--out", out, "--json"
    return socialrl("bench", task, *arguments, status=status)


def test_splits_share_no_preferences_though_only_a_reservation_value_varies():
    limits = [
        {
            scenario.parties[0].reservation
            for seed in (0, 1)
            for scenario in generate("python:Mine:Limits", split, 50, seed)
        }
        for split in Split
    ]
    assert all(one.isdisjoint(other) for one, other in combinations(limits, 2))
    assert set.union(*limits) == set(range(30))


def test_a_seed_gives_one_sequence_under_the_domains_own_name():
    short, long = (generate(LEASE, Split.TEST, count, seed=3) for count in (2, 4))
    assert [s.reservations.tolist() for s in short] == [s.reservations.tolist() for s in long[:2]]
    assert (long[3].domain, long[3].id) == (LEASE, f"{LEASE}/test/3/3")


@pytest.mark.parametrize("task", [LEASE, "python:Mine:Limits", "python:Mine:council"])
def test_bench_plays_it(task):
    summary = json.loads(bench(task, "out").stdout)
    assert (summary["episodes"], summary["errors"]) == (4, 0)
    assert summary["deals"] > 0


def test_analyze_export_and_finetune_read_it():
    assert json.loads(socialrl("analyze", LEASE, "--json").stdout)["outcomes"] == 81 * 5 * 3
    socialrl("export", LEASE, "--episodes", 2, "--agent", "scripted:linear", "--out", "sft.jsonl")
    lines = map(json.loads, Path("sft.jsonl").read_text().splitlines())
    assert [line["scenario"].split("/")[:2] for line in lines] == [[LEASE, "train"]] * 2
    (match,) = held_out_matches([LEASE], "self", None, 1, seed=0)
    assert match.trial.scenario.id == f"{LEASE}/test/0/0"


@pytest.mark.parametrize(
    "command",
    [
        ["bench", LEASE, "--agent", "scripted:linear"],
        ["tournament", "scripted:linear", "scripted:boulware", "--tasks", LEASE],
    ],
    ids=lambda command: command[0],
)
def test_a_run_is_resumed_only_until_the_module_changes(command):
    for _ in range(2):
        socialrl(*command, "--limit", 1, "--out", "out")
    edit_the_example()
    assert "domain_digests" in socialrl(*command, "--limit", 1, "--out", "out", status=2).stderr


def test_runs_on_two_versions_are_not_paired():
    bench(LEASE, "old")
    edit_the_example()
    bench(LEASE, "new")
    (apart,) = json.loads(socialrl("report", "old", "new", "--json").stdout)["unpaired"]
    assert apart["reason"] == f"they played different versions of {LEASE}"


def test_training_keeps_the_case_sorts_by_size_and_notes_the_version():
    training = Training(domains=listed_names(f"Casino, python:Mine:council,{LEASE}"))
    assert training.two_party_domains == ["casino", LEASE]
    assert training.group_domains == ["python:Mine:council"]
    edit_the_example()
    assert Training(domains=[LEASE]).domain_digests[LEASE] != training.domain_digests[LEASE]
    with pytest.raises(InputError, match="parties and voting are for treasury"):
        Training(domains=["python:Mine:council"], parties=5)


@pytest.mark.parametrize("job", ["sweep", "transfer"])
def test_studies_refuse_it(job):
    assert "only built-in domains" in socialrl(job, "--domains", LEASE, status=2).stderr


def test_code_that_a_stored_run_names_is_not_loaded():
    bench(LEASE, "theirs")
    del sys.modules["own_domain"]
    socialrl("audit", "talks", "theirs", "--json")
    socialrl("report", "theirs")
    with pytest.raises(InputError, match="is not loaded here"):
        load_scenarios([LEASE], Split.TEST, 1, 0)
    assert "own_domain" not in sys.modules


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("Mine", "must be python:MODULE:NAME"),
        ("Mine.py:Limits", "name the module as `import` does"),
        ("Mine:limits", "has no function or class 'limits'"),
        ("Mine:broken", "raised InputError: rounds must be from 1"),
        ("Mine:silent", "returned NoneType, not a Scenario"),
        ("Mine:unseeded", "gave two scenarios for one seed"),
        ("Mine:mixed", "mixes two parties with groups"),
        ("Mine:short", "a party's utility does not fit the issues: IndexError"),
        ("Mine:undefined", "needs a finite reservation value"),
        ("Mine:constant", "none of 1,000 scenarios fell in the"),
    ],
)
def test_a_faulty_domain_is_explained(target, cause):
    with pytest.raises(InputError) as raised:
        [generate(f"python:{target}", split, 20) for split in Split]
    assert str(raised.value).startswith(f"python:{target}: ")
    assert cause in str(raised.value)


def test_an_error_inside_the_package_is_placed_in_the_users_file():
    Path("own_domain.py").write_text("from socialrl.deal import Rules\n\nRules(rounds=0)\n")
    assert "(own_domain.py, line 3)" in " ".join(bench(LEASE, "out", status=2).stderr.split())
