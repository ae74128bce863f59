"""A real Dask scheduler and workers as separate processes, all bound to 127.0.0.1."""

import json
import os
import subprocess
import sys
import time
from contextlib import AbstractContextManager

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


def name_the_process(meter):
    return lambda piece: os.getpid()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)


class Cluster(AbstractContextManager):
    """Its processes run in a folder of their own, and have no API keys."""

    def __init__(self, folder):
        self._folder, self.workers = folder, []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        try:
            wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        except BaseException:
            self.__exit__()
            raise
        self.address = json.loads(file.read_text())["address"]

    def have_workers(self, count):
        from distributed import Client

        self.workers = [worker for worker in self.workers if worker.poll() is None]
        options = "--no-nanny", "--nthreads", "1", "--memory-limit", "0", "--local-directory", "."
        while len(self.workers) < count:
            self.workers.append(self._start("worker", self.address, *options))
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)

    def _start(self, kind, *options):
        return subprocess.Popen(
            [sys.executable, "-m", f"distributed.cli.dask_{kind}", *options, *LOOPBACK],
            cwd=self._folder,
            env={name: value for name, value in os.environ.items() if "API_KEY" not in name},
            stderr=subprocess.DEVNULL,
        )

    def __exit__(self, *details):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()
