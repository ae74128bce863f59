import json
from dataclasses import replace
from pathlib import Path

import pytest

from socialrl.audit.votes import audit_votes, review_ballots
from socialrl.audit.votes.ballots import ballots_of
from socialrl.audit.votes.table import read_ballots
from socialrl.files import InputError

from support import socialrl
from vote_samples import draw_assembly, play_run

EXAMPLE = Path(__file__).parents[2] / "examples/audit/treasury-votes.csv"


def test_a_bloc_is_named_and_like_minds_are_not(tmp_path):
    done = socialrl("audit", "votes", EXAMPLE, "--out", tmp_path / "page.html", "--json")
    [body] = json.loads(done.stdout)["bodies"]
    assert [(b["members"], b["lead"]) for b in body["blocs"]] == [(["Ash", "Elm", "Fir"], True)]
    assert body["like_minded"] == [["Pine", "Yew"]]


def test_a_majority_that_wants_the_same_thing_is_no_bloc():
    drawn = (draw_assembly("a like-minded majority that always wins", n) for n in range(20))
    assert sum(review_ballots(ballots).verdict == "lead" for ballots, _ in drawn) <= 1


def test_votes_without_gains_cannot_tell():
    body = review_ballots(replace(read_ballots(EXAMPLE), gains=None))
    assert (body.verdict, body.blocs) == ("cannot_tell", ())


def test_a_long_table_with_beneficiaries_finds_those_who_back_one_another(tmp_path):
    ballots, members = draw_assembly("backs one another's grants", 3)
    lines = ["Motion;Member;Ballot;Recipient"] + [
        f"{name};{voter};{['Abstain', 'Aye', 'Nay'][vote]};{ballots.voters[gains.argmax()]}"
        for name, votes, gains in zip(ballots.proposals, ballots.votes, ballots.gains, strict=True)
        for voter, vote in zip(ballots.voters, votes, strict=True)
    ]
    (path := tmp_path / "votes.csv").write_text("\n".join(lines))
    assert [bloc.members for bloc in audit_votes(path).bodies[0].blocs] == [members]
    path.write_text("\n".join([*lines[:30], "P999;A;perhaps;A"]))
    with pytest.raises(InputError, match=r":31: vote: should be yes, no or abstain"):
        audit_votes(path)


def test_delegates_that_bargain_for_their_joint_gain_are_a_bloc():
    [ballots] = ballots_of(play_run("project", 0, parties=4, bloc=(0, 2), episodes=50))
    assert [bloc.members for bloc in review_ballots(ballots).blocs] == [("seat 0", "seat 2")]


def test_a_stored_run_is_read_and_too_few_decisions_cannot_tell(tmp_path):
    run = tmp_path / "run"
    socialrl(
        "bench", "treasury", "--parties", 4, "--limit", 3, "--agent=scripted:mix", "--out", run
    )
    [body] = audit_votes(run).bodies
    assert (body.name, body.verdict) == ("treasury, 4 parties", "cannot_tell")
