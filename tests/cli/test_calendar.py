import json
from pathlib import Path

import pytest

from calendar_support import WEEK
from support import socialrl

DEAL = ("calendar", "deal", WEEK, "--start", "2027-01-04", "--end", "2027-01-05")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_from_a_calendar_to_an_invitation():
    made = json.loads(socialrl(*DEAL, "--prefer", "mornings", "--json").stdout)
    assert made["free"]["Mon 4 Jan 2027 09:30"] == 70
    with Path("meeting.yaml").open("a") as file:
        file.write("  - them: Tuesday at 10\n")
    planned = socialrl("plan", "meeting.yaml", "--json", "--out", "brief.html")
    assert json.loads(planned.stdout)["opening"][0]["time"] in made["free"]
    assert "not free" in socialrl("calendar", "invite", "meeting.yaml", status=2).output
    socialrl("calendar", "invite", "meeting.yaml", "Monday 10am")
    assert b"\r\nDTSTART:20270104T090000Z\r\n" in Path("meeting.ics").read_bytes()
    shown = planned.output + Path("brief.html").read_text(encoding="utf-8")
    assert "ardiology" not in shown + Path("meeting.ics").read_text()


def test_a_deal_with_talks_in_it_is_not_replaced_unasked():
    Path("meeting.yaml").write_text("talks")
    assert "--force" in socialrl(*DEAL, status=2).output
    assert Path("meeting.yaml").read_text() == "talks"
    socialrl(*DEAL, "--force")
    assert "Mon 4 Jan 2027" in Path("meeting.yaml").read_text()
