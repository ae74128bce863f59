"""A real `socialrl serve`, killed while twenty clients are saving."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count

import httpx2

from socialrl import parse_deal

from service_support import CAR
from support import slow

CLIENTS = 20
SAVES_BEFORE_THE_KILL = 150
TOKEN = "a-token-of-some-length"


@contextmanager
def serving(data):
    command = [sys.executable, "-m", "socialrl", "serve", "--port", "0", "--data", data, "--json"]
    environment = os.environ | {"SOCIALRL_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            headers = {"Authorization": f"Bearer {TOKEN}"}
            with httpx2.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as http:
                yield process, http
        finally:
            process.kill()


def upload(http, text):
    response = http.post("/deals", files={"file": ("deal.yaml", text)})
    assert response.status_code == 303
    return response.headers["location"].removeprefix("/deals/")


def log_offer(http, id, price):
    assert http.post(f"/deals/{id}", data={"by": "them", "term.price": price}).status_code == 303


@slow
def test_no_saved_deal_is_lost_or_damaged(tmp_path, client, store):
    uploads, offers = {}, []
    enough = threading.Event()

    def keep_saving(http, number):
        with suppress(httpx2.TransportError):
            own = upload(http, CAR)
            for price in count(9000 + 40 * number):
                text = CAR.replace("Used car", f"Car {price}")
                uploads[upload(http, text)] = text
                log_offer(http, own, price)
                offers.append((own, price))
                if len(uploads) + len(offers) >= SAVES_BEFORE_THE_KILL:
                    enough.set()

    with ThreadPoolExecutor(CLIENTS) as threads, serving(tmp_path / "data") as (process, http):
        assert http.get("/", headers={"Authorization": ""}).status_code == 401
        clients = [threads.submit(keep_saving, http, number) for number in range(CLIENTS)]
        for each in clients:
            each.add_done_callback(lambda _: enough.set())
        enough.wait()
        process.kill()
        for each in clients:
            each.result()

    assert len(uploads) + len(offers) >= SAVES_BEFORE_THE_KILL
    assert not store.damaged()
    for id, text in uploads.items():
        assert client.get(f"/deals/{id}/deal.yaml").text == text
    for id in {id for id, _ in offers}:
        talks = parse_deal(client.get(f"/deals/{id}/deal.yaml").text).talks
        confirmed = [price for deal, price in offers if deal == id]
        assert [talk.terms["price"] for talk in talks][: len(confirmed)] == confirmed
        assert len(talks) <= len(confirmed) + 1
        assert store.update(id, lambda _: CAR).text == CAR, "the dead server's lock still holds"
