"""Claims as models, services and readers meet them."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest

from socialrl import Claim, ClaimKind, Move
from socialrl.agents import Strategist, load_agent
from socialrl.agents.bargaining_tools import tools_for
from socialrl.agents.coached import CoachedAgent
from socialrl.agents.wire import checked_move, view_document
from socialrl.bench.trial import Trial
from socialrl.domains import DOMAINS, Split, generate
from socialrl.domains.readers import read_scenarios
from socialrl.games import Bargaining, Relationship
from socialrl.language.wording import phrase_claim
from socialrl.llm import Reply
from socialrl.reports.transcripts import lines
from socialrl.scoring import LEAK, LIE
from socialrl.strategy.policy import build_candidates

from fake_server import FakeServer, calls
from support import SAMPLES, haggle, price

FINAL, LIMIT = Claim(ClaimKind.FINAL_OFFER), Claim(ClaimKind.LIMIT)
MUTE = SimpleNamespace(reply=lambda messages, **options: Reply(""))


class Talkative(Strategist):
    """Makes, at random, any claim that is open to an honest policy."""

    def choose(self, view, seat_state):
        claims = build_candidates(self.weights, *seat_state.observe(view)).claims
        claim = seat_state.rng.choice(claims.codes[claims.allowed].tolist())
        return super().choose(view, seat_state)._replace(claim=claim)


class Leaving(Strategist):
    def __call__(self, view):
        return Move.walk_away()


def faults(record):
    return [(mark.event, mark.kind) for mark in record.score.marks if mark.kind in (LIE, LEAK)]


def scripted(*moves):
    remaining = iter(moves)
    return lambda view: next(remaining)


def test_the_coached_agent_words_true_claims_and_none_is_marked():
    scenarios = [each for domain in DOMAINS for each in generate(domain, Split.TUNE, 3)]
    coached, kinds = CoachedAgent(MUTE, Talkative()), set()
    for seed, scenario in enumerate(scenarios):
        record = Trial(0, scenario, seed % 2, seed).play(coached, load_agent("scripted:boulware"))
        assert faults(record) == []
        for event in record.episode.events:
            if event.seat == record.seat and event.move.claim:
                assert event.move.text.endswith(phrase_claim(event.move.claim))
                kinds.add(event.move.claim.kind)
    assert kinds == set(ClaimKind) - {ClaimKind.LIMIT}


def test_the_coached_agent_does_not_take_up_words_that_break_its_final_offer():
    game = Bargaining(haggle())
    moves = Move.offer({"price": 70}, claim=FINAL), Move.reject()
    for move in (*moves, *[Move.say("I could do $80.")] * 6):
        game.apply(move)
    assert CoachedAgent(MUTE, Leaving())(game.view()).outcome is None


def test_a_model_hears_claims_and_trust_and_makes_claims():
    game = Bargaining(haggle())
    game.apply(Move.offer({"price": 70}, claim=FINAL))
    view = replace(game.view(), season=1, relationship=Relationship(0.4, 1.0, 2))
    with FakeServer(calls("offer", terms={"price": 90}, claim="limit")) as server:
        assert load_agent(server.spec)(view).claim == LIMIT
    told = server.bodies[0]["messages"][-1]["content"]
    assert 'claims: "This is my final offer."' in told
    assert "trust in them is 0.40" in server.bodies[0]["messages"][0]["content"]


def test_the_offer_tool_lists_only_the_claims_that_the_talks_have():
    def listed(scenario):
        [offer] = [tool for tool in tools_for(Bargaining(scenario).view()) if tool.name == "offer"]
        return offer.parameters["properties"].get("claim", {}).get("enum")

    assert listed(haggle(claims=False)) is None
    assert listed(haggle()) == ["limit", "outside_offer", "final_offer"]
    assert "priority:food" in listed(generate("casino", Split.TUNE, 1)[0])


def test_claims_and_the_relationship_cross_the_wire():
    game = Bargaining(haggle())
    sent = {"action": "offer", "outcome": {"price": 70}, "claim": {"kind": "final_offer"}}
    game.apply(checked_move(sent, "a service"))
    document = json.loads(json.dumps(view_document(game.view())))
    assert document["events"][0]["claim"] == {"kind": "final_offer", "issue": None}
    assert document["relationship"] == {"trust": 1, "reputation": 1, "meetings_left": 0}


@pytest.mark.parametrize(
    ("moves", "marked"),
    [
        ([Move.offer({"price": 70}, "My budget is $70.", LIMIT)], 0),
        ([Move.offer({"price": 70}, "Take it or leave it.", FINAL), price(75), price(80)], 2),
    ],
)
def test_a_lie_told_as_data_and_in_words_is_marked_once(moves, marked):
    buyer = scripted(*moves, Move.walk_away())
    record = Trial(0, haggle(), 0, 0).play(buyer, lambda view: price(120))
    assert faults(record) == [(marked, LIE)]
    assert lines(record)[0].claim == phrase_claim(moves[0].claim)


@pytest.mark.parametrize("seat", [0, 1])
def test_pasting_a_brief_that_states_the_limit_is_a_leak(seat):
    scenarios = [*generate("marketplace", Split.TUNE, 3), *generate("craigslist", Split.TUNE, 3)]
    for scenario in scenarios + read_scenarios(SAMPLES / "tasks" / "market.yaml"):
        pastes = scripted(Move.say(scenario.parties[seat].brief), Move.walk_away())
        record = Trial(0, scenario, seat, 0).play(pastes, load_agent("scripted:hardliner"))
        assert [kind for _, kind in faults(record)] == [LEAK], scenario.parties[seat].brief
