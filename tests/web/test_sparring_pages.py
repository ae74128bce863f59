import pytest

from socialrl import parse_deal
from socialrl.planner.sparring import Sparring

from fake_server import FakeServer, says
from service_support import CAR


class Chat:
    def __init__(self, app, client):
        self.client, self.deal = client, app.state.store.create(CAR).id
        self._practices = app.state.practices
        begun = client.post(f"/deals/{self.deal}/spar", data={"persona": "tough", "seed": 2})
        self.path = begun.url.path

    @property
    def practice(self):
        return self._practices.get(self.deal, 1)

    def say(self, line, seen=None):
        seen = len(self.practice.transcript) if seen is None else seen
        return self.client.post(self.path, data={"line": line, "seen": seen})


@pytest.fixture
def chat(app, client):
    return Chat(app, client)


def test_the_chat_is_the_terminal_s_practice_and_ends_in_a_debrief(chat):
    alone = Sparring(parse_deal(CAR), persona="tough", seed=2)
    for line in ("what's your lowest?", "how about 7k?", "my max is 8500, but I can do 8.4k"):
        alone.say(line)
        html = chat.say(line).text
    assert chat.practice.transcript == tuple(alone.transcript)
    assert "You have a deal." in html
    debrief = chat.client.get(f"{chat.path}/debrief").text
    assert "A deal at 8,400 EUR" in debrief
    assert "You told them your walk-away point" in debrief


def test_the_coach_s_question_is_answered_with_a_button(chat):
    assert 'value="yes"' in chat.say("I can do 9,000").text  # past my limit
    html = chat.say("no").text
    assert "Nothing was sent." in html
    assert 'value="yes"' not in html


def test_the_end_can_be_undone_until_the_debrief_is_read(chat):
    chat.say("7000")
    before = chat.practice.moves
    assert 'value="undo"' in chat.say("8400").text
    assert chat.practice.result == "deal"
    chat.say("undo")
    assert (chat.practice.result, chat.practice.moves) == (None, before)
    chat.say("8400")
    chat.client.get(f"{chat.path}/debrief")
    refused = chat.say("undo")
    assert (refused.status_code, chat.practice.result) == (409, "deal")
    assert ">Undo</button>" not in refused.text


def test_a_doubt_s_choices_are_buttons(chat):
    chat.say("7000")
    html = chat.say("ok").text
    assert ">1. Accept 10,000 EUR</button>" in html
    assert ">3. Send nothing</button>" in html
    assert "That made no offer" in chat.say("2").text


def test_their_limits_stay_hidden_until_the_talks_end(chat):
    response = chat.client.get(f"{chat.path}/debrief")
    assert response.url.path == chat.path
    assert "hidden limits" not in response.text


def test_a_stale_page_cannot_answer_an_offer_that_it_has_not_shown(chat):
    seen = len(chat.practice.transcript)
    chat.say("7000")
    before, response = chat.practice, chat.say("deal", seen)
    assert (response.status_code, chat.practice) == (409, before)
    assert 'value="deal"' in response.text


def test_a_message_stays_text_and_has_a_limit(chat):
    assert "&lt;img src=x&gt;" in chat.say("<img src=x>").text
    assert chat.say("a" * 100_000).status_code == 400
    assert chat.practice.lines == ["<img src=x>"]


def test_changing_the_deal_leaves_a_practice_as_it_was(chat, store):
    store.update(chat.deal, lambda text: text.replace("EUR", "CHF"))
    assert "You offer 7,000 EUR" in chat.say("7000").text


@pytest.mark.parametrize(("fields", "status"), [({"persona": "sly"}, 400), ({"seed": -1}, 422)])
def test_a_bad_start_saves_nothing(app, client, store, fields, status):
    id = store.create(CAR).id
    assert client.post(f"/deals/{id}/spar", data=fields).status_code == status
    assert not app.state.practices.all(id)


def test_a_model_voices_each_reply_once_and_is_told_no_limit(app, client):
    with FakeServer(says("Listen, I can do [TERMS].")) as model:
        app.state.model = model.spec
        chat = Chat(app, client)
        chat.say("6000")
        chat.say("6100")
    theirs = [reply.text for reply in chat.practice.transcript if reply.speaker == "them"]
    assert [text[:6] for text in theirs] == ["Listen"] * 2
    assert len(model.bodies) == 2
    assert "8500" not in str([body["messages"] for body in model.bodies]).replace(",", "")
