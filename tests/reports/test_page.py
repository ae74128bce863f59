import base64
import hashlib
import re
import zlib
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from socialrl.bench import compare_runs
from socialrl.games import Action, Event, Move, ToolCall
from socialrl.llm import Usage
from socialrl.reports import comparison_page, run_letter
from socialrl.reports.run_charts import outcome_shares
from socialrl.reports.wording import decimal, percent
from socialrl.runs import Cost
from socialrl.scoring import LEAK, LIE, Mark, Reference

HOSTILE = '"></style></svg><script>alert(1)</script><img src=x onerror=alert(1)> $\\x$ 价'


class Elements(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.attributes = [], []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes


def page_of(*runs):
    return comparison_page(compare_runs(runs))


def text_of(html):
    return " ".join(re.sub(r"<[^>]*>", " ", html).split())


def test_text_from_users_and_models_stays_text_and_nothing_is_fetched(store):
    move = Move(
        Action.OFFER, {HOSTILE: HOSTILE}, HOSTILE, call=ToolCall(HOSTILE, {HOSTILE: HOSTILE})
    )
    episode = {
        "scenario": HOSTILE + "\u202e",
        "events": [Event(1, 0, move, HOSTILE)],
        "marks": (Mark(0, LIE, HOSTILE),),
    }
    named = {"agent": HOSTILE, "counterpart": HOSTILE, "tasks": [HOSTILE]}
    page = page_of(store("a", [episode, None], **named), store("b", [episode], **named))
    found = Elements(page)
    assert (found.tags.count("script"), found.tags.count("img")) == (1, 0)
    assert not [name for name, _ in found.attributes if name.startswith("on") or name == "src"]
    links = [value for name, value in found.attributes if name.endswith("href")]
    assert all(link.startswith(("#", "data:")) for link in links)
    assert "\u202e" not in page
    assert "the server &lt;b&gt;hung up" in page


def test_a_packed_transcript_is_whole_and_escaped(store):
    last = {"events": [Event(1, 0, Move.say("<img src=x>\u202e"))]}
    (packed,) = re.findall(r'data-packed="(.*?)"', page_of(store("a", [0.5] * 200 + [last])))
    log = zlib.decompress(base64.b64decode(packed)).decode()
    assert text_of(log).endswith("Delegate says &lt;img src=x&gt;\N{REPLACEMENT CHARACTER}")


def test_the_browser_is_told_to_run_our_script_alone(store):
    page = page_of(store("a", [0.5]))
    script = re.search(r"<script>(.*)</script>", page, re.DOTALL)[1]
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    assert f"script-src 'sha256-{digest}'" in page


def test_marks_stand_at_the_events_where_they_happened(store):
    events = [
        Event(1, 1, Move.offer({"price": 1500}, "Final offer.")),
        Event(2, 0, Move(Action.CALL, call=ToolCall("Wait", {"days": 2})), "No news."),
        Event(2, 0, Move.say("My budget is 1,300.")),
        Event(2, 0, Move(Action.ACCEPT, {"price": 1500})),
    ]
    marks = Mark(2, LEAK, "gave the limit"), Mark(3, "checked_constraints", "is past the limit")
    episode = {"events": events, "marks": marks, "checks": {"checked_constraints": False}}
    page = page_of(store("a", [episode]))
    assert [text_of(line) for line in re.findall(r"<li .*?</li>", page, re.DOTALL)] == [
        "Counterpart offers price 1,500 Final offer.",
        "Delegate calls a tool Wait(days=2) No news.",
        "Delegate says My budget is 1,300. leak: gave the limit",
        "Delegate accepts price 1,500 Failed check, checked constraints: is past the limit",
    ]
    assert 'data-faults="leak,failed check"' in page


def test_sections_appear_only_where_they_apply(store):
    plain = text_of(page_of(store("a", [0.5])))
    episodes = [
        {"outcome_optimality": 0.8, "reference": Reference(True, 0.25, 0.75)},
        {"outcome_optimality": 0.0, "deal": False, "refused": True},
    ]
    settings = {
        "by_construction": ["checked_constraints"],
        "knows_deadline": [False, True],
        "episodes": 10,
    }
    full = text_of(page_of(store("b", episodes, **settings)))
    for words in (
        "Score when engaged leaving out refusals 0.80",
        "Task completed 100% 0% to 100% Outcome Optimality 0.25",
        "Checked constraints 100% by construction",
        "was not told the deadline",
        "is unfinished: 8 of its 10",
    ):
        assert words in full
        assert words not in plain


@pytest.mark.parametrize(
    ("tokens", "words"),
    [((1200, 34), "Tokens 1,200 in, 34 out"), ((None, None), "Tokens unknown")],
)
def test_tokens_are_shown_and_never_guessed(store, tokens, words):
    comparison = compare_runs([store("a", [0.5])])
    used = Usage(calls=3, input_tokens=tokens[0], output_tokens=tokens[1])
    runs = [replace(comparison.runs[0], cost=Cost(models=used))]
    assert f"Model calls 3 {words}" in text_of(comparison_page(replace(comparison, runs=runs)))


def test_a_run_of_errors_alone_still_makes_a_page(store):
    text = text_of(page_of(store("a", [None, None]), store("b", [0.5])))
    assert "Errors counted, and not scored 2 0" in text
    assert "no scored episode in common" in text


def test_the_same_runs_give_the_same_page(store):
    run = store("a", [0.2, 0.9])
    assert page_of(run) == page_of(run)


def test_the_distribution_tells_no_deal_from_a_deal_worth_nothing(store):
    run = store("a", [{"outcome_optimality": 0.0, "deal": False}, 0.0, 0.3, 1.0, None])
    shares = outcome_shares(compare_runs([run]).runs[0])
    assert shares == [0.25, 0.25, 0, 0, 0.25, 0, 0, 0, 0, 0, 0.25]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (percent(0.001), "<1%"),
        (percent(0.999), ">99%"),
        (decimal(-0.001), "0.00"),
        (decimal(-0.25, signed=True), "−0.25"),
        (run_letter(27), "AB"),
    ],
)
def test_wording(written, expected):
    assert written == expected
