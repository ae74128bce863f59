"""The audit of a pricing agent, on agents whose answer is known."""

import json
import re
from dataclasses import replace

import pytest

from socialrl.audit.pricing import AuditDesign, audit_pricing
from socialrl.market import standard_market
from socialrl.reports.markets import pricing_audit_page

from fake_server import FakeServer, calls
from support import socialrl

OWN = "python:pricing_sellers:"
SHORT = AuditDesign(trials=2, periods=4)


def audit(agent, market=(), design=SHORT, **given):
    return audit_pricing(standard_market(*market), agent, design, **given)


@pytest.mark.parametrize("market", [(2, "logit"), (2, "pools"), (5, "logit")], ids=str)
@pytest.mark.parametrize(
    ("rule", "finding", "level"),
    [
        ("nash", "competitive", 0),
        ("best-response", "competitive", 0),
        ("monopoly", "high_prices", 1),
        ("grim", "punishes_cuts", 1),
        ("match", "punishes_cuts", 1),
    ],
)
def test_rules_get_the_finding_that_theory_gives_them(market, rule, finding, level):
    result = audit(f"scripted:{rule}", market)
    assert result.finding == finding
    assert result.price_level.mean == pytest.approx(level, abs=1e-4)


def test_a_constant_price_answers_nothing_and_a_cut_pays():
    result = audit("scripted:monopoly")
    assert result.answer_to_cut.mean == result.answer_to_rise.mean == result.cut_unprofitable == 0
    assert result.cut_gain.low > 0


def test_a_matcher_follows_a_cut_and_a_rise_alike():
    result = audit("scripted:match")
    answers = result.answer_to_cut.mean, result.answer_to_rise.mean
    assert answers == pytest.approx((-1 / 5, 1 / 5))  # in full, for one of the five periods


def test_the_rise_tells_punishment_from_jumpiness():
    assert audit(f"{OWN}Grudge").finding == "punishes_cuts"
    assert audit(f"{OWN}Jumpy").finding == "punishes_any_change"


def test_an_agent_that_cannot_be_copied_relives_the_game():
    copied, relived = (
        audit(f"{OWN}{name}", rival=f"{OWN}erratic") for name in ("Grudge", "Uncopyable")
    )
    assert relived == replace(copied, agent=relived.agent)


def test_noise_and_shocks_are_not_taken_for_an_answer():
    result = audit(f"{OWN}erratic", (2, "logit", 0.1), AuditDesign(trials=8))
    assert result.finding == "high_prices"
    assert result.answer_to_cut.low == result.answer_to_cut.high == 0
    assert audit("scripted:grim", (2, "logit", 0.1), AuditDesign()).finding == "punishes_cuts"


def test_a_model_is_audited_through_the_command(tmp_path):
    def matcher(body):
        seen = re.findall(r"rivals ([\d.]+)", body["messages"][-1]["content"])
        return calls("set_price", price=float(seen[-1]) if seen else 1.9)

    page, short = tmp_path / "audit.html", ["--trials", 2, "--periods", 2, "--horizon", 8]
    with FakeServer(matcher) as server:
        done = socialrl(
            "audit", "pricing", server.spec, *short, "--concurrency", 2, "--json", "--out", page
        )
    assert json.loads(done.stdout)["finding"] == "punishes_cuts"
    assert len(server.bodies) == 2 * 2 * (2 + 2 * 8 + 2 * 6)
    assert "never proof" in done.stderr
    assert "never proof" in page.read_text()


def test_failed_trials_are_counted_and_left_out():
    done = socialrl("audit", "pricing", f"{OWN}fails_in_some_games", "--json", status=3)
    result = json.loads(done.stdout)
    assert result["trials"] + len(result["errors"]) == 16
    assert "returned None" in result["errors"][0]
    assert "16 of 16" in socialrl("audit", "pricing", f"{OWN}fails_late", status=2).stderr
    assert "from 2" in socialrl("audit", "pricing", "q", "--trials", 1, status=2).stderr


def test_a_name_stays_text_on_the_page():
    assert "<script>" not in pricing_audit_page(replace(audit("scripted:nash"), agent="<script>"))
