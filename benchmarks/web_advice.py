"""Time from logging an offer to the page with new advice, beside the time of a whole brief.

Run: python benchmarks/web_advice.py
"""

import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from fastapi.testclient import TestClient
from httpx2 import Response

from socialrl.deal import Outcome
from socialrl.web.app import create_app
from socialrl.web.deals.offers import as_typed
from socialrl.web.store import DealStore

DEALS = Path(__file__).parents[1] / "examples" / "deals"
OFFERS: dict[str, Outcome] = {
    "used-car": {"price": 9100},
    "job-offer": {"salary": 165_000, "vacation days": 15, "remote": "none"},
    "supplier-contract": {
        "price": 56,
        "seats": 450,
        "years": 3,
        "cap": 5,
        "days": 30,
        "uptime": "99.5%",
    },
}
REPEATS = 9


def seconds(request: Callable[[], Response]) -> float:
    started = time.perf_counter()
    request().raise_for_status()
    return time.perf_counter() - started


def advice(client: TestClient, store: DealStore, name: str) -> list[float]:
    times = []
    for _ in range(REPEATS):
        saved = store.create(fresh(name))
        typed = {"by": "them"} | as_typed(saved.deal, OFFERS[name])
        times.append(seconds(partial(client.post, f"/deals/{saved.id}", data=typed)))
    return times


def brief(client: TestClient, store: DealStore, name: str) -> float:
    return seconds(partial(client.get, f"/deals/{store.create(fresh(name)).id}/brief"))


def fresh(name: str) -> str:
    """A revision for which nothing is cached."""
    return f"{(DEALS / f'{name}.yaml').read_text()}# {time.time_ns()}\n"


def keep_planning(client: TestClient, store: DealStore, done: threading.Event) -> None:
    while not done.is_set():
        brief(client, store, "supplier-contract")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Path(folder))
        with TestClient(app, base_url="http://127.0.0.1") as client:
            store = app.state.store
            brief(client, store, "used-car")  # waits for the workers to start
            for name in OFFERS:
                whole = brief(client, store, name)
                alone = statistics.median(advice(client, store, name))
                done = threading.Event()
                planner = threading.Thread(target=keep_planning, args=(client, store, done))
                planner.start()
                beside = advice(client, store, name)
                done.set()
                planner.join()
                print(
                    f"{name}: advice {alone:.2f} s, "
                    f"{alone / whole:.0%} of a brief's {whole:.1f} s; "
                    f"during a plan {statistics.median(beside):.2f} s, at worst {max(beside):.2f} s"
                )


if __name__ == "__main__":
    main()
