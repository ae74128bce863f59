"""The samples were written by the first release."""

import json
import re
import shutil

import pytest

from socialrl.files import InputError
from socialrl.planner.sparring import listening
from socialrl.planner.sparring.practice import Progress
from socialrl.web.sparring import PracticeStore, jobs

from support import SAMPLES

DEAL = "d0446944bc7fe42d"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delattr(listening, "read_message")  # no stored line may be read again
    return shutil.copytree(SAMPLES / "stored" / "web-1", tmp_path / "web-1")


def path_of(folder, number):
    return folder / "sparring" / f"{DEAL}-{number}.json"


def my_offers(practice):
    return [tuple(m.terms.values()) for m in practice.moves if m.seat == 0 and m.terms]


@pytest.mark.parametrize("number", range(1, 8))
def test_format_1_opens_whole_and_is_saved_as_format_2(folder, number):
    store, stored = PracticeStore(folder), json.loads(path_of(folder, number).read_text())
    practice = store.get(DEAL, number)
    assert json.loads(path_of(folder, number).read_text()) == stored
    store.replace(DEAL, number, practice, practice)
    saved = json.loads(path_of(folder, number).read_text())
    assert saved == saved | stored | {"format_version": 2}
    assert store.get(DEAL, number) == practice

    # Without the stored result, the moves alone lead to it, and to the same answers.
    sparring, _ = jobs._resumed(practice.model_copy(update={"result": None}), None)
    assert sparring.progress == Progress(practice.moves, practice.question, practice.result)
    theirs = [reply for reply in practice.transcript if reply.speaker == "them"]
    assert [reply for reply in sparring.transcript if reply.speaker == "them"] == theirs


def figures(line):
    return sorted(re.findall(r"\d[\d,]*\d|\b0\b", line))


@pytest.mark.parametrize("number", [1, 3])
def test_the_moves_give_the_stored_verdict(folder, number):
    practice = PracticeStore(folder).get(DEAL, number)
    (verdict, limits, *_), (stored, then, *_) = jobs.debrief(practice).debrief, practice.debrief
    assert verdict == stored
    # The wording has changed, so that a cost has no minus sign and its range runs the other way.
    assert [figures(line) for line in limits.lines] == [figures(line) for line in then.lines]


@pytest.mark.parametrize(
    ("number", "answer", "offers"),
    [
        (4, "yeah sure", [(6000,), (7300,)]),
        (5, "mine", [(200_000, 30, "full"), (195_000, 30, "full")]),
    ],
)
def test_an_open_question_can_still_be_answered(folder, number, answer, offers):
    assert my_offers(jobs.say(PracticeStore(folder).get(DEAL, number), answer, None)) == offers


def test_a_released_misreading_stands_until_it_is_undone(folder):
    practice = PracticeStore(folder).get(DEAL, 7)
    assert practice.result == "you walked away"
    reopened = jobs.say(practice, "undo", None)
    assert (reopened.result, my_offers(reopened)) == (None, [(6000,)])


def test_a_later_format_is_refused(folder):
    path_of(folder, 1).write_text('{"format_version": 3}')
    with pytest.raises(InputError, match="newer socialrl"):
        PracticeStore(folder).get(DEAL, 1)
