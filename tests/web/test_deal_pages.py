"""Saved deals, their talks and their files."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from socialrl.web.workers import JobQueue

from form_support import Page
from group_support import PROJECT

EXAMPLES = Path(__file__).parents[2] / "examples"
CAR = (EXAMPLES / "deals" / "used-car.yaml").read_text()
WEEK = (EXAMPLES / "calendars" / "week.ics").read_bytes()
MEETING = {"title": "Budget", "minutes": "60", "hours": "9-17", "start": "2027-01-04"}


@pytest.fixture
def car(store):
    return store.create(CAR)


def test_an_offer_brings_new_advice_and_can_be_undone(client, store, car):
    page = client.post(f"/deals/{car.id}", data={"by": "them", "term.price": "8,3k"}).text
    assert "Counter with" in page
    assert "Their offer is 200 EUR better than no deal" in page
    assert "Open with" in client.post(f"/deals/{car.id}", data={"undo": "last"}).text
    assert store.get(car.id).text == CAR


def test_advice_never_waits_for_a_plan_and_defers_to_one(client, store, workers, monkeypatch):
    queues, run = [], JobQueue.run

    def noting(queue, *job):
        queues.append(queue)
        return run(queue, *job)

    monkeypatch.setattr(JobQueue, "run", noting)
    path = f"/deals/{store.create(f'{CAR}# a revision with no brief yet').id}"
    pages = [client.get(path + ending).text for ending in ("", "/brief", "/walk-away", "")]
    assert queues == [workers.quick, workers.plans]
    assert pages[0] == pages[3]


def test_a_bad_offer_is_kept_on_the_page_and_out_of_the_deal(client, store, car):
    response = client.post(f"/deals/{car.id}", data={"by": "them", "term.price": "9,2"})
    assert response.status_code == 400
    assert 'value="9,2"' in response.text
    assert "check its thousands" in response.text
    assert store.get(car.id).text == CAR


def test_one_form_sent_many_times_logs_one_offer(client, store, car):
    typed = {"by": "me", "term.price": "7000", "claim": "final", "revision": car.revision}

    def send(_):
        return client.post(f"/deals/{car.id}", data=typed, follow_redirects=False).status_code

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(send, range(4))) == [303, 409, 409, 409]
    [talk] = store.get(car.id).deal.talks
    assert (talk.terms, talk.claim.kind.name) == ({"price": 7000}, "FINAL_OFFER")


def test_a_price_limit_between_steps_is_confirmed_exactly(client, car):
    page = client.post(f"/deals/{car.id}/walk-away", data={"term.price": "8.423,50"}).text
    assert "8,423.50 EUR" in page
    assert "8,423.50 EUR" in client.get(f"/deals/{car.id}/brief.html").text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_upload_comes_back_as_it_was(client, store, encoding):
    text = CAR.replace("Used car", "Citroën <2CV>")
    content = text.replace("\n", "\r\n").encode(encoding)
    client.post("/deals", files={"file": ("car.yaml", content)}, follow_redirects=False)
    response = client.get(f"/deals/{store.all()[0].id}/deal.yaml")
    assert response.text == text
    assert response.headers["content-disposition"].endswith("''citro%C3%ABn-2cv.yaml")
    assert "Citroën &lt;2CV&gt;" in client.get("/").text


def test_an_untitled_upload_takes_its_files_name(client, store):
    files = {"file": ("cars/van.yaml", CAR.partition("\n")[2])}
    client.post("/deals", files=files, follow_redirects=False)
    assert store.all()[0].deal.title == "van"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "car.yaml: is empty"),
        (b"\x89PNG\0\0", "car.yaml: is a binary file"),
        (CAR.replace("max: 10000", "max: 10"), "car.yaml:7: issues.price.min"),
        (CAR + "history: past.csv\n", "history: is not known here"),
        (CAR + "talks: !include past.yaml\n", "is not allowed"),
        ("#" * 1_000_001, "longer than the limit"),
    ],
    ids=range(6),
)
def test_a_bad_upload_is_explained(client, store, content, cause):
    response = client.post("/deals", files={"file": ("car.yaml", content)})
    assert (response.status_code, store.all()) == (400, [])
    assert cause in response.text


def test_a_group_is_sent_to_the_command_line(client, store):
    response = client.post("/deals", files={"file": ("group.yaml", PROJECT.read_bytes())})
    assert (response.status_code, store.all()) == (400, [])
    assert "describes a group" in response.text


def test_a_deleted_deal_can_be_brought_back(client, store, car):
    assert "Bring it back" in client.post(f"/deals/{car.id}/delete").text
    assert client.get(f"/deals/{car.id}").status_code == 404
    client.post(f"/deals/{car.id}/restore", follow_redirects=False)
    assert store.get(car.id).text == CAR


@pytest.mark.parametrize(
    ("typed", "content", "field"),
    [
        ({"preferences": "when the stars align"}, WEEK, "preferences"),
        ({"end": "2026-01-01"}, WEEK, "end"),
        ({"hours": "whenever"}, WEEK, "hours"),
        ({"timezone": "Berlin"}, WEEK, "timezone"),
        ({}, b"not a calendar", "calendar"),
    ],
    ids=range(5),
)
def test_a_meetings_error_stands_beside_its_field(client, typed, content, field):
    files = {"calendar": ("week.ics", content)}
    response = client.post("/deals/new/meeting", data=MEETING | typed, files=files)
    assert response.status_code == 400
    assert f'id="{field}-error"' in response.text


def test_a_calendar_folded_in_the_middle_of_a_character_is_read(client, store):
    folded = WEEK.replace(b"SUMMARY:", b"CLASS:PRIVATE\r\nSUMMARY:Caf\xc3\r\n \xa9 ")
    response = client.post(
        "/deals/new/meeting", data=MEETING, files={"calendar": ("a.ics", folded)}
    )
    assert "Café" in store.get(response.url.path.removeprefix("/deals/")).text


def test_a_time_between_slots_is_judged_and_a_busy_one_gets_no_invitation(client):
    files = {"calendar": ("week.ics", WEEK)}
    path = client.post("/deals/new/meeting", data=MEETING, files=files).url.path
    page = client.post(path, data={"by": "them", "term.time": "Tuesday at 10:15"}).text
    assert "Tue 5 Jan 2027 10:15" in page
    assert "It is at a time when you are not free" in page
    refused = client.post(f"{path}/invitation", data={"agreed": "Tuesday at 10:15"})
    assert refused.status_code == 400
    assert "Cardiology" not in page + refused.text


def test_a_time_outside_the_chosen_week_is_said_to_be_so_and_can_be_saved(client):
    files = {"calendar": ("week.ics", WEEK)}
    path = client.post("/deals/new/meeting", data=MEETING, files=files).url.path
    later = "Tue 19 Jan 2027 10:00"
    page = client.post(path, data={"by": "them", "term.time": later}).text
    assert "It is outside the days and hours that you chose" in page
    assert Page(client.get(path)).values["agreed"] == ""
    assert "BEGIN:VEVENT" in client.post(f"{path}/invitation", data={"agreed": later}).text


@pytest.mark.parametrize(
    ("move", "said"),
    [
        ("me:accept", "You accepted their offer: 8,300 EUR. That is 200 EUR better than no deal."),
        ("them:walk away", "They walked away, so there is no deal."),
        ("them:withdraw", "They withdrew their offer, so there is no deal."),
    ],
)
def test_an_ending_closes_the_deal_until_it_is_undone(client, car, move, said):
    path = f"/deals/{car.id}"
    assert f'value="{move}"' in client.post(path, data={"by": "them", "term.price": "8300"}).text
    assert said in client.post(path, data={"move": move}).text
    assert said in client.get("/").text
    assert "Counter with" in client.post(path, data={"undo": "last"}).text


def test_an_offer_that_was_never_made_cannot_be_accepted(client, store, car):
    assert client.post(f"/deals/{car.id}", data={"move": "them:accept"}).status_code == 400
    assert store.get(car.id).text == CAR


@pytest.mark.parametrize("typed", ["830", "0", "-44"])
def test_an_offer_that_looks_mistyped_is_logged_only_once_confirmed(client, store, car, typed):
    offer = {"by": "them", "term.price": typed}
    asked = client.post(f"/deals/{car.id}", data=offer)
    assert (asked.status_code, store.get(car.id).text) == (400, CAR)
    assert "It is right as I typed it" in asked.text
    assert client.post(f"/deals/{car.id}", data=offer | {"right": typed}).status_code == 200
    assert store.get(car.id).deal.talks[0].terms == {"price": float(typed)}
