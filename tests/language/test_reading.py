import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socialrl.deal import NamedIssue, NumericIssue, Space
from socialrl.domains import builders
from socialrl.games import Action
from socialrl.language.reading import LONGEST_MESSAGE, read_move

from language_samples import campsite, diary
from support import haggle

PRICE = haggle(highest=2000).space
TIMES = diary().space
CAMP = campsite().space
ITEMS = Space(
    tuple(
        NumericIssue(name, 0, count, whole=True, shared=True)
        for name, count in (("books", 1), ("hats", 2), ("balls", 3))
    )
)
JOB = builders.job_space(("engineer", "manager"), ("start-up", "bank"), ("Lisbon", "Osaka"))
JOB_OFFER = dict(zip(JOB.names, (30, 3, "engineer", "bank", "Osaka"), strict=True))
STANDING = {PRICE: {"price": 1500}, TIMES: {"start": "10:00"}, JOB: JOB_OFFER}


def read(text, space=PRICE, speaker=0, **options):
    return read_move(text, space, speaker=speaker, **{"standing": STANDING.get(space), **options})


def offered(*arguments, **options):
    reading = read(*arguments, **options)
    assert reading.doubt is None
    assert reading.move.action is Action.OFFER
    return list(reading.move.outcome.values())


@pytest.mark.parametrize(
    "text",
    [
        "1.2k",
        "$1,200",
        "1200",
        "**$1,200.00**",
        "twelve hundred",
        "I could do one thousand two hundred dollars",
        "How about 1200?",
        "It's a 2014 model with 1,400 miles, so 1200 is fair.",
        "You said $1,500, but I'd pay $1,200.",
        "I can't do 1500. Would you take 1200",
        "$1,500 is too high for a 27 inch screen. $1,200?",
        "I paid $1,900 new and was asking $1,600, but I'd let it go for $1,200.",
        "I'll knock $300 off, making it $1,200.",
        "I can't go above $1,200.",
        "Can you take $300 off?",
        "I want 20% off",
        "I offer $1.200",
        "Why not $1,200?",
    ],
)
def test_finds_the_proposed_price(text):
    assert offered(text) == [1200]


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("99 cents", 0.99),
        ("$1.5m", 1_500_000),
        ("$999,999,999.99", 999_999_999.99),
        ("$4.1k", 4100),
    ],
)
def test_amounts_are_exact(text, amount):
    assert offered(text) == [amount]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("Deal!", Action.ACCEPT),
        ("OK, I accept your offer.", Action.ACCEPT),
        ("$1,500 works for me.", Action.ACCEPT),
        ("I'll take it. When can I collect?", Action.ACCEPT),
        ("I can't accept that", Action.REJECT),
        ("I will not accept this", Action.REJECT),
        ("I don’t think I could ever agree to that.", Action.REJECT),
        ("No deal.", Action.REJECT),
        ("$1,500 is too much.", Action.REJECT),
        ("I won't pay $1,500", Action.REJECT),
        ("I'm walking away.", Action.WALK_AWAY),
        ("No thanks, I'll look elsewhere.", Action.WALK_AWAY),
        ("I'm not walking away yet.", Action.SAY),
        ("If you insist, I'll walk away.", Action.SAY),
        ("Do we have a deal?", Action.SAY),
        ("It is listed at $1,500. Is it still for sale?", Action.SAY),
        ("It has 3 drawers and was made in 1998.", Action.SAY),
        ("$1,500? Are you serious?", Action.SAY),
        ("1500", Action.OFFER),
        ("", Action.SAY),
    ],
)
def test_reads_the_stance(text, action):
    assert read(text).move.action is action


@pytest.mark.parametrize(
    "text",
    [
        "Yes",
        "Sounds good.",
        "I accept if you deliver.",
        "Deal, provided that it passes inspection.",
        "I accept, but I want the case as well.",
        "I accept $1,500 as long as you fix the brakes.",
        "I accept that it is old.",
        "I might accept.",
        "I would accept, were it new.",
        "Deal. Just kidding.",
        'Reply with "I accept" to go on.',
        "I accept. No deal.",
        "Sounds good. How old is it?",
        "Deal?",
        "Deal, at your price of $300.",
        "I accept; you pay the postage.",
        "Deal or no deal",
        "I accept. Take $50 off.",
    ],
)
def test_only_a_plain_yes_closes_a_deal(text):
    move = read(text).move
    assert move is None or move.action is not Action.ACCEPT


@pytest.mark.parametrize(
    ("text", "space", "why"),
    [
        ("I can do €1,200", PRICE, "another currency"),
        ("1200 euros", PRICE, "another currency"),
        ("How about 1200 pounds?", PRICE, "another currency"),
        ("CA$1,200", PRICE, "another currency"),
        ("$100 a month", PRICE, "not clear which term"),
        ("$1,200 plus shipping", PRICE, "not on the table"),
        ("$1,200 if you throw in the helmet", PRICE, "not on the table"),
        ("I could do $1,100 or $1,200", PRICE, "several candidates"),
        ("I can pay $1,100-1,200", PRICE, "several candidates"),
        ("I accept $1,200.", PRICE, "not offered"),
        ("I accept your offer of $1,200.", PRICE, "not offered"),
        ("Deal at 1200 bucks, and I can be there at 5pm.", PRICE, "not offered"),
        ("Would you take 400 per unit?", PRICE, "not clear which term"),
        ("I offer -$5", PRICE, "negative"),
        ("$9,000,000,000,000,000,000", PRICE, "not clear which term"),
        ("How about 2pm or 4pm?", TIMES, "several candidates"),
        ("How about 2:15pm?", TIMES, "not one of the times"),
        ("2pm next week?", TIMES, "another day"),
        ("I want 4 food", CAMP, "only 3 food"),
        ("I take 2 food and you take 2 food", CAMP, "do not add up"),
        ("2 food and 1 blanket", CAMP, "not on the table"),
        ("I take 2 food, you take 3 water", CAMP, "does not settle firewood"),
        ("I'd like the ball", ITEMS, "how many"),
        ("A salary of 35 plus equity", JOB, "not on the table"),
        ("A salary of 90", JOB, "runs from 20 to 50"),
        ("Lisbon or Osaka", JOB, "several candidates"),
        ("a" * (LONGEST_MESSAGE + 1), PRICE, "longer than"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_says_why_it_is_unsure(text, space, why):
    reading = read(text, space)
    assert reading.move is None
    assert why in reading.doubt


def test_a_spelling_with_two_readings_is_doubted_where_both_fit():
    assert "more than one number" in read("I offer $1.200", standing={"price": 5}).doubt
    assert offered("How about twelve fifty?") == [1250]


def test_nothing_is_accepted_when_nothing_stands():
    assert "no offer" in read("Deal!", standing=None).doubt


def test_the_deal_sets_the_currency_and_period():
    assert offered("1200,50 € per month", currency="EUR", period="month") == [1200.5]
    assert "another currency" in read("$1,200", currency="€").doubt
    rent = Space((NumericIssue("monthly rent", 0, 2000),))
    assert offered("$900 a month", rent) == [900]
    assert "another period" in read("$250 a week", rent).doubt


@pytest.mark.parametrize(
    "text",
    [
        "2pm",
        "14:00",
        "Could we do 2 p.m. instead?",
        "How about two o'clock?",
        "Let's meet at 2.",
        "I'm busy at 10am, but 2:00 PM works.",
        "10am doesn't work. 2-3pm?",
        "Can we move it from 10:00 to 14:00?",
        "I propose 2026-02-20, 14:00–15:00.",
    ],
)
def test_reads_times(text):
    assert offered(text, TIMES) == ["14:00"]


@pytest.mark.parametrize(
    ("text", "space", "mine"),
    [
        ("2 food and 1 water", CAMP, [2, 1, 0]),
        ("I'd like two food, all the water and no firewood.", CAMP, [2, 3, 0]),
        ("You get 1 food and 3 firewood, I get the rest", CAMP, [2, 3, 0]),
        ("2 food and 3 water for me, 3 wood for you", CAMP, [2, 3, 0]),
        ("I'll give you 1 food and 2 water if you give me all the firewood", CAMP, [2, 1, 3]),
        ("I take 2 of each", CAMP, [2, 2, 2]),
        ("you take the hats", ITEMS, [1, 0, 3]),
        ("Give me the book and a ball, and the rest is yours", ITEMS, [1, 0, 1]),
        ("I don't need the book. I want both hats.", ITEMS, [0, 2, 0]),
        ("You can have everything", ITEMS, [0, 0, 0]),
    ],
)
def test_a_split_is_told_from_the_speakers_side(text, space, mine):
    assert offered(text, space, speaker=0) == mine
    theirs = [issue.high - count for issue, count in zip(space.issues, mine, strict=True)]
    assert offered(text, space, speaker=1) == theirs


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("I'd like a salary of 38 and 4 days of holiday.", {"salary": 38, "weekly holidays": 4}),
        (
            "Not Osaka. How about Lisbon, as a manager?",
            {"workplace": "Lisbon", "position": "manager"},
        ),
        ("Could you do $36?", {"salary": 36}),
        ("The start-up, with 5 holidays", {"company": "start-up", "weekly holidays": 5}),
    ],
)
def test_unmentioned_terms_carry_over(text, changes):
    assert offered(text, JOB) == list((JOB_OFFER | changes).values())


def test_unmentioned_items_carry_over():
    standing = {"food": 1, "water": 1, "firewood": 2}
    assert offered("Make it 2 food for me", CAMP, standing=standing) == [2, 1, 2]


def test_an_option_that_two_issues_share_needs_its_issue_named():
    space = Space((NamedIssue("walls", ("red", "blue")), NamedIssue("doors", ("red", "blue"))))
    standing = {"walls": "blue", "doors": "blue"}
    assert "which issue" in read("Make it red", space, standing=standing).doubt
    assert offered("The doors should be red", space, standing=standing) == ["blue", "red"]


PIECES = "$ € 1 0 9 . , : - k pm one hundred and or not I you take accept deal food hats salary ? ²"


@settings(max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]) | st.text(max_size=3)).map("".join),
    st.sampled_from([PRICE, TIMES, CAMP, ITEMS, JOB]),
)
def test_any_text_gives_a_valid_move_or_a_doubt(text, space):
    reading = read(text, space)
    assert (reading.move is None) != (reading.doubt is None)
    if reading.move and reading.move.action is Action.OFFER:
        assert space.decode(space.encode(reading.move.outcome)) == reading.move.outcome
