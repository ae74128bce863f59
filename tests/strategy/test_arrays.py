"""The fast array helpers give what the plain expressions do, ties and signed zeros included."""

import jax
import numpy as np
import pytest

from socialrl.strategy.arrays import best_first, count_at_least, pick

LEVELS = np.array(
    [-np.inf, -1, -0.5, -1e-6, -0.0, 0.0, 1e-6, 0.5, np.nextafter(np.float32(0.5), 1), 1], "f4"
)


@pytest.mark.parametrize("size", [1, 2, 125, 128])
def test_a_search_counts_what_a_scan_does(size):
    rng = np.random.default_rng(size)
    rows, least = np.sort(rng.choice(LEVELS, (300, size)))[:, ::-1], rng.choice(LEVELS, 300)
    expected = [sum(x >= bar for x in row) for row, bar in zip(rows, least, strict=True)]
    assert count_at_least(rows, least).tolist() == expected
    assert jax.jit(count_at_least)(rows, least).tolist() == expected


def test_best_first_is_a_stable_sort():
    values = np.random.default_rng(0).choice(LEVELS, (20, 2, 300))
    for layout in (values, np.asfortranarray(values)):
        assert (best_first(layout) == np.argsort(-values, kind="stable")).all()


def test_pick_takes_one_place_of_each_row():
    values, places = np.arange(24).reshape(2, 3, 4), np.array([3, 0])
    expected = [[3, 7, 11], [12, 16, 20]]
    assert pick(values, places).tolist() == jax.jit(pick)(values, places).tolist() == expected
    assert pick(values[1, 2], 1) == 21
