"""No input may crash a parser: it is read, or refused with an `InputError`.

A crash is any other exception, a `RuntimeWarning`, or too much time or memory. The suite tries the
same few inputs each time. To search for 20 CPU-seconds on each parser, from another seed:

    FUZZ_SECONDS=20 FUZZ_SEED=1 pytest tests/fuzzing -s
"""

import csv
import os
import signal
import sys
import time
import traceback
from contextlib import contextmanager, suppress
from itertools import count
from random import Random

import pytest
import yaml
from fuzzing.mutations import in_text
from fuzzing.targets import TARGETS

from socialrl.files import InputError

resource = pytest.importorskip("resource", reason="needs a Unix system's timers")

SECONDS, SEED = float(os.environ.get("FUZZ_SECONDS", 0)), os.environ.get("FUZZ_SEED", "0")
QUICK_INPUTS, QUICK_SECONDS = 30, 0.15
MOST_SECONDS, MOST_BYTES = 3, 300 * 2**20
"""For one input."""


class Overrun(BaseException):
    """No parser's `except Exception` can swallow it."""


@contextmanager
def bounded():
    def stop(*_):
        raise Overrun(f"over {MOST_SECONDS} CPU-seconds")

    before, handler = peak_bytes(), signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        if peak_bytes() - before > MOST_BYTES:
            raise Overrun(f"over {MOST_BYTES:,} bytes")


def peak_bytes():
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def mutant(target, rng):
    text, words = rng.choice(target.samples), target.words and target.words.split("|")
    for _ in range(rng.choice((1, 1, 2, 3))):
        mutate = in_text if rng.random() < 0.1 else target.mutate
        # An earlier change may have broken the syntax that this one needs.
        with suppress(ValueError, IndexError, RecursionError, csv.Error, yaml.YAMLError):
            text = mutate(text, rng, words)
    return text.encode(errors="surrogatepass")


def crash_of(target, path):
    """Its kind, which is the exception and our innermost line, and its message."""
    try:
        with bounded(), suppress(InputError):
            target.read(path)
    except (Exception, Overrun) as error:
        cause = error.__cause__ if isinstance(error, AssertionError) and error.__cause__ else error
        frames = traceback.extract_tb(cause.__traceback__)
        last = next((f for f in frames[::-1] if "socialrl" in f.filename), frames[-1])
        place = f"{last.filename.rpartition('socialrl')[2][1:]}:{last.lineno}"
        return f"{type(error).__name__} at {place}", ascii(str(cause))[:150]
    return None


@pytest.mark.parametrize("name", TARGETS)
def test_no_input_crashes(name, tmp_path):
    target, path, crashes = TARGETS[name], tmp_path / "input", {}
    # The mutants of a sample that is itself refused would test little.
    for sample in target.samples if SECONDS else target.samples[:1]:
        path.write_bytes(sample.encode())
        target.read(path)
    deadline = time.process_time() + (SECONDS or QUICK_SECONDS)
    for number in count(1) if SECONDS else range(1, QUICK_INPUTS + 1):
        path.write_bytes(mutant(target, Random(f"{name} {SEED} {number}")))
        if (crash := crash_of(target, path)) and crash[0] not in crashes:
            crashes[crash[0]] = f"{crash[0]}: {crash[1]} on {path.rename(tmp_path / str(number))}"
        if time.process_time() > deadline:
            break
    print(f"{name}: {number:,} inputs")
    if crashes:
        pytest.fail("\n".join(crashes.values()), pytrace=False)
