import json

import pytest

from socialrl import Guard, InputError, read_group
from socialrl.service.operations import ADVISE, GUARD, PLAN

from group_support import PROJECT, TREASURY, dollar_text
from support import socialrl


def test_a_groups_plan_keeps_the_keys_of_any_plan_and_the_api_agrees(tmp_path):
    page = tmp_path / "brief.html"
    done = socialrl("plan", TREASURY, "--json", "--out", page)
    found = json.loads(done.stdout)
    assert {"zone_probability", "deal_probability", "expected_gain", "tree"} <= set(found)
    assert all(sum(terms.values()) == 1_000_000 for terms in found["opening"])
    assert ["me", "Foundation", "Venture fund"] in found["coalitions"]
    answer = PLAN.answer({"deal": TREASURY.read_text()})
    assert json.loads(json.dumps(answer)) | {"page": str(page)} == found
    for shown in (done.stderr, page.read_text()):
        assert "Likeliest coalition" in shown
        assert "Risk of being outvoted" in shown


@pytest.mark.parametrize(
    ("settings", "move"),
    [
        ({"extra": "opens: A", "rounds": 3}, "A proposes next"),
        ({"theirs": 60, "mine": 50}, "Vote against the rest"),
        ({"extra": "talks: [{me: {to me: 80, to A: 20, to B: 0}}]"}, "votes will decide"),
        ({"extra": "talks: [{A: {to me: 20, to A: 80, to B: 0}}]"}, "Vote for"),
        ({"extra": "talks: [{A: {to me: 0, to A: 100, to B: 0}, against: [me, B]}]"}, "used up"),
    ],
)
def test_the_brief_starts_with_the_move_however_things_stand(tmp_path, settings, move):
    deal, page = tmp_path / "deal.yaml", tmp_path / "brief.html"
    deal.write_text(dollar_text(**settings))
    socialrl("plan", deal, "--out", page)
    assert move in page.read_text().partition('class="headline move"')[2].partition("</div>\n")[0]


def test_a_partys_name_stays_text(tmp_path):
    deal, page = tmp_path / "deal.yaml", tmp_path / "brief.html"
    deal.write_text(dollar_text("<i>A, B"))
    assert "<i>A" in socialrl("plan", deal, "--out", page).stdout
    assert "<i>A" not in page.read_text()


@pytest.mark.parametrize("path", [TREASURY, PROJECT])
def test_a_group_is_a_task(path, tmp_path):
    analysis = json.loads(socialrl("analyze", path, "--json").stdout)
    assert tuple(analysis["parties"]) == read_group(path).names
    options = "--agent", "scripted:linear", "--limit", 3, "--out", tmp_path / "run", "--json"
    summary = json.loads(socialrl("bench", path, *options).stdout)
    assert (summary["episodes"], summary["errors"]) == (3, 0)


@pytest.mark.parametrize("command", [["spar"], ["plan", "--history", "past.csv"]])
def test_a_command_for_two_sides_refuses_a_group(command):
    assert "describes a group" in " ".join(socialrl(*command, PROJECT, status=2).stderr.split())


def test_the_guard_and_talks_for_two_sides_refuse_a_group():
    deal = PROJECT.read_text()
    assert ADVISE.answer({"deal": deal})["action"] == "propose"
    with pytest.raises(InputError, match="describes a group"):
        Guard(read_group(PROJECT))
    with pytest.raises(InputError, match="describes a group"):
        GUARD.answer({"deal": deal, "move": {"action": "accept"}})
    with pytest.raises(InputError, match="talks: is for deals between two sides"):
        PLAN.answer({"deal": deal, "talks": [{"them": "silence"}]})
