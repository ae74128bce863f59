import pytest

from socialrl.files import InputError
from socialrl.games import Action, Claim, ClaimKind, Move, Talk, Transcript

from support import haggle, price, replay

LOW, HIGH = {"price": 70, "days": 30}, {"price": 90, "days": 60}
YES, LEAVE = Talk(1, action=Action.ACCEPT), Talk(1, action=Action.WALK_AWAY)


def test_terms_left_out_stay_as_in_the_offer_before():
    talks = Transcript([Talk(0, LOW), Talk(1, HIGH), Talk(0, {"price": 80}), Talk(1)])
    assert talks.standing(1) == talks.position(0) == {"price": 80, "days": 60}
    assert talks.standing(0) == HIGH
    assert [offer.turn for offer in talks.offers_by(0)] == [0, 2]


@pytest.mark.parametrize(
    ("talks", "status", "agreed"),
    [
        ([], "open", None),
        ([YES], "open", None),
        ([Talk(0, LOW), Talk(1, LOW, action=Action.REJECT)], "open", None),
        ([Talk(0, LOW), YES], "agreed", LOW),
        ([Talk(0, LOW), Talk(1, LOW)], "agreed", LOW),
        ([Talk(0, LOW), YES, Talk(1, HIGH)], "open", None),
        ([Talk(0, LOW), LEAVE], "ended", None),
        ([Talk(0, LOW), LEAVE, Talk(0, HIGH)], "open", None),
    ],
)
def test_whether_talks_are_over(talks, status, agreed):
    assert (Transcript(talks).status, Transcript(talks).agreed) == (status, agreed)


def test_a_promise_is_about_the_speakers_latest_terms():
    final = Claim(ClaimKind.FINAL_OFFER)
    talks = [Talk(0, text="final"), Talk(0, LOW, final), Talk(1, HIGH), Talk(0, text="final")]
    promises = Transcript(talks).promises(0, lambda text: text == "final")
    assert [(each.turn, each.terms) for each in promises] == [(1, LOW), (3, LOW)]


def test_an_offer_that_cannot_be_valued_leaves_nothing_standing():
    def settle(terms):
        if terms["price"] == "lots":
            raise InputError("no number")
        return terms

    talks = Transcript([Talk(1, LOW), Talk(1, {"price": "lots"})], settle)
    assert (talks.standing(0), talks.unreadable) == (None, {1: "no number"})
    talks.add(Talk(1, HIGH))
    assert (talks.standing(0), talks.unreadable) == (HIGH, {})


def test_a_refused_move_is_a_silence():
    episode = replay(haggle(), Move.accept("Yes!"), price(70), Move.accept())
    talks = Transcript(map(Talk.of_event, episode.events))
    assert (talks.talks[0], talks.agreed) == (Talk(0), episode.deal)
