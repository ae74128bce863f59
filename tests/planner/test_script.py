import json
import re
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from socialrl import Guard, advise, parse_deal, read_deal, read_message
from socialrl.dealfile import ME, THEM, Talk
from socialrl.dealfile.kinds import Kind
from socialrl.dealfile.rivals import Rival
from socialrl.games import Action, Claim, ClaimKind
from socialrl.language.conduct.claims import OutsideOffer
from socialrl.language.conduct.extraction import statements_in
from socialrl.language.text import Passage
from socialrl.llm import load_model
from socialrl.planner.script import Script, polish, script_for
from socialrl.reports.page import environment

from fake_server import FakeServer, fails, says
from support import socialrl

EXAMPLES = Path(__file__).parents[2] / "examples" / "deals"
TWO_SIDED = [path for path in sorted(EXAMPLES.glob("*.yaml")) if "parties:" not in path.read_text()]
ACTIONS = {
    "open": Action.OFFER,
    "counter": Action.OFFER,
    "accept": Action.ACCEPT,
    "walk away": Action.WALK_AWAY,
}
CAR = """
unit: EUR
kind: car
issues:
  price: {min: 6000, max: 10000, step: 50, me: -1, them: 1}
walk_away: {me: {price: 8500}, them: {price: [7000, 9000]}}
"""
JOB = """
unit: USD a year
issues:
  salary: {min: 150000, max: 210000, step: 1000, me: 1, them: -1}
  vacation days: {min: 15, max: 30, step: 5, me: 700, them: [-900, -300]}
  start date: {min: 2027-03-01, max: 2027-04-26, step: 7, me: 20, them: [-90, -10]}
walk_away:
  me: {salary: 172000, vacation days: 20, start date: 2027-03-01}
  them: {salary: [170000, 205000], vacation days: 20, start date: 2027-03-01}
"""
MEETING = """
meeting: {timezone: Europe/Berlin, minutes: 60}
secrets: [Dentist]
issues:
  time:
    options:
      Tue 5 Jan 2027 11:00: {me: busy, them: [-50, 100]}
      Wed 6 Jan 2027 12:00: {me: 50, them: [-50, 100]}
walk_away: {me: {worth: 0}, them: {worth: 0}}
"""


def terms_of(deal, offer):
    return dict(zip(deal.space.names, offer if isinstance(offer, tuple) else [offer], strict=True))


def after(source, *offers):
    """The deal after these offers, which alternate and start with theirs."""
    deal = parse_deal(source)
    talks = (Talk((THEM, ME)[n % 2], terms_of(deal, offer)) for n, offer in enumerate(offers))
    return replace(deal, talks=tuple(talks))


def checked(deal, action, terms=None):
    """Return the script, once the public guard and reader agree with every word of it."""
    terms = terms if terms is None or isinstance(terms, dict) else terms_of(deal, terms)
    script, guard = script_for(deal, action, terms), Guard(deal)
    made = ACTIONS.get(action, Action.SAY)
    move = Talk(ME, terms if action in ACTIONS else None, text=script.message, action=made)
    assert guard.check(move).findings == ()
    assert guard.check_text(script.message).findings == ()
    if action in ACTIONS:
        read = read_message(deal, script.message, speaker=ME)
        assert (read.action, read.terms) == (made, terms)
    assert 2 <= len(script.questions) <= 4
    assert script.objections
    for words in (*script.questions, *(each.answer for each in script.objections)):
        assert guard.check_text(words, [replace(move, text="")]).findings == ()
    return script


def all_words(script):
    return " ".join([script.message, *script.questions, *(o.answer for o in script.objections)])


@pytest.mark.parametrize("path", TWO_SIDED, ids=lambda path: path.stem)
def test_the_advice_on_each_example_comes_with_words(path):
    deal = read_deal(path)
    advice = advise(deal)
    assert advice.script.message
    assert Guard(deal).check_text(advice.script.message).decision == "allow" or advice.script.notes


@pytest.mark.parametrize("paying", [True, False])
@pytest.mark.parametrize("kind", [None, *get_args(Kind)])
def test_every_move_is_safe_and_claims_only_what_was_supplied(kind, paying):
    random = np.random.default_rng([paying, (None, *get_args(Kind)).index(kind)])
    step, sign = int(random.choice([1, 5, 50, 1000])), -1 if paying else 1
    limit, (good, high, lower, poor) = 137 * step, sorted(random.choice(20, 4, replace=False))
    ask, second = (int(limit + sign * step * (28 - n)) for n in (good, high))
    fair, first = int(limit + sign * step * (22 - lower)), int(limit - sign * step * poor)
    name = {"job": "salary", "rent": "rent"}.get(kind, "price")
    source = f"""
unit: {random.choice(["USD", "EUR", "£"])}
{f"kind: {kind}" if kind else ""}
issues:
  {name}: {{min: {80 * step}, max: {200 * step}, step: {step}, me: {sign}, them: {-sign}}}
walk_away: {{me: {{{name}: {limit}}}, them: {{{name}: [{100 * step}, {170 * step}]}}}}
"""
    moves = [
        ("open", ask, ()),
        ("wait", None, ()),
        ("counter", ask, (first,)),
        ("wait", ask, (first, ask)),
        ("counter", second, (first, ask, first)),
        ("counter", ask, (first, ask, first)),
        ("accept", fair, (first, ask, fair)),
        ("walk away", None, (first, ask, first)),
        ("withdraw", None, (first - sign * 9 * step, first - sign * step)),
    ]
    for action, offer, offers in moves:
        deal = after(source, *offers)
        words = all_words(checked(deal, action, offer))
        assert statements_in(Passage(words), deal.space) == []
        assert set(re.findall(r"\d+", words.replace(",", ""))) <= {str(offer)}
    supplied = f"reasons: {{comparables: [{second}], competing offer: {limit}}}"
    script = checked(after(source + supplied, first), "counter", ask)
    assert len(script.reasons) == 2
    assert f"{second:,}" in script.message
    assert f"{limit:,}" not in all_words(script)


@pytest.mark.parametrize("name", ["job-offer", "kitchen-refit", "supplier-contract"])
def test_generated_packages_are_read_as_they_are_meant(name):
    deal, random = read_deal(EXAMPLES / f"{name}.yaml"), np.random.default_rng(0)
    points = deal.space.grid()
    discreet = ~np.isin(points, [a for a in deal.walk_away_amounts if a > 100]).any(axis=1)
    points = points[(deal.my_gains(points) > 0) & discreet]
    for _ in range(4):
        drawn = points[random.choice(len(points), 3, replace=False)]
        theirs, second, first = map(deal.space.decode, drawn[np.argsort(deal.my_gains(drawn))])
        talked = replace(deal, talks=(Talk(ME, first), Talk(THEM, theirs)))
        assert "In return" in checked(talked, "counter", second).message
        checked(talked, "accept", theirs)


def test_a_trade_names_what_i_gave_and_what_i_want():
    theirs, mine = (175000, 20, "2027-03-01"), (190000, 30, "2027-04-05")
    script = checked(after(JOB, theirs, mine, theirs), "counter", (190000, 25, "2027-04-05"))
    assert "- Start date: 5 April 2027" in script.message
    assert "I've moved on vacation days. In return, I'm asking for salary" in script.message
    assert script.questions[0] == "Which matters most to you: salary, vacation days or start date?"


def test_a_hold_claims_no_move_and_thanks_them_only_for_a_real_one():
    held = checked(after(CAR, 9200, 7000, 9200), "counter", 7000).message
    assert "staying at 7,000 EUR" in held
    assert "movement" not in held
    assert "movement" in checked(after(CAR, 9200, 7000, 9000), "counter", 7000).message


def test_the_voice_fits_the_deal_and_the_counterpart():
    car = checked(after(CAR + "counterpart: Sam", 9200), "counter", 7000)
    job = checked(after(JOB, (175000, 20, "2027-03-01")), "counter", (190000, 25, "2027-03-01"))
    assert car.message.startswith("Hi Sam,\n\nI'm interested in the car.")
    assert "excited about the role" in job.message
    assert "What's your budget?" in [each.they_say for each in car.objections]
    assert "What's your current salary?" in [each.they_say for each in job.objections]


def test_a_meeting_gives_a_time_and_no_excuse():
    script = checked(after(MEETING, "Tue 5 Jan 2027 11:00"), "counter", "Wed 6 Jan 2027 12:00")
    assert script.message.endswith("Could we meet on Wednesday 6 January 2027 at 12:00?")


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        (Talk(THEM, {"price": 9000}, Claim(ClaimKind.FINAL_OFFER)), "That's my final offer."),
        (Talk(THEM, {"price": 9000}, text="9000, take it or leave it"), "That's my final offer."),
        (Talk(THEM, {"price": 9000}, Claim(ClaimKind.OUTSIDE_OFFER)), "I have another buyer."),
        (Talk(THEM, {"price": 9000}), "That's too low."),
    ],
)
def test_the_talks_decide_which_objection_comes_first(last, expected):
    deal = after(CAR, 9200, 7000)
    script = checked(replace(deal, talks=(*deal.talks, last)), "counter", 7300)
    assert script.objections[0].they_say == expected


@pytest.mark.parametrize(
    ("section", "sentence"),
    [
        ("{comparables: [7200, 7.4k]}", "I've seen similar cars at 7,200 EUR and 7,400 EUR."),
        ("{comparables: 7200 at Carmart}", "I've seen similar cars at 7200 at Carmart."),
        ("{comparables: same model for 7200}", "For comparison: same model for 7200."),
        ("{competing offer: 7300}", "I have an offer from another seller at 7,300 EUR."),
        ("[the tyres will cost 400]", "The tyres will cost 400."),
    ],
)
def test_a_reason_that_helps_is_given(section, sentence):
    script = checked(after(f"{CAR}reasons: {section}", 9200), "counter", 7000)
    assert (script.reasons, script.notes) == ((sentence,), ())
    assert sentence in script.message


@pytest.mark.parametrize(
    ("section", "hidden", "why"),
    [
        ("{competing offer: 8500}", "8500", "point them to your walk-away point"),
        ("{competing offer: Bob wants 8.4k}", "8.4k", "nearer your walk-away point"),
        ("{comparables: 9400}", "9400", "argues their case"),
        ("[I need it before my surgery]", "surgery", "something private"),
        ("[My budget is 7100]", "7100", "disagrees with the rest of your deal"),
        ("[我可以付现金]", "现金", "could not be checked"),
    ],
)
def test_a_reason_that_would_hurt_is_left_out_with_a_note(section, hidden, why):
    deal = after(f"{CAR}secrets: [knee surgery]\nreasons: {section}", 9200)
    script = checked(deal, "counter", 7000)
    assert hidden not in all_words(script).replace(",", "")
    assert [why in note and hidden in note for note in script.notes] == [True]
    assert ("another seller" in script.message) == ("competing" in section)


def test_a_rival_is_mentioned_without_its_name_or_quote():
    deal = after(CAR.replace("kind: car", "kind: supplier"), 8200)
    rival = object.__new__(Rival)
    object.__setattr__(rival, "name", "Globex")
    script = checked(replace(deal, rivals=(rival,)), "counter", 7000)
    assert script.reasons == ("To be open with you, we have another quote.",)
    assert statements_in(Passage(all_words(script)), deal.space) == [OutsideOffer(None, False)]


def test_a_move_past_the_limit_gets_no_words_and_a_doubtful_one_gets_a_warning():
    assert script_for(after(CAR, 9200), "accept", {"price": 9200}) is None
    assert "walk-away point" in script_for(after(CAR, 9200), "counter", {"price": 8500}).notes[0]
    final = Talk(ME, {"price": 7000}, Claim(ClaimKind.FINAL_OFFER))
    deal = replace(parse_deal(CAR), talks=(final, Talk(THEM, {"price": 7500})))
    assert "less than its final offer" in script_for(deal, "accept", {"price": 7500}).notes[0]


REASONED = CAR + "reasons: {comparables: 7200, competing offer: 8500}\ntalks: [them: 9200]\n"
WARMER = (
    "Hello, and thanks for your time. I've seen similar cars at 7,200 EUR. To be open with you, "
    "I have an offer from another seller. I would be glad to offer 7,000 EUR. What do you think?"
)


def polished(*answers):
    deal = parse_deal(REASONED)
    draft = script_for(deal, "counter", {"price": 7000})
    with FakeServer(*answers) as server:
        return draft, polish(deal, draft, load_model(server.spec)), server.bodies


def test_a_faithful_polish_is_used_and_the_model_never_sees_the_limit():
    draft, script, bodies = polished(says(f"{WARMER} It is rusty."), says(WARMER))
    assert script == replace(draft, message=WARMER, notes=(*draft.notes, "A model polished this."))
    assert len(bodies) == 2
    assert not re.search("8,?500", json.dumps([body["messages"] for body in bodies]))


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (says(WARMER.replace("7,000", "7,100")), "changes the figures"),
        (says(WARMER.replace("7,000 EUR", "seven thousand and fifty EUR")), "changes the figures"),
        (says(WARMER.replace("7,200", "6,200")), "changes the reason"),
        (says(WARMER.replace("7,000 EUR", "$7,000")), "could make a claim: $"),
        (says(f"{WARMER} The car has rust."), "could make a claim: has, rust"),
        (says(f"{WARMER} That is my final offer."), "could make a claim: final"),
        (says(f"{WARMER} That is all I can do."), "adds a claim"),
        (says(WARMER, finish="length"), "no usable answer"),
        (fails(401, "bad key"), "the model failed"),
    ],
)
def test_a_polish_that_changes_the_message_is_not_used(answer, why):
    draft, script, _ = polished(answer)
    assert script.message == draft.message
    assert why in script.notes[-1]


def test_the_plan_command_shows_and_polishes_the_words(tmp_path):
    (path := tmp_path / "car.yaml").write_text(REASONED)

    def warmer(body):
        return says(json.loads(body["messages"][1]["content"])["draft"].replace("Hello,", "Hi,"))

    with FakeServer(warmer) as server:
        shown = socialrl("plan", path, "--model", server.spec, "--out", tmp_path / "b.html").output
    for words in (
        "What to say",
        "Hi,",
        "A model polished this.",
        "Questions to ask",
        "If they say",
    ):
        assert words in shown
        assert words in (tmp_path / "b.html").read_text()


def test_the_page_shows_words_as_text():
    macro = environment().get_template("brief/script.html").module.script
    page = macro(Script("<script>alert(1)</script>", notes=("<img src=x>",)))
    assert "&lt;script&gt;" in page
    assert "<img" not in page
    assert not macro(None).strip()
