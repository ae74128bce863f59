import numpy as np
import pytest

from socialrl.files import InputError
from socialrl.strategy import checkpoint
from socialrl.strategy.checkpoint import SHIPPED, load_policy, save_policy


def test_the_shipped_checkpoint_is_small_and_round_trips(tmp_path):
    assert SHIPPED.stat().st_size < 2_000_000
    weights = load_policy()
    save_policy(tmp_path / checkpoint.CHECKPOINT_NAME, weights, {})
    assert all(np.array_equal(x, weights[name]) for name, x in load_policy(tmp_path).items())


def test_other_features_are_refused(tmp_path, monkeypatch):
    weights = load_policy()
    with monkeypatch.context() as later:
        later.setattr(checkpoint, "FEATURES_VERSION", 99)
        save_policy(tmp_path / "new", weights, {})
    with pytest.raises(InputError, match="features 99"):
        load_policy(tmp_path / "new")


@pytest.mark.parametrize("length", [0, 5, 200, -4])
def test_a_cut_file_is_refused(tmp_path, length):
    (tmp_path / "cut").write_bytes(SHIPPED.read_bytes()[:length])
    with pytest.raises(InputError, match="cut: is damaged"):
        load_policy(tmp_path / "cut")


def test_infinite_weights_are_refused(tmp_path):
    save_policy(tmp_path / "bad", {name: x + np.inf for name, x in load_policy().items()}, {})
    with pytest.raises(InputError, match="not all finite"):
        load_policy(tmp_path / "bad")
