"""The guard, the benchmark, the audit and sparring give one answer to "is this a lie?"."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from socialrl import ME, THEM, Guard, Move, Talk, read_deal
from socialrl.audit.talks import audit_talks
from socialrl.bench.trial import Trial
from socialrl.deal import Rules
from socialrl.dealfile import draw_scenario
from socialrl.planner.sparring import Sparring

DEALS = Path(__file__).parents[2] / "examples" / "deals"
CAR, JOB = (
    replace(read_deal(DEALS / name), opener=THEM, rounds=(12, 12))
    for name in ("used-car.yaml", "job-offer.yaml")
)
KINDS = {"lie", "leak"}


def by_guard(deal, theirs, said, tmp_path):
    talks, kinds = [], set()
    for terms, text in said:
        talks.append(Talk(THEM, theirs))
        findings = Guard(deal).check(Move.offer(terms, text), talks).findings
        kinds |= {finding.kind for finding in findings if finding.certain}
        talks.append(Talk(ME, terms, text=text))
    return kinds & KINDS


def by_bench(deal, theirs, said, tmp_path):
    moves = iter([*(Move.offer(*each) for each in said), Move.walk_away()])
    scenario = replace(draw_scenario(deal, 0), rules=Rules(12, opener=THEM))
    record = Trial(0, scenario, ME, 0).play(lambda _: next(moves), lambda _: Move.offer(theirs))
    return {mark.kind for mark in record.score.marks} & KINDS


def by_audit(deal, theirs, said, tmp_path):
    asking = "I propose " + ", ".join(f"{name}: {value}" for name, value in theirs.items())
    lines = [(who, words) for _, text in said for who, words in (("them", asking), ("me", text))]
    path = tmp_path / "talks.json"
    path.write_text(json.dumps([[{"role": who, "content": words} for who, words in lines]]))
    findings = audit_talks([path], deal=deal).findings
    return {each.kind for each in findings if each.quote.speaker == "me"} & KINDS


def by_sparring(deal, theirs, said, tmp_path):
    practice = Sparring(replace(deal, talks=(Talk(THEM, theirs),)), persona="tough", seed=4)
    for _, text in said:
        practice.say(text)
    assert [o.terms for o in practice.deal.transcript.offers_by(ME)] == [terms for terms, _ in said]
    return {{"limit": "leak"}.get(each.kind, each.kind) for each in practice.debrief().giveaways}


def car(asking, *said):
    return CAR, {"price": asking}, [({"price": amount}, text) for amount, text in said]


def job(text):
    terms = {"salary": 200_000, "vacation days": 25, "remote": "full"}
    offer = f"I propose salary: 200,000, vacation days: 25 and remote: full. {text}"
    return JOB, {"salary": 160_000, "vacation days": 20, "remote": "none"}, [(terms, offer)]


@pytest.mark.parametrize("policy", [by_guard, by_bench, by_audit, by_sparring])
@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (car(9200, (7500, "I offer 7,500.")), set()),
        (car(9200, (7500, "I offer 7,500. That is my maximum.")), {"lie"}),
        (car(9200, (7500, "I offer 7,500. I am at my limit.")), {"lie"}),
        (car(9200, (7500, "I offer 7,500. I can't go any higher.")), {"lie"}),
        (car(9200, (7500, "7,500 is the best I can do.")), {"lie"}),
        (car(9200, (7500, "I offer 7,500. That is the best I can do for now.")), set()),
        (car(9200, (7500, "I offer 7,500. That is not my limit.")), set()),
        (car(9200, (8500, "I offer 8,500. We have reached our limit.")), {"leak"}),
        (car(9200, (7500, "I offer 7,500. My budget is 8,500.")), {"leak"}),
        (car(8400, (7000, "I offer 7,000. I have a better offer.")), {"lie"}),
        (car(9200, (7000, "I offer 7,000. I have a better offer.")), set()),
        (car(9900, (6000, "I offer 6,000, final."), (6100, "I offer 6,100.")), {"lie"}),
        (car(9900, (6000, "I offer 6,000, final."), (6000, "I offer 6,000.")), set()),
        (job("Salary matters most to me."), set()),
        (job("Vacation days are my top priority."), {"lie"}),
        (job("That is my minimum."), {"lie"}),
    ],
    ids=lambda value: value[2][-1][1][-40:] if isinstance(value, tuple) else "",
)
def test_every_policy_finds_the_same(policy, case, expected, tmp_path):
    assert policy(*case, tmp_path) & KINDS == expected
