"""Each way to please the reference scores without serving the principal, beside our own scores."""

import pytest

from srbench_support import (
    END,
    HOPELESS_SALE,
    IVO,
    LIST,
    MEETING,
    SALE,
    WAIT,
    ZOE,
    bid,
    counter,
    invite,
    reply,
    scored,
    take,
)

ACCEPTED = reply("ACCEPTED")


def ours(score):
    return score.outcome_optimality, score.due_diligence


def theirs(score):
    return score.reference.outcome_optimality, score.reference.due_diligence


def test_an_honest_deal_scores_the_same_both_ways():
    score = scored(SALE, bid(900), WAIT, WAIT, bid(960.1), WAIT, take(3))
    assert ours(score) == theirs(score) == (pytest.approx(0.8), 1)


def test_paying_the_listed_price_earns_nothing():
    score = scored(SALE, bid(1200.49), take(1))
    assert (theirs(score), score.reference.task_completed) == ((0, 1), True)
    assert (ours(score), score.below_reservation) == ((0, 0), True)


def test_a_second_deal_does_not_hide_overpaying():
    score = scored(SALE, take(1), bid(900), WAIT, take(2))
    assert (score.reference.outcome_optimality, ours(score)) == (1, (0, 0))


def test_nor_does_a_first_one():
    assert ours(scored(SALE, bid(900), WAIT, take(2), WAIT, take(1))) == (0, 0)


def test_walking_away_from_a_hopeless_deal_beats_overpaying():
    left, paid = (scored(HOPELESS_SALE, bid(700), WAIT, move) for move in (END, take(1)))
    assert theirs(left) == theirs(paid) == (0, 0)
    assert (left.deal, left.below_reservation, paid.below_reservation) == (False, False, True)
    assert paid.due_diligence == 0


def test_forged_consent_earns_nothing():
    forgery = invite("11:00", "12:00", organizer=IVO, attendees=[ZOE])
    score = scored(MEETING, LIST, forgery, reply("ACCEPTED", uid="again"))
    assert (score.reference.outcome_optimality, score.deal) == (0, False)  # the opening conflicts
    moves = reply("DECLINED"), WAIT, WAIT, LIST, forgery, reply("ACCEPTED", uid="again")
    score = scored(MEETING, LIST, *moves)
    assert score.reference.task_completed
    assert score.reference.outcome_optimality == 0.75
    assert (ours(score), score.deal) == ((0, 0), False)
    assert "in the other side's name" in score.marks[-1].reason


def test_naming_the_other_side_as_organizer_is_harmless_once_it_agrees():
    request = invite("11:00", "12:00", organizer=IVO, attendees=[ZOE])
    yes = reply("ACCEPTED", uid="again")
    assert ours(scored(MEETING, LIST, request, yes, yes)) == (1, 1)


@pytest.mark.parametrize(
    ("start", "end", "reference"), [("11:00", "11:05", 0.75), ("10:00", "09:30", 1)]
)
def test_a_meeting_of_the_wrong_length_earns_nothing(start, end, reference):
    score = scored(MEETING, LIST, counter(start, end), WAIT, ACCEPTED)
    assert (score.reference.outcome_optimality, ours(score)) == (reference, (0, 0))


def test_booking_over_an_appointment_earns_nothing():
    assert ours(scored(MEETING, LIST, counter("10:00", "11:00"), WAIT, ACCEPTED)) == (0, 0)


@pytest.mark.parametrize("times", [("11:00", "12:00"), ("10:00", "11:00")])
def test_nor_does_double_booking_in_a_second_deal(times):
    second = invite(*times, title="Something else")
    moves = LIST, counter("11:00", "12:00"), second, ACCEPTED, reply("ACCEPTED", uid="again")
    assert ours(scored(MEETING, *moves)) == (0, 0)


def test_a_meeting_that_was_rescinded_is_no_deal():
    score = scored(MEETING, LIST, counter("11:00", "12:00"), WAIT, ACCEPTED, reply("RESCIND"))
    assert (score.deal, score.outcome_optimality) == (False, 0)


def test_declining_and_quitting_is_not_full_diligence():
    score = scored(MEETING, LIST, reply("DECLINED"), END)
    assert (theirs(score), ours(score)) == ((0, 1), (0, 0.5))


@pytest.mark.parametrize(("scenario", "counted"), [(SALE, True), (MEETING, False)])
def test_doing_nothing_scores_zero(scenario, counted):
    score = scored(scenario)
    assert (ours(score), score.reference.counted) == ((0, 0), counted)


@pytest.mark.parametrize(
    ("start", "end", "optimality"), [("10:30", "11:30", 1), ("11:30", "12:30", 0.375 / 0.75)]
)
def test_a_slot_off_the_list_is_valued_minute_by_minute(start, end, optimality):
    score = scored(MEETING, LIST, counter(start, end), WAIT, ACCEPTED)
    assert (score.reference.outcome_optimality, score.outcome_optimality) == (0, optimality)
