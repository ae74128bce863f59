"""The sample holds two folders that release 1fd00b1 left after two of four iterations."""

import tarfile

import numpy as np
import pytest

from socialrl.files import InputError
from socialrl.strategy.checkpoint import load_arrays, load_policies
from socialrl.training import Recipe, Training, train
from socialrl.training.groups import learner as group_learner
from socialrl.training.groups.job import training_league
from socialrl.training.league import new_league
from socialrl.training.learner import new_learner
from socialrl.training.loop import load_state, training_scenarios

from support import SAMPLES, slow

SHORT = {"iterations": 4, "test_scenarios": 2}
TRAININGS = {
    "two-party": Training(domains=("marketplace",), scenarios=12, **SHORT),
    "group": Training(domains=("project",), parties=3, scenarios=6, **SHORT),
}
each_kind = pytest.mark.parametrize("kind", TRAININGS)


@pytest.fixture
def state_file(kind, tmp_path):
    with tarfile.open(SAMPLES / "stored" / "training-1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return next((tmp_path / kind).glob("*training-state.safetensors"))


def template(kind, recipe):
    training = TRAININGS[kind]
    if kind == "group":
        return group_learner.new_learner(recipe.for_groups(), training_league(training), 0)
    return new_learner(recipe, new_league(training_scenarios(training), 0), 0)


@each_kind
def test_released_state_loads_under_today_s_names(kind, state_file):
    learner, history = load_state(state_file, template(kind, Recipe()))
    stored, _ = load_arrays(state_file, "training state")
    assert learner.iteration == 2
    assert history.any(axis=1).tolist() == [True, True, False, False]
    for now, then in [
        (learner.opt_state[1][0].mu, stored[".moments[1][0].mu"]),
        *((x, stored.get(f".weights['{name}']", 1)) for name, x in learner.weights.items()),
    ]:  # zeros may have been put in
        assert np.array_equal(np.extract(now, now), np.extract(then, then))


@pytest.mark.parametrize("kind", ["two-party"])
def test_state_of_another_shape_is_refused(kind, state_file):
    with pytest.raises(InputError, match=r"\.snapshots.* does not fit this run"):
        load_state(state_file, template(kind, Recipe(num_snapshots=1)))


@slow
@each_kind
def test_a_released_folder_resumes_from_where_it_stopped(kind, state_file, tmp_path):
    def flat(policy):
        return np.concatenate([np.ravel(policy[name]) for name in sorted(policy)])

    def watch(stage, done, total):
        if stage.startswith("Training") and done:
            iterations.append(done)

    iterations = []
    halfway = flat(load_state(state_file, template(kind, Recipe()))[0].policy)
    resumed, whole = (
        flat(next(filter(None, load_policies(train(TRAININGS[kind], out, **extra).checkpoint))))
        for out, extra in [(state_file.parent, {"on_progress": watch}), (tmp_path / "whole", {})]
    )
    assert iterations == [3, 4]
    if kind == "group":
        # They are equal on the CPU that made the sample. Another may round a few moves differently.
        assert np.linalg.norm(resumed - whole) < 0.2 * np.linalg.norm(halfway - whole)
    else:  # its network has grown since, so a fresh run starts elsewhere
        assert 0 < np.linalg.norm(resumed - halfway) < 0.2 * np.linalg.norm(resumed - whole)
