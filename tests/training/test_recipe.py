import pytest

from socialrl import training
from socialrl.files import InputError
from socialrl.strategy.checkpoint import load_policies
from socialrl.training import Recipe, Training

from support import slow, socialrl


def test_groups_keep_their_own_defaults_for_what_is_left_out():
    recipe = Recipe(learning_rate=1e-3, num_envs=128).for_groups()
    assert (recipe.learning_rate, recipe.num_envs, recipe.gae_lambda) == (1e-3, 128, 0.6)


@pytest.mark.parametrize(
    ("domain", "settings", "cause"),
    [
        ("job", {"num_minibatches": 5}, r"multiple of num_minibatches \(5\)"),
        ("job", {"num_envs": 2**20}, "at most 1,048,576"),
        ("job", {"num_envs": 4}, r"at most num_envs \(4\)"),
        ("job", {"num_snapshots": 2}, r"multiple of num_snapshots \+ 1"),
        ("job", {"no_deal_penalty": 0.2}, "no_deal_penalty is for groups"),
        ("project", {"vary_rules": False}, "vary_rules is for two parties"),
    ],
)
def test_a_recipe_that_cannot_be_followed_is_refused(domain, settings, cause):
    with pytest.raises(InputError, match=cause):
        Training(domains=[domain], recipe=Recipe(**settings))


def test_the_learning_rate_overrides_the_file(tmp_path, monkeypatch):
    def train(settings, out, **_):
        raise InputError(str(settings.stored["recipe"]))

    monkeypatch.setattr(training, "train", train)
    (file := tmp_path / "recipe.yaml").write_text("learning_rate: 1e-2\nent_coef: 0\n")
    done = socialrl("train", "--recipe", file, "--learning-rate", "1e-4", status=2)
    assert "{'learning_rate': 0.0001, 'ent_coef': 0.0}" in done.output


def test_bad_settings_are_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.yaml").write_text("num_envs: 64\nlr: 0.1\n")
    assert "r.yaml:2: lr: is not" in socialrl("train", "--recipe", "r.yaml", status=2).output
    for rate in ("0", "nan"):
        assert "--learning-rate" in socialrl("train", "--learning-rate", rate, status=2).output


@slow
@pytest.mark.parametrize("domain", ["marketplace", "project"])
def test_the_learning_rate_sets_the_size_of_a_step(domain, tmp_path):
    """Adam's first step moves each weight by at most the learning rate, and biases start at 0."""
    recipe = Recipe(
        learning_rate=0.05, num_envs=16, num_steps=16, num_minibatches=1, update_epochs=1
    )
    settings = Training(
        domains=[domain], iterations=1, scenarios=6, test_scenarios=2, recipe=recipe
    )
    policy = next(filter(None, load_policies(training.train(settings, tmp_path).checkpoint)))
    biases = [abs(x).max() for name, x in policy.items() if name.endswith(".bias")]
    assert max(biases) == pytest.approx(0.05, rel=0.01)
