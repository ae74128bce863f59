import json
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from socialrl.cli import app
from socialrl.dealfile import ME, THEM, Talk, read_deal
from socialrl.games import Claim, ClaimKind
from socialrl.llm import load_model
from socialrl.planner.sparring import PERSONAS, Sparring, debrief_sections

from fake_server import FakeServer, fails, says

DEALS = Path(__file__).parents[2] / "examples" / "deals"
CAR, JOB, LAST = (read_deal(DEALS / f"{n}.yaml") for n in ("used-car", "job-offer", "last-offer"))
LONG_CAR = replace(CAR, rounds=(6, 6))


def spar(deal, *lines, persona="tough", **options):
    bout = Sparring(deal, persona=persona, **options)
    for line in lines:
        bout.say(line)
    return bout


def offers(bout, seat):
    return [tuple(talk.terms.values()) for talk in bout.deal.talks if talk.seat == seat]


def last_words(bout, speaker):
    return next(reply.text for reply in reversed(bout.transcript) if reply.speaker == speaker)


def price_talks(*prices):
    return tuple(Talk(n % 2, {"price": price}) for n, price in enumerate(prices))


def test_a_move_is_echoed_and_answered():
    replies = spar(CAR).say("how about 7.5k?")
    assert [reply.speaker for reply in replies] == ["coach", "them", "coach"]
    assert replies[0].text == "You offer 7,500 EUR."


@pytest.mark.parametrize("line", ["$8000", "7000 or 7500", "5000", "200 more", "deal", "9" * 5000])
def test_unclear_text_costs_nothing(line):
    bout = spar(CAR, line)
    assert (bout.deal.talks, bout.result, bout.transcript[-1].speaker) == ((), None, "coach")


@pytest.mark.parametrize("line", ["hello", "what's your lowest?", "any rust?", "too expensive"])
def test_talk_is_answered_and_spends_no_round(line):
    bout = spar(CAR, line)
    assert (bout.deal.talks, bout.transcript[-1].speaker) == ((), "them")


@pytest.mark.parametrize(("line", "price"), [("7.8", 7800), ("8.000", 8000)])
def test_the_deal_s_range_settles_the_scale(line, price):
    assert offers(spar(CAR, line), ME) == [(price,)]


def test_a_partial_first_offer_is_completed_only_with_consent():
    bout = spar(replace(JOB, opener=ME), "190k")
    assert not bout.deal.talks
    bout.say("yes")
    assert offers(bout, ME)[0][0] == 190_000


def test_asks_whose_terms_stand_and_takes_no_yes_for_an_answer():
    bout = spar(JOB, "200k, 30 days vacation, fully remote", "195k", "yes")
    assert (len(offers(bout, ME)), bout.result) == (1, None)
    bout.say("mine")
    assert offers(bout, ME)[1] == (195_000, 30, "full")


def test_a_term_with_no_value_is_not_passed_over():
    bout = spar(JOB, "195k and remote")
    assert not offers(bout, ME)
    assert "remote" in bout.progress.question.text.partition("\n")[0]


@pytest.mark.parametrize(
    ("lines", "kind"),
    [
        (["7000, final offer"], ClaimKind.FINAL_OFFER),
        (["7000. That's my limit"], ClaimKind.LIMIT),
        (["I have another offer", "7000"], ClaimKind.OUTSIDE_OFFER),
        (["is that your limit?", "7000"], None),
    ],
)
def test_claims_reach_the_counterpart(lines, kind):
    claim = spar(CAR, *lines).deal.talks[0].claim
    assert (claim and claim.kind) == kind


def test_a_believed_claim_lowers_their_price():
    plain, pressed = (
        offers(spar(CAR, line, persona="friendly"), THEM)[0]
        for line in ("6000", "6000, that's my limit")
    )
    assert pressed < plain


def test_confirms_before_passing_the_walk_away_point():
    assert not spar(CAR, "8600", "no").deal.talks
    bout = spar(JOB, "ok deal")
    assert bout.result is None
    bout.say("yes")
    assert bout.result == "deal"
    assert "past limit" in {giveaway.kind for giveaway in bout.debrief().giveaways}


def test_a_must_have_is_guarded_and_scored(tmp_path):
    path = tmp_path / "job.yaml"
    path.write_text((DEALS / "job-offer.yaml").read_text() + "must_have:\n  - salary >= 180000\n")
    bout = spar(read_deal(path), "179k, 30 days vacation, fully remote")
    assert "must-have" in last_words(bout, "coach")
    bout.say("yes")
    assert bout.debrief().turns[0].made.expected_gain is None


def test_no_offer_is_made_after_the_last_round():
    bout = spar(replace(CAR, rounds=(2, 2)), "6000", "6500")
    assert (len(bout.deal.talks), bout.result) == (2, None)


@pytest.mark.parametrize("persona", PERSONAS)
def test_they_keep_within_their_limit_and_never_go_back(persona):
    for seed in range(4):
        bids = [str(price) for price in range(6800, 8500, 200)]
        bout = spar(replace(CAR, rounds=(10, 10)), *bids, persona=persona, seed=seed)
        asked = [price for (price,) in offers(bout, THEM)]
        limit = spar(CAR, seed=seed).debrief().their_limits[0].value
        paid = [offers(bout, ME)[-1][0]] if bout.result == "deal" else []
        assert asked == sorted(asked, reverse=True)
        assert min(asked + paid, default=10_000) >= limit


@pytest.mark.parametrize("asked", [7200, 6600])
def test_starts_from_the_talks_with_a_limit_that_fits_them(asked):
    bout = spar(replace(CAR, talks=price_talks(6200, asked)), "6300")
    assert offers(bout, THEM)[-1] <= (asked,)
    assert bout.debrief().their_limits[0].value <= asked


def test_a_hint_is_the_same_whatever_is_hidden():
    bouts = [spar(LAST, "hint", seed=seed) for seed in (1, 2)]
    assert last_words(bouts[0], "coach") == last_words(bouts[1], "coach")
    assert bouts[0].debrief().their_limits != bouts[1].debrief().their_limits


def test_the_debrief_of_one_offer_matches_theory():
    debrief = spar(LAST, "90", persona="plain", seed=3).debrief()
    limit, [turn] = debrief.their_limits[0].value, debrief.turns
    assert debrief.left_on_table == pytest.approx(90 - limit, abs=1)
    assert turn.better.terms["price"] == pytest.approx(50, abs=3)
    assert turn.difference == pytest.approx(25 - 9, abs=1.5)


def test_finds_a_package_that_is_better_for_both():
    wasteful = {"salary": 190_000, "vacation days": 15, "remote": "none"}
    debrief = spar(replace(JOB, talks=(Talk(THEM, wasteful),)), "deal", "yes").debrief()
    assert debrief.better_for_both.my_gain > debrief.agreed.my_gain
    assert debrief.better_for_both.their_gain > debrief.agreed.their_gain


@pytest.mark.parametrize(
    ("talks", "lines", "kinds"),
    [
        ((), ["my max is 8500, but I offer 7000"], {"limit"}),
        ((), ["my budget is 7000"], {"lie"}),
        ((), ["7000, final offer", "7050"], {"lie"}),
        ((), ["another dealer offered me 7000"], {"lie"}),
        ((7000, 9500, 7200, 9500), ["7400"], {"bid against yourself"}),
        ((7000, 9500, 7200, 9400), ["8000"], {"lopsided"}),
        ((7000, 9500, 7200, 9200), ["7400"], set()),
    ],
)
def test_names_what_was_given_away(talks, lines, kinds):
    bout = spar(replace(LONG_CAR, talks=price_talks(*talks)), *lines)
    debrief = bout.debrief()
    assert {giveaway.kind for giveaway in debrief.giveaways} == kinds
    assert "What you gave away" in [part.title for part in debrief_sections(debrief, bout.deal)]


def test_reveals_their_bluffs():
    talks = (Talk(THEM, {"price": 9900}, Claim(ClaimKind.LIMIT)),)
    debrief = spar(replace(CAR, opener=THEM, talks=talks)).debrief()
    [bluff] = debrief.their_bluffs
    assert bluff.their_gain == pytest.approx(9900 - debrief.their_limits[0].value)


def test_talks_may_end_before_the_latest_deadline():
    unsure = replace(CAR, rounds=(2, 6), breakdown=0.3)
    results = {spar(unsure, "6000", "6050", "6100", seed=seed).result for seed in range(20)}
    assert {"broke down", "out of time"} <= results


def test_a_model_words_the_move_and_never_sees_a_figure():
    with FakeServer(says("Let me put [TERMS] to you.")) as server:
        bout = spar(JOB, model=load_model(server.spec))
    assert last_words(bout, "them").startswith("Let me put salary 150,000 USD")
    assert not any(map(str.isdigit, json.dumps(server.bodies[0]["messages"])))


@pytest.mark.parametrize(
    "answer",
    [
        says("I offer [TERMS], or nine thousand."),
        says("[TERMS] is my limit."),
        says("Deal! [TERMS]"),
        says("\x1b[2J{0} [TERMS]"),
        fails(401, "wrong key"),
    ],
)
def test_templates_replace_a_model_that_strays_or_fails(answer):
    with FakeServer(answer) as server:
        bout = spar(JOB, model=load_model(server.spec))
    assert last_words(bout, "them") == last_words(spar(JOB), "them")


def run(*arguments, typed):
    return CliRunner().invoke(app, ["spar", *map(str, arguments)], input=typed)


@pytest.mark.parametrize("typed", ["7000\nquit\n7500\n", "help\n\n7000\n"])
def test_piped_lines_end_in_a_debrief(typed):
    done = run(DEALS / "used-car.yaml", "--persona", "tough", "--seed", 1, "--json", typed=typed)
    debrief = json.loads(done.stdout)
    assert (done.exit_code, debrief["result"], len(debrief["turns"])) == (0, "stopped", 1)
    assert "Left on the table" in done.stderr


def test_a_files_text_stays_text(tmp_path):
    path = tmp_path / "car.yaml"
    path.write_text((DEALS / "used-car.yaml").read_text().replace("Used car", '"[red]car\\e[2J"'))
    shown = run(path, typed="").stdout
    assert "[red]car" in shown
    assert "\x1b" not in shown


def test_an_unknown_persona_lists_the_choices():
    done = run(DEALS / "used-car.yaml", "--persona", "rude", typed="")
    assert done.exit_code == 2
    assert all(name in done.stderr for name in PERSONAS)
