import pytest

from socialrl.files import InputError
from socialrl.training import Study, Training, train

from support import slow


@slow
def test_even_brief_training_beats_random_play_in_groups(tmp_path):
    short = Training(domains=["project"], parties=3, iterations=12, scenarios=60, test_scenarios=60)
    result = train(short, tmp_path)
    assert result.checkpoint.name == "group-strategist.safetensors"
    before, after = result.before.summary, result.after.summary
    assert after.outcome_optimality.low > before.outcome_optimality.mean
    assert after.below_reservation == result.after.shared.below_reservation == 0


@pytest.mark.parametrize(
    ("job", "settings", "cause"),
    [
        (Training, {"parties": 4}, "are for treasury and project"),
        (Training, {"domains": ["project"], "season": 3}, "for two parties"),
        (Training, {"domains": ["project"], "voting": "dice"}, "must be one of"),
        (Study, {"domains": ["treasury"]}, "treasury is for groups"),
    ],
)
def test_settings_that_do_not_fit_the_domains_are_refused(job, settings, cause):
    with pytest.raises(InputError, match=cause):
        job(**settings)
