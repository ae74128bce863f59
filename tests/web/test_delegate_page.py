from pathlib import Path

import pytest

from browsing import PHONE, fits
from support import slow

CAR = (Path(__file__).parents[2] / "examples" / "deals" / "used-car.yaml").read_text()

pytestmark = pytest.mark.usefixtures("unmixed")


def test_a_message_is_answered_and_a_closing_is_approved(client, store):
    path = f"/deals/{store.create(CAR).id}/delegate"
    assert "Reply to send" in client.post(path, data={"start": "yes", "signature": "Pat"}).text
    asked = client.post(path, data={"message": "<b>ok</b>, or maybe not"}).text
    assert "It needs you" in asked
    assert "<b>ok" not in asked
    refused = client.post(path, data={"approve": "1", "move": "9000"})
    assert (refused.status_code, 'value="9000"' in refused.text) == (400, True)
    assert "happy to accept" in client.post(path, data={"approve": "1", "reading": "7100"}).text
    assert client.post(path, data={"approve": "1"}).status_code == 400  # a stale page
    assert "Agreed" in client.post(path, data={"approve": "2"}).text
    assert len(client.get(f"{path}/transcript.jsonl").text.splitlines()) == 3


@slow
def test_it_works_on_a_phone(page, store):
    page.set_viewport_size(PHONE)
    page.goto(f"/deals/{store.create(CAR).id}/delegate")
    page.get_by_role("button", name="Start").click()
    page.get_by_label("Paste a message").fill("Agreed at 8,100.")
    page.get_by_role("button", name="Answer it").click()
    page.get_by_role("button", name="Approve").wait_for()
    assert fits(page)
