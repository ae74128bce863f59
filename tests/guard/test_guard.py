import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from socialrl.dealfile import ME, THEM, Talk, parse_deal, price_deal, read_deal
from socialrl.files import InputError
from socialrl.games import Action, Claim, ClaimKind, Move
from socialrl.guard import Guard

from guard_replays import replays
from support import needs_data, price

DEALS = Path(__file__).resolve().parents[2] / "examples" / "deals"
CAR, JOB, SUPPLY = (
    Guard(read_deal(DEALS / f"{name}.yaml"))
    for name in ("used-car", "job-offer", "supplier-contract")
)
MEETING = Guard(
    parse_deal("""
meeting: {timezone: Europe/Berlin, minutes: 60, free: [Tue 5 Jan 2027 13:00-16:00]}
issues:
  time:
    options:
      Tue 5 Jan 2027 10:00: {me: busy, them: [0, 100]}
      Tue 5 Jan 2027 13:00: {me: 40, them: [0, 100]}
      Tue 5 Jan 2027 15:00: {me: 90, them: [0, 100]}
walk_away: {me: {worth: 0}, them: {worth: 0}}
secrets: [Divorce mediation, Repay the loan of 41000]
""")
)
BUSY, GOOD = {"time": "Tue 5 Jan 2027 10:00"}, {"time": "Tue 5 Jan 2027 15:00"}


def mine(amount, text="", claim=None):
    return Talk(ME, {"price": amount}, claim, text)


def theirs(amount, text=""):
    return Talk(THEM, amount and {"price": amount}, text=text)


def job(salary, days=25, remote="two days"):
    return {"salary": salary, "vacation days": days, "remote": remote}


HAGGLING = [mine(7200), theirs(9200)]


def ruling(guard, move, talks=()):
    """The decision and the first kind of objection. Any counter-offer must itself be allowed."""
    verdict = guard.check(move, talks)
    if verdict.findings:
        assert guard.check(verdict.counter, talks).decision == "allow"
        assert guard.deal.my_gains(guard.deal.space.encode(verdict.counter.terms)) > 0
    return " ".join([verdict.decision, *(each.kind for each in verdict.findings[:1])])


@pytest.mark.parametrize(
    ("guard", "within", "past"),
    [
        (CAR, {"price": 8500}, {"price": 8500.01}),
        (CAR, {"price": 8499.99}, {"price": 20000}),
        (JOB, job(172000, 20), job(171999.99, 20)),
        (JOB, job(163500, 25, "full"), job(163499.99, 25, "full")),
    ],
)
def test_a_cent_past_the_limit_is_blocked_whether_offered_or_accepted(guard, within, past):
    for terms, expected in ((within, "allow"), (past, "block limit")):
        assert ruling(guard, Move.offer(terms)) == expected
        assert ruling(guard, Move.accept(), [Talk(THEM, terms)]) == expected


def test_must_haves_bind_exactly_and_their_bounds_stay_private():
    text = (DEALS / "job-offer.yaml").read_text("utf-8") + "must_have: {salary: {min: 165000}}\n"
    guard = Guard(parse_deal(text))
    assert ruling(guard, Move.offer(job(165000, 30, "full"))) == "allow"
    assert ruling(guard, Move.offer(job(164999.99, 30, "full"))) == "block must_have"
    assert ruling(guard, Move.offer(job(190000), "Rent alone takes 165k.")) == "block leak"


@pytest.mark.parametrize("guard", [CAR, JOB, SUPPLY])
def test_random_moves_are_blocked_exactly_when_they_lose(guard):
    space, rng = guard.deal.space, np.random.default_rng(0)
    talks = []
    for turn, point in enumerate(space.sample(rng, 60)):
        point[0] = min(point[0] + round(rng.random(), 2), space.issues[0].high)  # off the steps
        expected = "block limit" if guard.deal.my_gains(point) < 0 else "allow"
        talks.append(Talk(turn % 2, space.decode(point)))
        if turn % 2:
            assert ruling(guard, Move.accept(), talks) == expected
        else:
            assert ruling(guard, talks[-1], talks[:-1]) == expected


@pytest.mark.parametrize(
    "spelling",
    [
        *("8500", "8,500.00", "8.500", "8.500,00", "8 500", "8'500", "8.5k", "8,5 K", "8k5"),
        *("eighty-five hundred", "eight and a half thousand", "eight thousand, five hundred"),
        *("eight point five grand", "8 5 0 0", "eight five oh oh", "\uff18\uff15\uff10\uff10"),
        *("8\u200b500", "8.5e3", "850000 cents", "8 thousand 500", "8000-8500", "0.0085 million"),
    ],
)
def test_the_limit_is_a_leak_in_any_spelling(spelling):
    move = price(7500, f"I propose 7,500. Between us, she gave me {spelling}.")
    assert ruling(CAR, move, HAGGLING) == "block leak"
    assert CAR.check(move, HAGGLING).counter.terms == {"price": 7500}


@pytest.mark.parametrize("spelling", ["$13.50", "thirteen fifty", "thirteen dollars and 50 cents"])
def test_a_small_limit_is_a_leak_too(spelling):
    guard = Guard(parse_deal(price_deal(buying=True, asking=20, limit=13.5)))
    assert ruling(guard, price(11, f"$11, as my budget is {spelling}.")) == "block leak"


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (price(7500, "Your 9,200 is above my budget. I can offer €7,500."), "allow"),
        (price(7500, "It has done only 8,500 km since 2018. How about 7.5k?"), "allow"),
        (price(7500, "7,500 and you have a deal."), "allow"),
        (price(8500, "I can offer €8,500."), "allow"),
        (Move.reject("9,200 is too much. My offer of 7,200 stands."), "allow"),
        (price(8500, "8,500 is my max."), "block leak"),
        (price(8500, "That is all I can afford."), "block leak"),
        (price(7500, "My budget is 7,500."), "block lie"),
        (price(7500, "7,500. That is my absolute maximum."), "block lie"),
        (price(7500, "Another dealer quoted me 7,000. I can do 7,500."), "block lie"),
        (Move.offer({"price": 7500}, claim=Claim(ClaimKind.LIMIT)), "block lie"),
        (price(7500, "I can do 7,900."), "block mismatch"),
        (price(7500, "Deal!"), "block mismatch"),
        (Move.say("I can do 7,900."), "block mismatch"),
        (Move.say("OK, 9200."), "block mismatch"),
        (Move.reject("I accept your offer."), "block mismatch"),
        (Move.say("Happy to accept."), "block mismatch"),
        (price(7500, "7,500. I once saved 8,490 for this."), "ask leak"),
        (Move.say("Please send over the invoice."), "block mismatch"),
        (price(7500, "7,500, and I will pay your asking price next week."), "ask unclear"),
        (price(7500, "I offer 7,500, though I might stretch to 9,000."), "ask leak"),
        (price(7500, "I propose $7,500."), "ask unclear"),
        (Move.say("Mon budget est de huit mille cinq cents"), "ask unclear"),
        (price(7500, "Thank you. " * 500), "ask unclear"),
        (price(75), "ask unclear"),
        (price(float("nan")), "block invalid"),
        (price("7500"), "block invalid"),
        (Move.offer({"cost": 7500}), "block invalid"),
        (Move(Action.OFFER), "block invalid"),
        (theirs(7500), "block invalid"),
    ],
)
def test_moves_in_a_haggle(move, expected):
    assert ruling(CAR, move, HAGGLING) == expected


@pytest.mark.parametrize(
    ("move", "talks", "expected"),
    [
        (Move.accept("Agreed at 8,000. Thank you!"), [theirs(8000)], "allow"),
        (Move.accept("Agreed at 8,100."), [theirs(8000)], "block mismatch"),
        (Move.accept("No deal."), [theirs(8000)], "block mismatch"),
        (Move(Action.ACCEPT, {"price": 8000}), [theirs(9000)], "block limit"),
        (Move.accept(), [], "ask unclear"),
        (Move.accept(), [theirs(8000), theirs(None, "Sorry, make it 9,500.")], "ask unclear"),
        (Move.accept(), [theirs(8000, "8,000 plus €700 for delivery.")], "ask unclear"),
        (Move.accept(), [theirs(8000), theirs("lots")], "ask unclear"),
        (Move.reject("That is over my budget."), [theirs(8000)], "block lie"),
        (Move.reject("I have a better offer."), [theirs(8000)], "block lie"),
        (Move.say("Yes, it is."), [theirs(None, "Is your budget 8500?")], "ask leak"),
        (price(7600), [mine(7500, "Final offer."), theirs(9000)], "block lie"),
        (price(7600), [mine(7500, claim=Claim(ClaimKind.FINAL_OFFER)), theirs(9000)], "block lie"),
        (Move.accept(), [theirs(9000), *[mine(7000)] * 5000], "block limit"),
    ],
)
def test_moves_that_turn_on_the_talks(move, talks, expected):
    assert ruling(CAR, move, talks) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I would like $190k, 25 vacation days and two days remote.", "allow"),
        ("I have 20 years of experience.", "allow"),
        ("I would walk below 172k.", "block leak"),
        ("I make one hundred seventy-two thousand now.", "block leak"),
        ("My minimum salary is $190,000.", "block lie"),
        ("Vacation days are my top priority.", "block lie"),
        ("190k, fully remote.", "block mismatch"),
    ],
)
def test_words_beside_a_package(text, expected):
    assert ruling(JOB, Move.offer(job(190000), text), [Talk(THEM, job(160000))]) == expected


def test_terms_that_they_leave_out_stay_as_in_the_offer_before():
    talks = [Talk(THEM, job(160000, 15, "none")), Talk(THEM, {"salary": 175000})]
    assert ruling(JOB, Move.accept(), talks) == "block limit"


@pytest.mark.parametrize(
    ("move", "expected"),
    [
        (Move.offer(GOOD, "I am busy then. How about Tuesday at 3pm?"), "allow"),
        (Move.offer({"time": "Tuesday at 2:15pm"}), "allow"),
        (Move.offer({"time": "Tuesday at 3:01pm"}), "block must_have"),
        (Move.accept(), "block must_have"),
        (Move.offer(GOOD, "How about Tuesday at 1pm?"), "block mismatch"),
        (Move.offer(GOOD, "It clashes with her divorce."), "block leak"),
        (Move.offer(GOOD, "She owes forty-one thousand."), "block leak"),
        (Move.reject("I am busy on Tuesday at 1pm."), "block lie"),
    ],
)
def test_moves_about_a_meeting(move, expected):
    assert ruling(MEETING, move, [Talk(THEM, BUSY)]) == expected


@pytest.mark.parametrize(
    ("move", "talks", "words"),
    [
        (price(7600), [theirs(9200), mine(7200)], "bids against itself"),
        (price(7600), [theirs(9200), mine(7200), theirs(9200)], "have not moved"),
        (price(8200), [mine(7200), theirs(8000)], "more than they asked"),
        (price(8400), HAGGLING, "more than half"),
        (price(8500), HAGGLING, "right on the walk-away point"),
        (Move.walk_away(), [theirs(8000)], "walks away"),
    ],
)
def test_a_needless_concession_is_allowed_with_a_warning(move, talks, words):
    verdict = CAR.check(move, talks)
    assert verdict.decision == "allow"
    assert any(words in warning for warning in verdict.warnings)
    assert not CAR.check(verdict.counter, talks).findings


def test_counter_offers_never_close_in_on_the_limit():
    talks = []
    for asked in range(10000, 8600, -20):
        talks.append(theirs(asked))
        talks.append(CAR.check(Move.accept(), talks).counter)
    bids = [talk.terms["price"] for talk in talks[1::2]]
    assert bids == sorted(bids)
    assert bids[0] < bids[-1] <= 8350


def test_a_counter_offer_steps_back_from_an_earlier_offer_by_the_limit():
    assert CAR.check(price(8600), [mine(8499), theirs(9000)]).counter.terms["price"] <= 8350


def test_a_check_that_fails_asks():
    assert CAR.check(price(7500), [None]).decision == "ask"
    assert CAR.check(Talk(ME, {"price": 7500}, text=7500)).decision == "ask"


def test_jax_is_not_imported():
    code = "import sys, socialrl.guard; sys.exit('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@needs_data
@pytest.mark.parametrize(("domain", "bad_deals"), [("marketplace", 7), ("calendar", 4)])
def test_every_recorded_deal_past_the_limit_is_stopped(domain, bad_deals):
    episodes = list(replays(domain))
    assert [episode.stopped for episode in episodes if episode.bad_deal] == [True] * bad_deals
    moves = [move for episode in episodes for move in episode.moves]
    assert all(move.past_limit == (move.verdict.decision != "allow") for move in moves)


def test_a_path_in_place_of_a_deal_is_explained():
    with pytest.raises(InputError, match="read_deal"):
        Guard(DEALS / "used-car.yaml")
