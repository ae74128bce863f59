"""Sparring, runs and the API's page in a real browser, at a phone's width and with no mouse."""

import pytest

from browsing import PHONE, enter, fits, tab_to
from service_support import CAR
from support import slow

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect


@pytest.fixture
def page(page):
    page.set_viewport_size(PHONE)
    return page


@slow
def test_a_practice_goes_from_a_persona_to_its_debrief(page, store):
    page.goto(f"/deals/{store.create(CAR).id}/spar")
    tab_to(page, "Plain")
    page.keyboard.press("ArrowDown")
    tab_to(page, "Start the talks")
    enter(page)
    expect(page.get_by_role("heading")).to_contain_text("friendly")
    message = page.get_by_label("Your message")
    expect(message).to_be_focused()
    page.keyboard.type("how about 6k?\n")
    expect(page.get_by_role("log")).to_contain_text("You offer 6,000 EUR")
    expect(page.locator(".reply").last).to_be_in_viewport(ratio=1)
    expect(message).to_be_focused()
    assert fits(page)
    tab_to(page, "Stop")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Read the debrief")).to_be_focused()
    enter(page)
    expect(page.get_by_text("Their walk-away price")).to_be_visible()
    assert fits(page)


@slow
@pytest.mark.usefixtures("runs")
def test_runs_are_filtered_ticked_and_compared(page):
    page.goto("/runs")
    expect(page.get_by_role("button", name="Compare")).to_be_disabled()
    for name in ("pushover", "linear"):
        page.get_by_label("Filter the runs").fill(name)
        box = page.get_by_role("checkbox", checked=False)
        expect(box).to_have_accessible_name(f"Compare {name}")
        box.press("Space")
    assert fits(page)
    tab_to(page, "Compare")
    enter(page)
    expect(page.locator("#count")).to_have_text("Showing 6 of 6.")
    page.locator("#episodes summary").first.press("Enter")
    expect(page.locator("#episodes .log").first).not_to_be_empty()
    assert fits(page)


@slow
def test_the_reference_sends_its_example(page):
    page.goto("/docs")
    page.get_by_role("button", name="Check a move before it is sent").press("Enter")
    page.get_by_role("button", name="Execute").press("Enter")
    expect(page.locator(".live-responses-table")).to_contain_text('"decision": "block"')
    assert fits(page)
