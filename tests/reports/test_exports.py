import csv
import json

import pytest

from socialrl.bench import compare_runs
from socialrl.games import Event, Move
from socialrl.reports import episodes_csv, episodes_jsonl
from socialrl.scoring import LIE, Mark


def rows_of(run):
    content = episodes_csv(compare_runs([run]))
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(content.decode("utf-8-sig").splitlines(keepends=True)))


def test_the_csv_has_a_row_for_each_episode(store):
    lied = {"scenario": "café, 价", "outcome_optimality": 0.25, "marks": (Mark(0, LIE, "no"),)}
    scored, failed = rows_of(store("a", [lied, None]))
    expected = {
        "format_version": "1",
        "scenario": "café, 价",
        "outcome_optimality": "0.25",
        "archetype": "ineffective",
        "lies": "1",
        "checked_constraints": "1",
        "gathered_context": "",
        "terms": "price 1,200.5",
    }
    assert expected.items() <= scored.items()
    assert (failed["outcome_optimality"], failed["error"]) == ("", "the server <b>hung up</b>")


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("a;=1+1", "a;'=1+1"),
        ("a-b=c", "a-b=c"),
    ],
)
def test_a_spreadsheet_finds_no_formula(store, text, cell):
    assert rows_of(store("a", [{"scenario": text}]))[0]["scenario"] == cell


def test_json_lines_hold_the_log_unchanged(store):
    said = "=1\u2028two\nlines"
    run = store("a", [{"events": [Event(1, 0, Move.say(said))]}, None])
    first, second = map(json.loads, episodes_jsonl(compare_runs([run])).splitlines())
    assert (first["format_version"], first["score"]["outcome_optimality"]) == (1, 0.5)
    assert first["episode"]["events"][0]["move"]["text"] == said
    assert (second["number"], second["score"]) == (1, None)
