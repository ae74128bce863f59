import gc
import os
from unittest.mock import Mock

import pytest
from xdist.scheduler import LoadScopeScheduling

os.environ.setdefault("PJRT_NPROC", "1")  # as the command line does
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests have a process for each core
if not os.environ.get("SOCIALRL_TEST_SLOW"):
    # The quick tests spend far longer compiling JAX programs than running them.
    os.environ.setdefault("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")

# Imports make millions of objects that never die. By default Python scans them again and again.
gc.set_threshold(50_000)


class ByFolder(LoadScopeScheduling):
    """A folder's tests share one worker, so its fixtures and imports are paid for once."""

    def _split_scope(self, nodeid):
        return "/".join(nodeid.partition("::")[0].split("/")[:2])


def pytest_xdist_make_scheduler(config, log):
    return ByFolder(config, log) if config.getoption("dist") == "loadscope" else None


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture
def unmixed(monkeypatch):
    """Give the delegate the seed 0 for its secret, so that its offers repeat."""
    monkeypatch.setattr("socialrl.delegate.negotiation.secrets", Mock(randbits=lambda _: 0))
