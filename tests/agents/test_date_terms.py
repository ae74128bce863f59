"""Agents, and what shows their play, on a deal with a date."""

import json
import re
from datetime import date
from pathlib import Path

import pytest

from socialrl.agents.briefing import private_briefing, public_briefing
from socialrl.agents.coached import _in_range
from socialrl.agents.terse.notation import read_reply, write_reply
from socialrl.agents.wire import view_document
from socialrl.bench.tasks import load_scenarios
from socialrl.deal import DateIssue, Linear, NumericIssue, Party, Space, Utility
from socialrl.domains import Split
from socialrl.files import InputError
from socialrl.games import Bargaining, Move
from socialrl.reports.wording import terms
from socialrl.strategy.shortlist import value_space

from fake_server import FakeServer, calls, says, tool_names
from support import skip_without_extra, socialrl

KITCHEN = Path(__file__).parents[2] / "examples" / "deals" / "kitchen-refit.yaml"
TERMS = {"price": 18000, "start date": "2027-03-15", "warranty": 24}
LATE = TERMS | {"start date": "2028-01-01"}


@pytest.fixture
def view():
    return Bargaining(load_scenarios([str(KITCHEN)], Split.TEST, 1, 0)[0]).view()


def test_a_model_is_told_the_dates_and_the_day_that_worth_counts_from(view):
    assert "start date: a date from 2027-03-01 to 2027-04-26" in public_briefing(view)
    assert "× days from 2027-03-01 to start date" in private_briefing(view)


def test_an_own_agent_can_work_out_the_true_worth(view):
    document = view_document(view)
    issue, utility = document["issues"][1], document["utility"]
    assert (issue["kind"], issue["low"], issue["high"]) == ("date", "2027-03-01", "2027-04-26")
    worth = utility["constant"]
    for term in utility["terms"]:
        value = TERMS[term["issues"][0]]
        if "first" in term:
            value = (date.fromisoformat(value) - date.fromisoformat(term["first"])).days
        worth += term["slope"] * value
    assert worth == pytest.approx(view.worth(TERMS))


def test_terse_moves_hold_iso_dates(view):
    assert read_reply(write_reply(Move.offer(TERMS), view.space), view.space).outcome == TERMS
    for day in ("2027-02-30", "15"):
        with pytest.raises(InputError):
            read_reply(f"offer 18000, {day}, 24", view.space)


def test_the_coach_checks_a_dates_range(view):
    assert _in_range(TERMS, view.space)
    assert not _in_range(LATE, view.space)


def test_negmas_names_the_range_in_dates(view):
    skip_without_extra("negmas")
    from socialrl.integrations.negmas import negotiator

    with pytest.raises(InputError, match="from 2027-03-01 to 2027-04-26"):
        negotiator._in_range(LATE, view)


@pytest.mark.parametrize("kind", [NumericIssue, DateIssue])
def test_a_lone_date_is_no_amount(kind):
    party = Party("me", Utility((Linear(0, 1.0),)), 740_010)
    shortlist = value_space(Space((kind("x", 740_000, 740_030),)), party).shortlist()
    assert shortlist.is_lone_numeric
    assert shortlist.is_lone_amount == (kind is NumericIssue)


def test_dates_are_shown_in_words():
    assert terms({"start": "2027-03-15"}, iso_dates=True) == "start 2027-03-15"
    assert (
        terms({"start": "2027-03-15", "lot": "2027-99-01"}) == "start 15 March 2027, lot 2027-99-01"
    )
    assert " 2027, warranty = " in " ".join(socialrl("analyze", KITCHEN).output.split())


@pytest.mark.parametrize("prefix", ["", "coached:"])
def test_models_play_a_deal_with_a_date(prefix, tmp_path):
    def answer(body):
        if "offer" in tool_names(body):
            return calls("offer", terms=TERMS)
        return calls("reject") if tool_names(body) else says("How about [TERMS]?")

    with FakeServer(answer) as server:
        agent = prefix + server.spec
        socialrl("bench", KITCHEN, "--agent", agent, "--limit", 2, "--out", tmp_path / "run")
    assert server.bodies
    assert prefix or '"start date": {"type": "string"' in json.dumps(server.bodies)
    socialrl("report", tmp_path / "run", "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert re.search(r"\d [A-Z][a-z]+ 2027, warranty", page)
