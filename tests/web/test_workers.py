import asyncio
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from socialrl.web.errors import TooSlowError, UnavailableError, places_of
from socialrl.web.workers import LONG, Lane, WorkerPool

from service_support import CAR, HAGGLING


@pytest.fixture
def small():
    pool = WorkerPool(quick=Lane(1, seconds=0.05, waiting=0), long=Lane(1, seconds=60, waiting=0))
    yield pool
    pool.close()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_while_plans_take_for_ever_all_else_is_answered(client, store, workers, tmp_path):
    """Each process that plans is held reading a pipe, so nothing here depends on timing."""
    pipes = [tmp_path / f"pipe-{n}" for n in range(LONG.processes)]
    request = {"deal": CAR, "talks": HAGGLING}
    with ThreadPoolExecutor(len(pipes) + 1) as threads:
        for pipe in pipes:
            os.mkfifo(pipe)
            threads.submit(asyncio.run, workers.run(pipe.read_text))
        holds = [pipe.open("w") for pipe in pipes]
        try:
            planned = threads.submit(client.post, "/api/v1/plan", json=request)
            others = [
                client.post("/api/v1/advise", json=request),
                client.post("/api/v1/guard", json=request | {"move": {"action": "accept"}}),
                client.post(f"/deals/{store.create(CAR).id}/spar"),
                client.get("/runs"),
            ]
            assert {response.status_code for response in others} == {200}
            assert not planned.done()
        finally:
            for hold in holds:
                hold.close()
    assert planned.result().json()["simulations"] == 10_000


def test_a_job_is_stopped_at_its_time_limit(small):
    with pytest.raises(TooSlowError, match=r"0\.05 s"):
        asyncio.run(small.run(time.sleep, 60, quick=True))


def test_a_worker_that_dies_is_replaced(small):
    with pytest.raises(UnavailableError, match="cut short"):
        asyncio.run(small.run(os._exit, 1))
    assert asyncio.run(small.run(abs, -2)) == 2


def test_a_full_queue_refuses_at_once_and_then_recovers(small):
    async def two_at_once():
        jobs = small.run(time.sleep, 0.2), small.run(abs, -1)
        return await asyncio.gather(*jobs, return_exceptions=True)

    assert [type(each) for each in asyncio.run(two_at_once())] == [type(None), UnavailableError]
    assert asyncio.run(small.run(abs, -2)) == 2


def test_a_failed_job_reports_its_kind_and_not_its_message(small):
    secret = "limit 8437"
    with pytest.raises(RuntimeError) as failure:
        asyncio.run(small.run(int, secret))
    assert "ValueError" in places_of(failure.value)
    assert secret not in places_of(failure.value)
