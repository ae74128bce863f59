import asyncio
import multiprocessing
import os
import select
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from socialrl.web.errors import TooSlowError, UnavailableError, redacted_traceback
from socialrl.web.workers import PLANS, JobQueue, QueueSettings

from service_support import CAR, HAGGLING


@pytest.fixture
def small():
    with closing(JobQueue(QueueSettings(1, timeout=60, max_waiting=0))) as queue:
        yield queue


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_while_plans_take_for_ever_all_else_is_answered(client, store, workers, tmp_path):
    """Each process that plans is held reading a pipe, so nothing here depends on timing."""
    pipes = [tmp_path / f"pipe-{n}" for n in range(PLANS.processes)]
    request = {"deal": CAR, "talks": HAGGLING}
    with ThreadPoolExecutor(len(pipes) + 1) as threads:
        for pipe in pipes:
            os.mkfifo(pipe)
            threads.submit(asyncio.run, workers.plans.run(pipe.read_text))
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
    assert planned.result().json()["simulations"] == 4000


def test_a_job_is_stopped_at_its_time_limit():
    queue = JobQueue(QueueSettings(1, timeout=0.05, max_waiting=0))
    with closing(queue), pytest.raises(TooSlowError, match=r"0\.05 s"):
        asyncio.run(queue.run(time.sleep, 60))


def test_a_worker_that_dies_is_replaced(small):
    with pytest.raises(UnavailableError, match="cut short"):
        asyncio.run(small.run(os._exit, 1))
    assert asyncio.run(small.run(abs, -2)) == 2


def test_a_worker_that_dies_while_idle_is_replaced(small):
    first = asyncio.run(small.run(os.getpid))
    next(child for child in multiprocessing.active_children() if child.pid == first).kill()
    with suppress(UnavailableError):  # this job may be sent before the death is noticed
        asyncio.run(small.run(abs, -1))
    assert asyncio.run(small.run(os.getpid)) != first


def test_closing_ends_the_workers_and_answers_their_jobs(small):
    worker = asyncio.run(small.run(os.getpid))

    async def close_during_a_job():
        await asyncio.gather(small.run(time.sleep, 600), asyncio.to_thread(small.close))

    with pytest.raises(UnavailableError):
        asyncio.run(close_during_a_job())
    assert worker not in [child.pid for child in multiprocessing.active_children()]


@pytest.mark.skipif(os.name != "posix", reason="needs select on a pipe")
def test_a_busy_worker_ends_when_the_server_is_killed():
    script = (
        "import asyncio; from socialrl.web.workers import JobQueue, QueueSettings\n"
        "job = 'import time; print(flush=True); time.sleep(600)'\n"
        "asyncio.run(JobQueue(QueueSettings(1, 600, 0)).run(exec, job))"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as server:
        assert server.stdout.readline() == b"\n"
        server.kill()
        # The pipe ends only when the worker, which shares it, has gone too.
        assert select.select([server.stdout], [], [], 120)[0]
        assert server.stdout.read() == b""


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
    assert "ValueError" in redacted_traceback(failure.value)
    assert secret not in redacted_traceback(failure.value)
