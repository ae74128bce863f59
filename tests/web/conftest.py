import shutil
import threading
import time
from dataclasses import replace

import pytest
import uvicorn
from fastapi.testclient import TestClient

from socialrl.bench import Benchmark, run_benchmark
from socialrl.web.app import create_app
from socialrl.web.server import address_of, listen
from socialrl.web.workers import QUICK, REPORTS, JobQueue, WorkerPool

from form_support import Page

QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def workers():
    pool = WorkerPool()
    # Each process spends seconds on imports, and these queues get one job at a time.
    pool.quick, pool.reports = (JobQueue(replace(each, processes=1)) for each in (QUICK, REPORTS))
    yield pool
    pool.close()


@pytest.fixture
def app(tmp_path, workers):
    return create_app(tmp_path / "data", runs=tmp_path / "runs", workers=workers)


@pytest.fixture
def store(app):
    return app.state.store


@pytest.fixture
def runs(app):
    """The folder that `app` browses, with two runs of three episodes."""
    for name in ("linear", "pushover"):
        benchmark = Benchmark(tasks=("marketplace",), agent=f"scripted:{name}", limit=3)
        run_benchmark(benchmark, app.state.runs / name)
    return app.state.runs


@pytest.fixture
def client(app):
    with TestClient(app, base_url="http://127.0.0.1") as client:
        yield client


@pytest.fixture
def send(client):
    def send(path, typed):
        return client.post(path, data=Page(client.get(path)).values | typed, follow_redirects=False)

    return send


@pytest.fixture
def start(send, store):
    def start(kind, typed):
        response = send(f"/deals/new/{kind}", typed)
        assert response.status_code == 303, Page(response).errors or response.text[-3000:]
        return store.get(response.headers["location"].split("/")[2])

    return start


@pytest.fixture
def edit(send, store):
    def edit(saved, typed, page="edit"):
        response = send(f"/deals/{saved.id}/{page}", typed)
        assert response.status_code == 303, Page(response).errors
        return store.get(saved.id)

    return edit


@pytest.fixture
def server(app):
    """The address of `app`, served on a free port."""
    with listen("127.0.0.1", 0) as listener:
        running = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not running.started:
            time.sleep(0.01)
        yield address_of(listener)
        running.should_exit = running.force_exit = True
        thread.join()


# Playwright keeps an event loop running in this thread, so it must not outlive the module.
@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    with playwright.sync_playwright() as driver:
        places = (driver.chromium.executable_path, "chromium", "chromium-browser", "google-chrome")
        chromium = next(filter(None, map(shutil.which, places)), None)
        if not chromium:
            pytest.skip("needs Chromium: run `playwright install chromium`")
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture
def page(browser, server):
    """Fails the test on an error in the console, or a request to anywhere but `server`."""
    from playwright.sync_api import expect

    faults = []

    def stop(route):
        faults.append(f"a request left the server: {route.request.url}")
        route.abort()

    def note(message):
        # Chromium logs a page that is itself a 4xx, such as a form shown again with its errors.
        shown = "status of 4" in message.text and message.location["url"] in visited
        if message.type == "error" and not shown:
            faults.append(f"{message.text} ({message.location['url']})")

    visited = set()
    context = browser.new_context(base_url=server, viewport={"width": 1200, "height": 850})
    context.set_default_timeout(120_000)
    expect.set_options(timeout=60_000)
    context.route(lambda url: not url.startswith(f"{server}/"), stop)
    context.on("request", lambda sent: sent.is_navigation_request() and visited.add(sent.url))
    context.on("console", note)
    context.on("weberror", lambda raised: faults.append(str(raised.error)))
    yield context.new_page()
    context.close()
    assert not faults
