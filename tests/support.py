"""What several test modules share."""

import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from socialrl.cli import app
from socialrl.deal import NamedIssue, Party, Rules, Scenario, Space, Table, Utility
from socialrl.domains import builders
from socialrl.games import Action, Bargaining, Move

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SAMPLES = Path(__file__).resolve().parent / "samples"

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="needs the data sets in ../shared/data")
QUICK, SLOW_REASON = not os.environ.get("SOCIALRL_TEST_SLOW"), "is slow: set SOCIALRL_TEST_SLOW=1"
slow = pytest.mark.skipif(QUICK, reason=SLOW_REASON)


def skip_unless_slow():
    """Mark a whole module as slow before its imports, which every worker would pay for."""
    __tracebackhide__ = True
    if QUICK:
        pytest.skip(SLOW_REASON, allow_module_level=True)


def skip_without_extra(module, extra=None):
    if find_spec(module) is None:
        pytest.skip(f'needs an extra: pip install ".[{extra or module}]"', allow_module_level=True)


def haggle(budget=100.0, cost=60.0, highest=150.0, **rules):
    """A buyer in seat 0 and a seller in seat 1."""
    parties = builders.buyer(budget), builders.seller(cost)
    return builders.sale(
        "haggle", "marketplace", parties, highest=highest, rules=Rules(**rules), description=""
    )


def price(amount, text=""):
    return Move.offer({"price": amount}, text)


def replay(scenario, *moves, seed=0):
    """The episode in which the seats make these moves, each in its turn."""
    game = Bargaining(scenario, seed)
    for move in moves:
        assert game.episode is None
        game.apply(move)
    assert game.episode is not None
    return game.episode


def offers_by(episode, seat):
    moves = (event.move for event in episode.events if event.seat == seat)
    return [move.outcome for move in moves if move.action is Action.OFFER]


def committee(seats, reservation=0.0, **rules):
    """Each seat has its own favourite among as many options, and puts up with its neighbour's."""
    space = Space((NamedIssue("site", tuple(f"site {n}" for n in range(seats))),))
    worths = [np.roll([1.0, 0.5, *[0.1] * (seats - 2)], seat) for seat in range(seats)]
    parties = tuple(
        Party(f"p{n}", Utility((Table((0,), w),)), reservation) for n, w in enumerate(worths)
    )
    return Scenario("committee", "test", space, parties, Rules(**rules))


def socialrl(*arguments, status=0):
    """Run the command line in this process."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done
