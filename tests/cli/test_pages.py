import json
from pathlib import Path

import pytest

from support import socialrl

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMANDS = {
    "road-bids-audit.html": ("audit", "bids", EXAMPLES / "audit/road-bids.csv"),
    "car-talks-audit.html": ("audit", "talks", EXAMPLES / "audit/car-talks.csv"),
    "pricing-audit.html": ("audit", "pricing", "scripted:match", "--trials", 2, "--periods", 2),
    "pricing-game.html": ("market", "play", "scripted:match", "scripted:nash", "--periods", 4),
    "coffee-sales-response.html": ("market", "respond", EXAMPLES / "markets/coffee-sales.csv"),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written():
    return [file.name for file in Path().iterdir()]


@pytest.mark.parametrize(("name", "command"), COMMANDS.items())
def test_a_page_is_written_unless_json_is_asked_for(name, command):
    assert json.loads(socialrl(*command, "--json").stdout)["page"] is None
    assert written() == []
    assert socialrl(*command).stdout.endswith(f"Page: {name}\n")
    assert written() == [name]


@pytest.mark.parametrize("command", COMMANDS.values())
def test_a_page_never_replaces_a_file_of_another_kind(command):
    Path("deal.yaml").write_text("mine")
    assert "name it deal.html" in socialrl(*command, "--out", "deal.yaml", status=2).stderr
    assert Path("deal.yaml").read_text() == "mine"


def test_a_bare_name_gets_the_ending_that_opens_a_browser():
    socialrl(*COMMANDS["road-bids-audit.html"], "--out", "roads")
    assert written() == ["roads.html"]


def test_a_table_of_prices_is_sent_to_the_audit_that_reads_it():
    assert "`socialrl audit prices`" in socialrl("audit", "pricing", "past.csv", status=2).stderr
