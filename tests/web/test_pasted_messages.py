"""The Advice page reads a message, and logs it only once it is confirmed."""

import pytest

from browsing import PHONE, fits
from service_support import CAR, JOB
from support import slow

TALKS = "talks:\n  - me: {price: 7200}\n  - them: {price: 9200}\n"
OFFERED = "talks:\n  - them: {salary: 120000, vacation days: 20, remote: none}\n"


@pytest.fixture
def car(store):
    return store.create(CAR + TALKS)


def read(client, saved, text="", **options):
    return client.post(f"/deals/{saved.id}/message", data={"message": text}, **options)


def test_stated_and_carried_terms_are_shown_apart_and_nothing_is_saved(client, store):
    job = store.create(JOB + OFFERED)
    page = read(client, job, "We can offer a salary of $125,000.").text
    stated, carried = page.split("Stated in the message")[1].split("Carried over")
    assert ("125,000" in stated, "vacation" in stated, "vacation" in carried) == (True, False, True)
    assert 'aria-current="page">Advice' in page
    assert store.get(job.id).text == job.text


def test_a_file_is_read_without_its_quoted_mail(client, car):
    mail = b"Content-Transfer-Encoding: quoted-printable\n\nI can do =E2=82=AC8,900.\n\n> 6,543?"
    page = read(client, car, files={"mail": ("offer.eml", mail)}).text
    assert ("It makes an offer" in page, "€8,900" in page, "6,543" in page) == (True, True, False)


def test_a_message_with_no_offer_says_so(client, car):
    assert "It makes no offer" in read(client, car, "Thanks, I will get back to you.").text


def test_a_message_stays_text(client, car):
    assert "<img src=x" not in read(client, car, "</textarea><img src=x> 8,900").text


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "paste a message"), (b"ab\0c" * 9, "the message")]
)
def test_a_file_that_holds_no_message_is_refused(client, car, content, cause):
    response = read(client, car, files={"mail": ("offer.eml", content)})
    assert (response.status_code, f"Nothing was read: {cause}" in response.text) == (400, True)


@slow
def test_a_reading_is_corrected_and_a_doubt_is_settled_by_a_choice(page, store, car):
    def paste(text):
        page.get_by_label("Paste a message").fill(text)
        page.get_by_role("button", name="Read it").click()
        page.get_by_label("What was read").wait_for()
        assert fits(page)

    def logged_by(button):
        with page.expect_navigation():
            button.click()
        return store.get(car.id).deal.talks[-1].terms["price"]

    page.set_viewport_size(PHONE)
    page.goto(f"/deals/{car.id}")
    paste("I can do 8,900.")
    page.get_by_label("Price").fill("8950")
    assert logged_by(page.get_by_role("button", name="Log it and advise me")) == 8950
    paste("I can do 8,700 or I can do 8,800.")
    assert logged_by(page.locator(".choice", has_text="8,800").get_by_role("button")) == 8800
