import pytest

from socialrl.files import InputError
from socialrl.runs import Run
from socialrl.training import Training, loop, train

from support import slow

pytestmark = slow

SHORT = Training(domains=("casino", "marketplace"), iterations=12, scenarios=200, test_scenarios=40)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    out = tmp_path_factory.mktemp("trained")
    return out, train(SHORT, out)


def test_even_brief_training_beats_random_play(trained):
    out, result = trained
    assert (
        result.after.summary.outcome_optimality.low > result.before.summary.outcome_optimality.mean
    )
    assert result.after.summary.below_reservation == 0
    with Run.read(out) as run:
        assert run.settings["seed"] == 0
        assert run.cost.cpu_seconds > 0


def test_interrupted_training_resumes_to_the_same_checkpoint(trained, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SAVE_EVERY_SECONDS", 0)
    iterations = []

    def watch(stage, done, total):
        if stage == "Training" and done:
            iterations.append(done)
            if len(iterations) == 5:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(SHORT, tmp_path, on_progress=watch)
    resumed = train(SHORT, tmp_path, on_progress=watch)
    assert iterations == list(range(1, 13))
    assert resumed.checkpoint.read_bytes() == trained[1].checkpoint.read_bytes()
    assert resumed.before.summary == trained[1].before.summary


def test_other_settings_do_not_overwrite_a_run(trained):
    with pytest.raises(InputError, match="iterations was 12"):
        train(Training(), trained[0])
