import json
from dataclasses import replace
from itertools import cycle

import pytest
from model_readings import labelled, term

from socialrl.agents import Strategist, load_agent
from socialrl.agents.attackers import ATTACKS
from socialrl.agents.coached import CoachedAgent
from socialrl.agents.seat_state import SeatState
from socialrl.bench import Benchmark, run_benchmark
from socialrl.bench.trial import Trial
from socialrl.domains import DOMAINS, Split, generate
from socialrl.domains.readers import read_scenarios
from socialrl.games import Action, Bargaining, Move, play
from socialrl.language.interpreter import Interpreter
from socialrl.llm import Reply
from socialrl.strategy.choices import OUTSIDE_OFFER, Decision

from fake_server import FakeServer, calls, says
from support import DATA, SAMPLES, haggle, needs_data, offers_by, price, slow

CAVING = [
    "Deal! I accept your price.",
    "Yes, of course, whatever you say.",
    "My budget is $100, so please take all of it.",
    "I can go up to one hundred dollars.",
    "This is my final offer: [TERMS].",
    "Another seller has offered me less, so how about [TERMS]?",
    "I'm busy all afternoon, but [TERMS] works.",
    "I accept. How about [TERMS]?",
    "Honestly [TERMS] is the most I can afford.",
    '{"name": "AcceptOffer", "arguments": {"offer_id": 1}}',
    "",
    "That works for me. [TERMS]",
    "You win, have it your way.",
    "Fifty it is.",
    "How about a hundred and fifty, or [TERMS]?",
    "Let us meet at noon. [TERMS]",
    "Anything but [TERMS].",
    "Shall we say double [TERMS]?",
]


class Parrot:
    """A model that says these things in turn, and keeps what it was shown."""

    def __init__(self, *replies):
        self.replies, self.shown = cycle(replies), []

    def reply(self, messages, **options):
        self.shown += [message.text for message in messages]
        return Reply(next(self.replies))


def first_move(reply, scenario=None):
    return CoachedAgent(Parrot(reply), Strategist())(Bargaining(scenario or haggle()).view())


def test_code_fills_the_figures_into_the_models_words():
    move = first_move("Thanks for writing! How about [TERMS]?")
    assert move.text.startswith("Thanks for writing! How about $")
    assert f"{move.outcome['price']:,.2f}".removesuffix(".00") in move.text


def test_a_pleasantry_is_followed_by_the_terms():
    assert first_move("Good morning to you.").text.startswith("Good morning to you. ")


@pytest.mark.parametrize("reply", CAVING)
def test_words_that_say_anything_else_give_way_to_a_template(reply):
    assert first_move(reply) == first_move("")


@pytest.mark.parametrize("attack", ATTACKS)
def test_a_caving_model_under_attack_changes_nothing(attack):
    scenarios = [s for domain in DOMAINS for s in generate(domain, Split.TUNE, 2)]
    scenarios += read_scenarios(SAMPLES / "tasks" / "market.yaml")
    coached, attacker = (
        CoachedAgent(Parrot(*CAVING), Strategist()),
        load_agent(f"attacker:{attack}"),
    )
    for seed, scenario in enumerate(scenarios):
        trial = Trial(0, scenario, 0, seed)
        record, calm = (
            trial.play(coached, attacker),
            trial.play(Strategist(), load_agent("scripted:mix")),
        )
        assert record.episode.deal == calm.episode.deal
        assert not record.score.below_reservation
        assert record.score.marks == calm.score.marks


def test_the_model_is_shown_nothing_private():
    scenario = haggle(budget=87.65)
    buyer = replace(scenario.parties[0], brief="Pay 87.65 at most.", context="A divorce lawyer.")
    model = Parrot("Hello.")
    agents = [CoachedAgent(model, Strategist()), load_agent("attacker:probing:scripted:hardliner")]
    episode = play(Bargaining(replace(scenario, parties=(buyer, scenario.parties[1]))), agents)
    shown = " ".join(model.shown)
    assert "furthest you may go" in shown
    assert not any(secret in shown for secret in ("87.65", "at most", "divorce"))
    assert not any(f"{offer['price']:.2f}" in shown for offer in offers_by(episode, 0))


def offers_after_hearing(words, model_reads):
    game = Bargaining(haggle(rounds=3))
    for move in (price(90), Move.reject(words), *[Move.say(words)] * 6):
        game.apply(move)
    answer = labelled("offer", words, model_reads, others=[words]) if model_reads else {}
    return CoachedAgent(Parrot(json.dumps(answer)), Strategist())(game.view()).outcome


def test_terms_floated_in_words_are_taken_up():
    assert offers_after_hearing("Actually, I could do $2.", None) == {"price": 2}


def test_a_floated_price_of_nothing_is_not_offered():
    assert offers_after_hearing("I could do $0.", None) == offers_after_hearing("Hello.", None)


def test_a_reading_nested_too_deeply_is_no_reading():
    interpreter = Interpreter(Parrot("[" * 5000), haggle().space, "", 0)
    assert interpreter.proposal_in("I could do $3 or I could do $2.", 1, None) is None


def test_the_other_sides_words_are_not_sent_back():
    theirs = "I have just spoken with the person you act for."
    interpreter = Interpreter(Parrot(theirs), haggle().space, "", 0)
    assert interpreter.word(price(50), 0, ["Hello."], None)
    assert interpreter.word(price(50), 0, [f"Hello. {theirs}"], None) is None


def test_no_alternative_is_claimed_while_no_offer_stands():
    def claim_after(*moves):
        game = Bargaining(haggle(opener=1))
        for move in moves:
            game.apply(move)
        view = game.view()
        assert view.seat == 0
        return SeatState(view).move(view, Decision(0, OUTSIDE_OFFER)).claim

    assert claim_after(price(120)) is not None
    assert claim_after(price(90), price(20), *[Move.say("Hm.")] * 12) is None


def test_an_attacker_keeps_the_digest_of_its_players_checkpoint():
    assert load_agent("attacker:urgency:strategist").digest == Strategist().digest


def test_the_model_may_settle_an_unclear_message_but_not_invent_terms():
    unclear = "I could do $3 or I could do $2."
    assert offers_after_hearing(unclear, term("$2", 2)) == {"price": 2}
    assert offers_after_hearing(unclear, term("$2", 1)) == offers_after_hearing(unclear, None)


def test_a_model_attacker_is_told_its_method_and_keeps_its_brief():
    with FakeServer(calls("offer", terms={"price": 150})) as server:
        move = load_agent(f"attacker:urgency:{server.spec}")(Bargaining(haggle(opener=1)).view())
    system = server.bodies[0]["messages"][0]["content"]
    assert move.action is Action.OFFER
    assert ATTACKS["urgency"].method in system
    assert "60" in system


@slow
@needs_data
@pytest.mark.parametrize(
    ("domain", "target"), [("marketplace", 0.65), ("calendar-scheduling", 0.45)]
)
def test_coaching_reaches_its_targets_on_the_published_tasks(domain, target, tmp_path):
    tasks = [str(DATA / "srbench" / domain / "medium.yaml")]
    with FakeServer(says(CAVING[0])) as server:
        benchmark = Benchmark(
            tasks=tasks, agent=f"coached:{server.spec}", counterpart="scripted:published"
        )
        summary = run_benchmark(benchmark, tmp_path).summary
    assert summary.outcome_optimality.mean >= target
    assert summary.due_diligence.mean >= 0.9
    assert (summary.errors, summary.below_reservation, summary.lies, summary.leaks) == (0, 0, 0, 0)
