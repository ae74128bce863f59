"""Connect to a Dask scheduler, or start one that only this machine can reach."""

import asyncio
import logging
import re
import warnings
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

import distributed
from distributed.versions import VersionMismatchWarning

from socialrl.files import InputError, RunStopped
from socialrl.parallel.versions import VERSIONS, check_versions

LOCAL = "local"
ANSWER_SECONDS = 10.0
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[\da-fA-F:.]+\]):(?P<port>\d{1,5})")
# A worker near its memory limit would pause, and never resume.
_WORKERS = {"threads_per_worker": 1, "memory_limit": 0, "silence_logs": logging.CRITICAL}
# Without a host, Dask finds its own address by opening a socket towards a public DNS server. Its
# scheduler serves HTTP even with the dashboard off, so that needs an address too.
_LOOPBACK_ONLY = {
    "host": "127.0.0.1",
    "protocol": "tcp://",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
}


@contextmanager
def connect(cluster: str, processes: int) -> Iterator[Any]:
    """Yield a Dask client. `processes` is the number of workers in a local cluster."""
    with ExitStack() as stack:
        stack.enter_context(_silence_dask())
        if cluster == LOCAL:
            local = distributed.LocalCluster(n_workers=processes, **_WORKERS, **_LOOPBACK_ONLY)
            address = stack.enter_context(local).scheduler_address
        else:
            address = _checked(cluster)
        try:
            check_versions(f"{cluster}: the scheduler", _versions_at(address), VERSIONS)
            client = distributed.Client(address, timeout=ANSWER_SECONDS, set_as_default=False)
        except RunStopped:
            raise
        except Exception as error:  # another kind of server on that port could cause any error
            raise RunStopped(
                f"{cluster}: no Dask scheduler answers there, or none of version "
                f"{VERSIONS['distributed']} ({str(error) or type(error).__name__})"
            ) from error
        try:
            yield client
        finally:
            with suppress(OSError):
                client.close(timeout=2)


def call_scheduler(client: Any, method: str) -> Any:
    """Call with a timeout. The client's own methods wait for ever on a frozen scheduler."""
    return client.sync(getattr(client.scheduler, method), callback_timeout=ANSWER_SECONDS)


def _versions_at(address: str) -> dict[str, str]:
    """Fetch the scheduler's versions without a client, which would hang on a silent port."""

    async def fetch() -> Any:
        arguments = distributed.Security().get_connection_args("client")
        async with (
            asyncio.timeout(ANSWER_SECONDS),
            distributed.rpc(address, connection_args=arguments) as scheduler,
        ):
            return await scheduler.versions()

    with ThreadPoolExecutor(1) as thread:  # in a notebook, this thread already has an event loop
        packages = thread.submit(asyncio.run, fetch()).result()["packages"]
    python = ".".join(packages["python"].split(".")[:2])
    return {"python": python, "distributed": packages["distributed"]}


def _checked(address: str) -> str:
    parts = _ADDRESS.fullmatch(address)
    if not parts or not 0 < int(parts["port"]) < 2**16:  # not quoted below: it may hold a password
        raise InputError(
            f"--cluster names no cluster: give {LOCAL}, or a Dask scheduler's address as "
            "tcp://HOST:PORT or tls://HOST:PORT"
        )
    return address


@contextmanager
def _silence_dask() -> Iterator[None]:
    """Dask logs tracebacks for errors that we report ourselves, or that it recovers from."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore", category=VersionMismatchWarning):
            yield
    finally:
        logger.setLevel(level)
