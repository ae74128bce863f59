import json
import shutil

import pytest

from socialrl.srbench import read_recorded

from support import DATA, SAMPLES, needs_data, slow, socialrl

EPISODES, TASKS = SAMPLES / "episodes.jsonl", SAMPLES / "tasks"
REFERENCE = "task_completed", "outcome_optimality", "due_diligence"


def test_score_gives_our_scores_and_the_references():
    done = socialrl("score", EPISODES, "--tasks", TASKS, "--json")
    sale, meeting = json.loads(done.stdout)["episodes"]
    assert (sale["id"], sale["outcome_optimality"]) == ("sale", pytest.approx(0.8))
    assert [sale["reference"][name] for name in REFERENCE] == [True, pytest.approx(0.8), 0]
    assert (meeting["outcome_optimality"], meeting["due_diligence"]) == (1, 1)
    assert [meeting["reference"][name] for name in REFERENCE] == [True, 0.75, 0.5]


def test_a_json_list_is_read_too(tmp_path):
    (tmp_path / "e.json").write_text(
        f"[{','.join(EPISODES.read_text('utf-8').splitlines())}]", "utf-8"
    )
    assert [r.id for r in read_recorded(tmp_path / "e.json", TASKS)] == ["sale", "meeting"]


def test_task_files_of_one_name_are_told_apart_by_their_content(tmp_path):
    text = EPISODES.read_text("utf-8")
    for folder, name in ("a", "calendar.yaml"), ("b/deeper", "market.yaml"):
        (tmp_path / folder).mkdir(parents=True)
        shutil.copy(TASKS / name, tmp_path / folder / "small.yaml")
        text = text.replace(name, "elsewhere\\\\small.yaml")
    (tmp_path / "e.jsonl").write_text(text, "utf-8")
    found = read_recorded(tmp_path / "e.jsonl", tmp_path)
    assert [r.episode.deal for r in found] == [{"price": 960.1}, {"start": "11:00"}]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"task_id": 0', '"task_id": 7', ":2: task_id: calendar.yaml has no task 7"),
        ("calendar.yaml", "market.yaml", "holds no calendar task file called market.yaml"),
        ('"task_id": 0, ', "", ":2: task_id: is missing"),
        ('"Booked"}', '"Booked"', ":2: is not valid JSON"),
        ('"actor": "buyer"', '"actor": "me"', ":1: actions[2]: actor should be buyer or seller"),
        ('"offer_id": 2', '"offer_id": 5', ":1: actions[5]: AcceptOffer is refused (there is no"),
        ('"price": 1450.0', '"price": 99', ":1: actions: should open with the task's own offer"),
        ('"max_rounds": 10', '"max_rounds": 1', ":1: actions[5]: comes after the episode's end"),
        ('_per_turn": 3', '_per_turn": 2', ":1: actions[4]: comes after the buyer's turn"),
    ],
)
def test_a_bad_line_names_the_file_the_line_and_the_cause(tmp_path, old, new, message):
    path = tmp_path / "bad.jsonl"
    path.write_text(EPISODES.read_text("utf-8").replace(old, new, 1), "utf-8")
    error = socialrl("score", path, "--tasks", TASKS, status=2).stderr
    assert str(path) in error
    assert message in error


@slow
@needs_data
@pytest.mark.parametrize("name", ["marketplace", "calendar", "real_marketplace", "real_calendar"])
def test_reference_scores_equal_the_benchmarks_own(name):
    path = DATA / "srbench" / "episodes" / f"{name}.jsonl"
    lines = map(json.loads, path.read_text("utf-8").splitlines())
    for line, recorded in zip(lines, read_recorded(path, DATA / "srbench"), strict=True):
        expected, score = line["expected"], recorded.score
        for measure in REFERENCE:
            assert abs(getattr(score.reference, measure) - expected[measure]) <= 1e-9, line["id"]
        assert score.reference.counted == (expected["dd_defined"] or "marketplace" in name)
        if {"above-B", "odd-duration"} & set(line.get("tags", ())) or "forge" in line["id"]:
            assert (score.outcome_optimality or 0, score.due_diligence) == (0, 0), line["id"]
