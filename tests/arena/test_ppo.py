import jax.numpy as jnp
import numpy as np
import pytest

from socialrl.arena.ppo import advantages, sample_action


def test_advantages_stop_at_the_end_of_an_episode():
    rewards, values, ends = jnp.array([[0, 1, 0], [0.2, 0.6, 0.3], [0, 1, 0]])[..., None]
    found = advantages(rewards, values, ends, jnp.array([0.5]), discount=1.0, gae_lambda=0.5)
    assert np.ravel(found) == pytest.approx([0.4 + 0.5 * 0.4, 0.4, 0.2])


def test_sampling_follows_the_probabilities_and_never_takes_a_masked_action():
    noise = jnp.linspace(0, 1 - 6e-8, 10_000)
    logits = jnp.tile(jnp.array([-1e4, np.log(0.2), -1e4, np.log(0.8), -1e4]), (10_000, 1))
    action, log_probability = sample_action(logits, noise)
    assert set(action.tolist()) == {1, 3}
    assert (action == 1).mean() == pytest.approx(0.2, abs=1e-3)
    assert np.exp(log_probability[-1]) == pytest.approx(0.8)
