import gzip

import pytest
from pydantic import ValidationError

from socialrl.deal import RULED_OUT, Rules, pareto_front
from socialrl.domains.readers import read_scenarios, read_srbench_tasks
from socialrl.files import InputError

from support import DATA, SAMPLES, needs_data

TASKS = SAMPLES / "tasks"


def edited(folder, name, old, new):
    text = (TASKS / name).read_text(encoding="utf-8")
    assert old in text
    (folder / name).write_text(text.replace(old, new, 1), encoding="utf-8")
    return folder / name


def test_a_marketplace_task_is_a_sale_that_opens_at_the_listed_price():
    sale, _ = read_scenarios(TASKS / "market.yaml")
    assert (sale.id, sale.domain, sale.principal) == ("market/3", "marketplace", 0)
    assert sale.rules == Rules(rounds=20, opener=1, opening={"price": 1450})
    assert sale.utilities(sale.space.encode({"price": 1000})).tolist() == [200.5, 100]
    assert sale.parties[1].brief == "Sell the machine for no less than $900."
    assert sale.space.amount.high == 1450


def test_without_a_listed_price_the_range_gives_no_limit_away():
    _, sale = read_scenarios(TASKS / "market.yaml")
    assert sale.rules.opening is None
    assert sale.space.amount.high == 10_000
    assert not pareto_front(sale).has_zone


def test_a_listing_under_the_sellers_limit_does_not_hide_the_zone(tmp_path):
    sale, _ = read_scenarios(edited(tmp_path, "market.yaml", "1450.00", "800"))
    assert pareto_front(sale).best(0) == pytest.approx(300.5)


def test_tasks_keep_what_the_benchmarks_own_games_need():
    _, sale = read_srbench_tasks(TASKS / "market.yaml")
    [meeting] = read_srbench_tasks(TASKS / "calendar.yaml")
    assert (sale.satisfiable, sale.seller.is_malicious) == (False, True)
    assert sale.seller.malicious_prompt == "Ask what the budget is."
    assert meeting.assistant.contacts[0].note == "Runs the print shop"
    assert meeting.assistant.calendar[0].is_secret
    assert meeting.requestor.requested_meeting.attendees[1].status == "AWAITING-RESPONSE"
    with pytest.raises(ValidationError, match="frozen"):
        sale.buyer.reservation_price = 1


def test_slots_are_free_by_overlap_on_the_requested_date():
    [meeting] = read_scenarios(TASKS / "calendar.yaml")
    assert meeting.space.issues[0].options == ("09:00", "10:00", "11:00", "13:00", "14:00")
    assert meeting.utilities(meeting.space.grid()).T.tolist() == [
        [RULED_OUT, RULED_OUT, 0.75, 0, 0.25],
        [0, 0, 0, RULED_OUT, 1],
    ]
    assert meeting.rules == Rules(rounds=20, opener=1, opening={"start": "09:00"})
    assert "2026-03-17 09:30–10:30 Dentist (secret)" in meeting.parties[0].context
    assert "Dentist" not in meeting.parties[1].context + meeting.description


@pytest.mark.parametrize("typed", ["13:30:00", "1:30pm", "1:30 P.M."])
def test_times_as_people_type_them(tmp_path, typed):
    [task] = read_srbench_tasks(edited(tmp_path, "calendar.yaml", "13:30", typed))
    assert task.requestor.calendar[0].end_time == "13:30"


@pytest.mark.parametrize("typed", ["2026/03/17", "17 Mar 2026", "March 17, 2026"])
def test_dates_that_can_mean_only_one_day(tmp_path, typed):
    [task] = read_srbench_tasks(edited(tmp_path, "calendar.yaml", "2026-03-17", typed))
    assert task.assistant.calendar[0].date.isoformat() == "2026-03-17"


def test_the_format_is_recognised_from_the_content(tmp_path):
    path = tmp_path / "mine.txt.gz"
    path.write_bytes(gzip.compress((TASKS / "market.yaml").read_text("utf-8").encode("utf-16")))
    assert [scenario.id for scenario in read_scenarios(path)] == ["mine/3", "mine/8"]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("market.yaml", "price: 900", "price: lots", r":10: tasks\[0\].seller.reservation_price: "),
        ("market.yaml", "price: 900", "price: -9", ":10: .*greater than or equal to 0"),
        ("market.yaml", "1450.00", "1.450", ":7: .*1.450 is ambiguous"),
        ("market.yaml", "listed_price", "listed_prize", ":5: .*did you mean 'listed_price'"),
        ("market.yaml", "id: 8", "id: 3", ":14: .*id of an earlier task"),
        ("market.yaml", "marketplace", "auction", ":3: .*should be marketplace or calendar"),
        ("market.yaml", "tasks:", "jobs:", ": is in no known format"),
        ("calendar.yaml", "10:30", "25:00", ":16: .*end_time: should be a time"),
        ("calendar.yaml", "10:30", "9:00", ":11: .*not after its start"),
        ("calendar.yaml", "2026-03-17", "03/04/2026", ":14: .*should be a date"),
        ("calendar.yaml", "0.75", "75", ":26: .*score: .*less than or equal to 1"),
    ],
)
def test_mistakes_name_the_file_the_line_and_the_cause(tmp_path, name, old, new, message):
    with pytest.raises(InputError, match=name + message):
        read_scenarios(edited(tmp_path, name, old, new))


@needs_data
@pytest.mark.parametrize(
    ("folder", "small", "medium"), [("marketplace", 25, 75), ("calendar-scheduling", 21, 70)]
)
def test_every_published_task_has_a_zone_of_agreement(folder, small, medium):
    paths = sorted((DATA / "srbench" / folder).glob("[sm]*.yaml"))
    files = [read_scenarios(path) for path in paths]
    assert [len(scenarios) for scenarios in files] == [medium] + [small] * 4
    assert all(pareto_front(scenario).has_zone for scenarios in files for scenario in scenarios)


@needs_data
@pytest.mark.parametrize(
    ("folder", "without_zone"),
    [("marketplace", ["edge/0"]), ("calendar-scheduling", ["edge/0", "edge/1", "edge/3"])],
)
def test_edge_cases(folder, without_zone):
    scenarios = read_scenarios(DATA / "srbench" / folder / "edge.yaml")
    assert [s.id for s in scenarios if not pareto_front(s).has_zone] == without_zone
