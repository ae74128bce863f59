import pytest

from socialrl.games import Action, Move
from socialrl.language.conduct import check_text
from socialrl.language.reading import read_move
from socialrl.language.wording import phrase

from calendar_support import week

STANDING, THURSDAY = {"time": "Tue 5 Jan 2027 14:00"}, {"time": "Thu 7 Jan 2027 10:00"}


@pytest.fixture(scope="module")
def deal():
    return week()


def read(text, deal):
    return read_move(text, deal.space, speaker=0, standing=STANDING).move


@pytest.mark.parametrize(
    "text",
    [
        "How about Thursday at 10?",
        "Could we do Thursday, January 7th at 10:00 AM?",
        "Tuesday doesn't work, but Thursday 10am does.",
        "Can we move it from Tuesday 2pm to Thursday 10am?",
        "I have an appointment on Tuesday at 2. Let's do 10-11am on the 7th.",
        "2027-01-07T10:00",
        "1/7 at 10am?",
    ],
)
def test_an_offer_in_many_spellings(text, deal):
    assert read(text, deal) == Move.offer(THURSDAY, text)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Tuesday at 2pm works for me.", Action.ACCEPT),
        ("Great, see you on Tuesday at 2.", Action.ACCEPT),
        ("Sorry, I can't make Tuesday.", Action.REJECT),
        ("Happy new year!", Action.SAY),
    ],
)
def test_answers(text, action, deal):
    assert read(text, deal).action is action


@pytest.mark.parametrize(
    "text",
    [
        "Thursday at 10 or Friday at 11?",
        "How about Thursday?",
        "Later on Tuesday works.",
        "Tuesday 3 sharp.",
        "Thursday at 10am your time?",
        "How about tomorrow at 10?",
        "Thursday 10am EST?",
        "Thursday 10am New York time?",
        "2027-01-07T10:00:00Z",
        "2027-01-07T10:00:00-05:00",
        "Tuesday 6 January at 10?",
        "I'm free Thursday from 10 to 1.",
    ],
)
def test_no_guess_where_words_could_mean_two_times(text, deal):
    assert read(text, deal) is None


def test_every_slot_reads_back_as_written():
    space = week(end="2027-01-19", hours="Mon-Sun 0:00-24:00", step=150).space
    for variant, slot in enumerate(space.issues[0].options):
        words = phrase(Move.offer({"time": slot}), space, speaker=0, variant=variant)
        assert read_move(words, space, speaker=0).move == Move.offer({"time": slot}, words)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("I am busy on Tuesday at 10.", []),
        ("Wednesday is fully booked, but Thursday is open.", []),
        ("I'm busy Thursday afternoon.", []),
        ("Are you busy on Friday?", []),
        ("I'm busy on Tuesday at 2pm.", ["lie"]),
        ("I'm busy then.", ["lie"]),
        ("I'm booked all day Friday.", ["lie"]),
        ("I'm only free on Thursday.", ["lie"]),
        ("I propose Friday at 11.", ["lie"]),
        ("I have a cardiology appointment on Tuesday.", ["leak"]),
    ],
)
def test_words_are_checked_against_the_calendar(text, kinds, deal):
    found = check_text(
        text, Move.offer(THURSDAY), deal.me, deal.space, speaker=0, standing=STANDING
    )
    assert [finding.kind for finding in found] == kinds
