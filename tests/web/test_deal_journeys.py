"""Whole journeys in a real browser."""

import re
from pathlib import Path

import pytest

from socialrl.dealfile import read_deal

from browsing import PHONE, enter, fits, tab_to
from support import slow

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect
EXAMPLES = Path(__file__).parents[2] / "examples"


def fill(page, answers):
    for label, typed in answers.items():
        page.get_by_label(label).fill(typed)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).click()


@slow
def test_a_candidate_on_a_phone_goes_from_an_offer_to_a_debrief(page):
    page.set_viewport_size(PHONE)
    page.goto("/")
    assert fits(page)
    press(page, "Job offer", "link")
    offer = {"Offered salary": "120k", "Offered equity": "$80,000", "Offered vacation": "20"}
    fill(page, offer | {"Currency": "USD", "Alternative salary": "128.000"})
    press(page, "Save and check it")
    expect(page.get_by_label("Alternative salary")).to_be_focused()
    expect(page.get_by_label("Alternative salary")).to_have_accessible_description(
        re.compile("ambiguous")
    )
    expect(page.get_by_label("Offered equity")).to_have_value("$80,000")
    assert fits(page)
    fill(page, {"Alternative salary": "128k"})
    press(page, "Save and check it")

    packages = page.get_by_role("list", name="Your walk-away point").get_by_role("listitem")
    expect(packages).to_have_count(3)
    before = packages.first.inner_text()
    page.get_by_text("No, let me correct it").click()
    fill(page, {"Salary": "122k", "Signing bonus": "0", "Equity": "80k", "Vacation days": "20"})
    assert fits(page)
    press(page, "This is my walk-away point")
    expect(packages.first).not_to_have_text(before, use_inner_text=True)
    press(page, "Yes, show my brief", "link")

    expect(page.locator(".readout")).to_contain_text("Your offer")
    press(page, "What to aim for")
    expect(page.locator(".readout")).to_contain_text("What to aim for")
    press(page, "Open every branch")
    expect(page.locator(".tree details[open]").first).to_be_visible()
    expect(page.locator(".tree details:not([open])")).to_have_count(0)
    assert fits(page)

    press(page, "Advice", "link")
    turns = page.get_by_role("list", name="The talks so far").get_by_role("listitem")
    expect(turns.first).to_contain_text("2,000 USD a year worse than no deal")
    press(page, "Log it")
    expect(page.get_by_role("region", name="Your next move")).to_contain_text("Wait")
    fill(page, {"Salary": "126k"})
    press(page, "Log it")
    expect(turns.last).to_contain_text("4,000 USD a year better than no deal")
    assert fits(page)
    press(page, "Undo the last one")
    expect(turns).to_have_count(2)

    press(page, "Practise", "link")
    press(page, "Start the talks")
    fill(page, {"Your message": "Could you do a salary of 140k?"})
    press(page, "Send")
    expect(page.get_by_role("log")).to_contain_text("Could you do")
    press(page, "Theirs")  # whose other terms stand
    expect(page.get_by_role("log")).to_contain_text("You offer salary 140,000 USD")
    expect(page.get_by_role("button", name="Theirs")).to_have_count(0)
    if page.get_by_role("button", name="Walk away").count():  # or else they have ended the talks
        press(page, "Walk away")
    press(page, "Read the debrief", "link")
    expect(page.get_by_role("heading", level=1)).to_contain_text("Debrief")
    assert fits(page)


@slow
def test_a_buyer_needs_only_a_keyboard(page):
    page.goto("/")
    tab_to(page, "Two numbers")
    enter(page)
    tab_to(page, "Asking price")
    page.keyboard.type("9,200")
    tab_to(page, "Your walk-away point")
    page.keyboard.type("8.5k")
    enter(page)
    expect(page.get_by_role("list", name="Your walk-away point")).to_contain_text("8,500")
    tab_to(page, "Yes, show my brief")
    enter(page)
    tab_to(page, "Point at the map")
    before = page.locator(".readout").text_content()
    page.keyboard.press("ArrowRight")
    assert page.locator(".readout").text_content() != before
    tab_to(page, "Advice")
    enter(page)
    tab_to(page, "I offered")
    page.keyboard.press("ArrowLeft")
    expect(page.get_by_label("Price")).to_be_empty()
    tab_to(page, "Price")
    page.keyboard.type("8k")
    enter(page)
    expect(page.get_by_role("region", name="Your next move")).to_contain_text("is 500 better")


def test_a_deal_is_uploaded_edited_downloaded_and_deleted(page):
    page.goto("/")
    page.get_by_label("upload a deal file").set_input_files(EXAMPLES / "deals" / "job-offer.yaml")
    page.get_by_role("button", name="Upload", exact=True).click()
    page.get_by_role("link", name="Edit").click()
    fill(page, {"Your salary": "180k"})
    press(page, "Save changes")
    expect(page.get_by_role("region", name="Your next move")).to_be_visible()
    with page.expect_download() as saved:
        press(page, "Download the deal", "link")
    assert read_deal(saved.value.path()).me.reservation == 180_000 + 20 * 700 + 6000
    press(page, "Delete the deal")
    expect(page.get_by_role("heading", level=1)).to_have_text("Prepare for a negotiation")
    press(page, "Bring it back")
    expect(page.get_by_role("heading", level=1)).to_have_text("Senior engineer offer")


@slow
def test_a_meeting_goes_from_a_calendar_to_an_invitation(page):
    page.set_viewport_size(PHONE)
    page.goto("/deals/new/meeting")
    page.get_by_label("Calendar file").set_input_files(EXAMPLES / "calendars" / "week.ics")
    fill(page, {"Title": "Budget", "First day": "2027-01-04", "Times you prefer": "at whim"})
    press(page, "Find the times")
    expect(page.get_by_label("Times you prefer")).to_be_focused()
    assert fits(page)
    fill(page, {"Times you prefer": "Tuesday afternoon best\nnever on Monday"})
    press(page, "Find the times")  # the calendar was kept
    page.get_by_label("They offered").check()
    page.get_by_label("Time", exact=True).fill("Tuesday at 3pm")
    press(page, "Log it")
    expect(page.get_by_role("region", name="Your next move")).to_contain_text("Accept")
    assert fits(page)
    with page.expect_download() as saved:
        press(page, "Save it as .ics")
    assert saved.value.suggested_filename == "budget.ics"
    assert "DTSTART:20270105T140000Z" in Path(saved.value.path()).read_text()
