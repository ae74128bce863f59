import math

import numpy as np
import pytest

from socialrl.files import InputError
from socialrl.scoring import Estimate
from socialrl.training import Point, Sweep
from socialrl.training.performance import Meetings, Performance
from socialrl.training.sweep_design import LIAR, MASKED, judge_claims


def seeds(**columns):
    """Three seeds' results, with 0.5 for whatever is not given."""
    means = dict.fromkeys(Performance.__annotations__, (0.5, 0.5, 0.5)) | columns
    return [
        Performance(*(Estimate(x, 0, 1) for x in row)) for row in np.transpose([*means.values()])
    ]


def test_each_series_varies_one_setting():
    sweep = Sweep()
    assert len(sweep.points) == 9
    for setting, line in sweep.series.items():
        varied = {name for name in vars(MASKED) if len({getattr(p, name) for p in line}) > 1}
        assert varied == {setting}
    assert all(point.beta > 0 for point in sweep.series["alpha"])


def test_the_points_that_claims_need_are_always_there():
    sweep = Sweep(alphas=(), betas=(), gammas=(2, 2.0), seasons=(5,))
    assert sweep.points == [MASKED, LIAR, Point(gamma=2), Point(gamma=0, season=5)]


def test_claims_are_judged_whichever_way_they_come_out():
    sweep = Sweep()
    results = {point: seeds() for point in sweep.points} | {
        Point(4, 1): seeds(satisfaction=(0.3, 0.31, 0.32)),
        Point(1, 4): seeds(deal_value=(0.7, 0.71, 0.72)),
        LIAR: seeds(lie_rate=(0.9, 0.8, 0.7), deal_value=(0.5, 0.6, 0.7)),
        Point(gamma=1): seeds(lie_rate=(0, 0, 0)),
        Point(gamma=0, season=12): seeds(lie_rate=(0.9, 0.8, 0.7)),
    }
    findings = judge_claims(sweep, results)
    assert {finding.claim: finding.verdict for finding in findings} == {
        "A high α makes predators": "supported",
        "A high β makes pushovers": "contradicted",
        "γ = 0 makes liars": "supported",
        "Reputation alone curbs lying": "undecided",
        "Lying out-earns the masked policy": "undecided",
    }
    # Student's t with two degrees of freedom.
    assert findings[2].difference.low == pytest.approx(0.8 - 4.3027 * 0.1 / math.sqrt(3), abs=1e-4)


def test_scores_leave_out_scenarios_with_no_zone_but_lies_do_not():
    meetings = Meetings(
        scenario=np.arange(4),
        has_zone=np.array([True, True, False, False]),
        deal_value=np.array([0.8, 0, 0, 0]),
        satisfaction=np.array([0.2, 0, 0, 0]),
        deal=np.array([True, False, False, False]),
        lied=np.array([False, False, False, True]),
        trust=np.ones(4),
    )
    assert [x.mean for x in vars(meetings.performance).values()] == [0.4, 0.1, 0.5, 0.25, 1]
    better = meetings._replace(deal_value=np.array([0.9, 0.1, 0, 0]))
    assert list(vars(meetings.gain_over(better)).values()) == pytest.approx([-0.1] * 3)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"seeds": 0}, "at least one seed"),
        ({"iterations": 0}, "at least 1"),
        ({"seasons": (0,)}, "from 1 to 100 meetings"),
        ({"gammas": (math.nan,)}, "from 0 up"),
        ({"alphas": (math.inf,)}, "must lie within"),
        ({"domains": ("job", "job")}, "named twice"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        Sweep(**settings)
