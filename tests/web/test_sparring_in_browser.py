import pytest

from browsing import PHONE, fits
from service_support import CAR
from support import slow

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect


@slow
def test_a_doubt_is_answered_and_the_end_undone_with_buttons(page, store):
    page.set_viewport_size(PHONE)
    page.goto(f"/deals/{store.create(CAR).id}/spar")
    page.get_by_label("Tough").check()
    page.get_by_role("button", name="Start the talks").click()
    log, message = page.get_by_role("log"), page.get_by_label("Your message")
    expect(message).to_be_focused()
    page.keyboard.type("6000\n")
    expect(log).to_contain_text("You offer 6,000 EUR")
    page.keyboard.type("ok\n")
    expect(page.get_by_role("button", name="3. Send nothing")).to_be_visible()
    assert fits(page)
    page.get_by_role("button", name="1. Accept").click()
    expect(page.get_by_text("You have a deal.")).to_be_visible()
    expect(message).to_be_hidden()
    page.get_by_role("button", name="Undo").click()
    expect(log).to_contain_text("Undone: your acceptance.")
    page.get_by_role("button", name="Undo").click()
    expect(log).to_contain_text("Undone: your offer of 6,000 EUR.")
    expect(message).to_be_focused()
