import numpy as np
import pytest

from socialrl.agents import Strategist, load_agent
from socialrl.domains import Split, generate
from socialrl.files import InputError
from socialrl.games import Bargaining, play
from socialrl.strategy import checkpoint
from socialrl.strategy.checkpoint import SHIPPED, load_policy, save_policy

from support import SAMPLES, offers_by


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


@pytest.mark.parametrize(
    ("domain", "offers"),
    [("marketplace", [[139.5], [170.42], [196.14]]), ("casino", [[3, 3, 3], [3, 2, 2], [3, 3, 1]])],
)
def test_a_version_1_checkpoint_makes_the_moves_that_it_was_released_with(domain, offers):
    released = Strategist(SAMPLES / "stored" / "strategist-1.safetensors")
    game = Bargaining(generate(domain, Split.TEST, 2)[1], seed=1)
    made = offers_by(play(game, [released, load_agent("scripted:boulware")]), 0)
    assert [list(offer.values()) for offer in made[:3]] == offers
    assert released.digest == "349dacf927571b6e"
