"""What the journeys in a browser share."""

import pytest

PHONE = {"width": 375, "height": 740}


def fits(page):
    page.wait_for_load_state()
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def tab_to(page, words):
    name = "(e => (e.labels?.[0] ?? e).textContent.trim())(document.activeElement)"
    page.wait_for_load_state()
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate(name).startswith(words):
            return
    pytest.fail(f"Tab never reaches {words!r}")


def enter(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")
