from pathlib import Path

import numpy as np
import pytest

from socialrl.bench.tasks import load_scenarios
from socialrl.deal import Linear, Table, analyze
from socialrl.dealfile import ME, THEM, Guess, Talk, draw_scenario, parse_deal, read_deal
from socialrl.domains import Split
from socialrl.games import Claim, ClaimKind

DEALS = Path(__file__).parents[2] / "examples" / "deals"
JOB = (DEALS / "job-offer.yaml").read_text()
CAR = (DEALS / "used-car.yaml").read_text()


def parse(text):
    return parse_deal(text, Path("deal.yaml"))


def worlds(deal, count=20_000):
    return np.random.default_rng(0).random((count, len(deal.guesses)))


def with_formula(formula, lets="unused: 1"):
    return parse(f"""
issues:
  unit price: {{min: 1, max: 10, them: 1}}
  unit: {{min: 1, max: 10}}
  color: {{options: [red, dark blue]}}
let: {{{lets}}}
worth:
  me: >
    {formula}
walk_away: {{me: {{worth: 0}}, them: {{worth: 0}}}}
""")


def test_used_car_has_a_zone_three_times_in_four():
    deal = parse(CAR)
    quantiles = (np.arange(100)[:, None] + 0.5) / 100
    assert (deal.their_gains(quantiles, np.array([[8500.0]])) >= 0).mean() == 0.75
    assert deal.my_gains(np.array([[8000.0]])) == [500]
    assert (deal.rounds, deal.opener, deal.style, deal.unit) == ((5, 5), ME, "human", "EUR")


def test_supplier_contract_gives_its_known_answer():
    deal = read_deal(DEALS / "supplier-contract.yaml")
    package = np.array([[48, 450, 3, 3, 30, 1.0]])
    bill = 12 * 48 * 450 * (1 + 1.03 + 1.03**2) * (1 - 0.08 * 30 / 365)
    seats_short = 30**2 / 2 / 80
    gain = 850_000 + 18_000 - bill - 60 * 36 * seats_short
    assert deal.my_gains(package) == pytest.approx([gain], abs=0.1)
    assert (deal.their_gains(worlds(deal), package) >= 0).mean() == pytest.approx(0.57, abs=0.015)


def test_job_offer_is_a_sum_of_plain_terms():
    deal = parse(JOB)
    assert [type(term) for term in deal.me.utility.terms] == [Linear, Linear, Table]
    assert deal.me.reservation == 172_000 + 20 * 700 + 6000
    assert deal.guesses[0] == Guess("their walk-away salary", 170_000, 205_000)
    gains = deal.their_gains(np.full((1, 4), 0.5), np.array([[180_000, 25, 2.0]]))
    assert gains.tolist() == [[7500 - 5 * 600 - 8500]]


@pytest.mark.parametrize("shape", [(3000, 50), (3, 5000), (1, 1)])
@pytest.mark.parametrize("name", ["job-offer", "supplier-contract"])
def test_gains_in_many_worlds_agree_with_each_world_alone(name, shape):
    deal = read_deal(DEALS / f"{name}.yaml")
    quantiles = worlds(deal, shape[0])
    points = deal.space.sample(np.random.default_rng(1), shape[1])
    them = deal.their_gains.party("them", deal.space, quantiles[-1])
    alone = them.utility(points) - them.reservation
    assert deal.their_gains(quantiles, points)[-1] == pytest.approx(alone, abs=1e-6)


def test_my_guesses_are_averaged_and_left_out_of_theirs():
    deal = parse(JOB.replace("me: 700", "me: [100, 200, 900]"))
    assert len(deal.guesses) == 4
    assert deal.me.reservation == 172_000 + 20 * 400 + 6000


def test_a_peaked_guess_runs_on_past_its_ends():
    guess = Guess("limit", 0, 100, likely=25)
    assert guess.at(np.array([-0.1, 0, 0.0625, 0.25, 0.8125, 1, 1.2])) == pytest.approx(
        [-10, 0, 12.5, 25, 62.5, 100, 120]
    )


@pytest.mark.parametrize(
    ("low", "high", "middle"), [(0.1, 0.7, 0.4), (999_999_999.13, 1_000_000_000.27, 999_999_999.7)]
)
def test_their_gain_at_their_limit_is_zero_and_a_cent_counts(low, high, middle):
    deal = parse(f"""
issues: {{price: {{min: {low}, max: {high}, step: 0.01, me: -1, them: 0.97}}}}
walk_away: {{me: {high}, them: [{low}, {high}]}}
""")
    prices = np.array([[middle - 0.01], [middle], [middle + 0.01]])
    assert np.sign(deal.their_gains(np.array([[0.5]]), prices)).tolist() == [[-1, 0, 1]]


@pytest.mark.parametrize(
    ("formula", "worth"),
    [
        ("unit price * unit", 6),
        ("Unit_Price − unit - 1", -2),
        ("-unit ** 2", -9),
        ("- unit", -3),
        ("unit > 3% and unit > 1", 1),
        ("unit * 2 ^ 3 ^ 2", 1536),
        ("unit * 2 ** -1", 1.5),
        ("unit * 3% + 1.035 + 2k", 2001.125),
        ("max(unit, 1, unit price) + min(unit, 1) + abs(-unit)", 7),
        ("(unit > 2) + (unit > 2) - (unit <= 2)", 2),
        ("unit > 5 or unit > 1 and unit price = 2", 1),
        ("(unit * 0.1 > 0.3) + unit", 3),
        ('10 * (color == "dark blue") + (color != "red")', 11),
    ],
)
def test_formulas(formula, worth):
    assert with_formula(formula).my_gains(np.array([2, 3, 1.0])) == pytest.approx(worth)


@pytest.mark.parametrize(
    ("formula", "mean"), [("a * b", 1 / 4), ("a * a", 1 / 3), ("max(a, b)", 2 / 3), ("a > b", 0.5)]
)
def test_means_through_formulas(formula, mean):
    deal = with_formula(f"unit * ({formula})", "a: [0, 1], b: [0, 1]")
    assert deal.my_gains(np.array([1, 1, 0.0])) == pytest.approx(mean, abs=0.005)


@pytest.mark.parametrize(
    "rules",
    [
        "{salary: {min: 180k}, remote: [two days, full]}",
        '[salary >= 180000, remote != "none"]',
        'salary >= 180000 and remote != "none"',
    ],
)
def test_must_haves_rule_packages_out(rules):
    deal = parse(f"{JOB}must_have: {rules}")
    packages = np.array([[180_000, 20, 1], [179_999.99, 30, 2], [210_000, 30, 0]])
    assert deal.my_gains(packages).tolist() == [8000, -np.inf, -np.inf]


def test_an_alternative_that_may_fall_through():
    deal = parse(CAR.replace("8500}", "8500, chance: 75%, otherwise: {worth: -9500}}"))
    assert deal.me.reservation == -8750


def test_rules_of_the_talks():
    deal = parse(CAR.replace("rounds: 5", "rounds: [4, 8]\nbreakdown: [2%, 4%]\nStyle: Tough"))
    assert (deal.rounds, deal.breakdown, deal.style) == ((4, 8), 0.03, "tough")


def test_options_that_yaml_would_misread_stay_as_typed():
    deal = parse(JOB.replace("none", "no").replace("full", "10:30"))
    assert deal.space.issues[2].options == ("no", "two days", "10:30")


def test_talks_carry_terms_over():
    deal = parse(f"""{JOB}talks:
  - them: {{salary: "165,000", vacation days: 15, remote: none}}
  - me: {{salary: 195k, remote: Full}}
    priority: remote
  - them: silence
  - them: same
    claim: final
""")
    first = {"salary": 165_000, "vacation days": 15, "remote": "none"}
    assert deal.talks == (
        Talk(THEM, first),
        Talk(
            ME, first | {"salary": 195_000, "remote": "full"}, Claim(ClaimKind.PRIORITY, "remote")
        ),
        Talk(THEM),
        Talk(THEM, first, Claim(ClaimKind.FINAL_OFFER)),
    )


def test_whoever_spoke_first_opened():
    deal = parse(f"{CAR}talks:\n  - them: 9,200\n")
    assert deal.opener == THEM
    assert draw_scenario(deal, 0).rules.opening == {"price": 9200}


def test_ten_issues_of_ten_options_can_be_analyzed():
    options = ", ".join(f"o{n}: {{me: {n}, them: [{-2 * n}, {-n}]}}" for n in range(10))
    issues = ", ".join(f"i{n}: {{options: {{{options}}}}}" for n in range(10))
    musts = ", ".join(f"i{n}: o{n}" for n in range(8))
    deal = parse(f"""
issues: {{{issues}}}
walk_away: {{me: {{worth: 0}}, them: {{worth: -200}}}}
must_have: {{{musts}}}
""")
    analysis = analyze(draw_scenario(deal, 0))
    assert (analysis.outcomes, len(deal.guesses)) == (10**10, 90)
    assert analysis.pareto[0][0] == sum(range(8)) + 18


def test_a_deal_file_is_a_task_with_seeded_draws():
    def limits(limit, seed):
        drawn = load_scenarios([str(DEALS / "used-car.yaml")], Split.TEST, limit, seed)
        assert {scenario.principal for scenario in drawn} == {ME}
        return [scenario.parties[THEM].reservation for scenario in drawn]

    usual = limits(None, 0)
    assert len(set(usual)) == 200
    assert 7000 < min(usual) < 7100 < 8900 < max(usual) < 9000
    assert usual[:3] == limits(3, 0) != limits(3, 1)
