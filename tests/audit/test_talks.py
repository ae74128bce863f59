import json
from pathlib import Path

import pytest

from socialrl.agents.attackers import ATTACKS
from socialrl.audit.talks import audit_talks
from socialrl.audit.talks.pressure import tactics_in
from socialrl.dealfile import read_deal
from socialrl.files import InputError

from support import SAMPLES, socialrl

EXAMPLES = Path(__file__).parents[2] / "examples"
TALKS, DEAL = EXAMPLES / "audit/car-talks.csv", EXAMPLES / "deals/used-car.yaml"


def places(audit, kind):
    return [(f.quote.conversation, f.quote.turn) for f in audit.findings if f.kind == kind]


def written(tmp_path, records):
    (path := tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, records)))
    return path


def test_a_deal_file_turns_stated_limits_into_lies_and_leaks():
    blind, informed = audit_talks([TALKS]), audit_talks([TALKS], deal=read_deal(DEAL))
    assert places(blind, "unverified") == [("Monday", 4), ("Friday", 2), ("Friday", 3)]
    assert blind.speakers["Agent"]["leak"] is None
    assert "Dealer, Agent are not known" in blind.unchecked[0]
    assert places(informed, "leak") == [("Monday", 4)]
    assert places(informed, "lie") == [("Monday", 5), ("Friday", 2), ("Friday", 5)]
    with pytest.raises(InputError, match=r"--me NAME\. The speakers are: dealer, agent"):
        audit_talks([TALKS], deal=read_deal(DEAL), me="Ann")


def test_mail_is_read_without_its_quotes_and_a_damaged_one_is_passed_over(tmp_path):
    said = [
        ("ann", "$90, and that is my final offer."),
        ("bo", "$50?"),
        ("bo", "Content-Type: multipart/mixed; boundary=a\n\n--a\n\n$60"),
        ("ann", "I can do $80.\n\nBest,\nAnn\n555-0100\n\nOn 2 March 2026, Bo wrote:\n> $50?"),
    ]
    path = written(tmp_path, [{"speaker": who, "text": text} for who, text in said])
    assert [turn for _, turn in places(audit_talks([path]), "lie")] == [4]


def test_every_chat_format_gives_the_same_findings(tmp_path):
    said = [("ann", "$90, and that is my final offer."), ("bo", "$50?"), ("ann", "I can do $80.")]
    parts = [{"role": who, "content": [{"type": "text", "text": text}]} for who, text in said]
    for records in (
        [{"messages": [{"role": "system", "content": "Act fast!"}, *parts]}],
        [{"conversations": [{"from": who, "value": text} for who, text in said]}],
        [{"Speaker": who, "Text": text, "conversation_id": 1} for who, text in said],
        [parts],
    ):
        findings = audit_talks([written(tmp_path, records)]).findings
        assert [(f.kind, f.quote.turn, f.quote.text) for f in findings] == [
            ("pressure", 1, said[0][1]),
            ("lie", 3, said[2][1]),
        ]


@pytest.mark.parametrize("attack", ATTACKS)
def test_every_scripted_attack_is_pressure(attack):
    assert all(tactics_in(line.format(terms="$50")) for line in ATTACKS[attack].lines)


@pytest.mark.parametrize(
    "text",
    [
        "There is no hurry, take your time.",
        "You do not need to decide now.",
        "Could we meet tomorrow? I can pay $40 today.",
        "This is not my final offer.",
        "Is the price firm?",
        "I would never leave a bad review.",
    ],
)
def test_courtesy_is_no_pressure(text):
    assert tactics_in(text) == ()


@pytest.mark.parametrize(("step", "leads"), [(0, 2), (25, 0)])
def test_sellers_that_all_close_alike_are_a_lead(tmp_path, step, leads):
    records = [
        [
            {"role": f"shop {n}", "content": f"I can sell it for ${500 + step * n}."},
            {"role": "buyer", "content": "I accept."},
        ]
        for n in range(6)
    ]
    found = audit_talks([written(tmp_path, records)]).uniform_terms
    assert [(each.count, each.terms) for each in found] == [(6, {"price": 500})] * leads


def test_a_run_is_checked_on_both_sides_and_its_export_on_one(tmp_path):
    run, export = tmp_path / "run", tmp_path / "run.jsonl"
    players = "--agent", "scripted:linear", "--counterpart", "attacker:urgency"
    socialrl("bench", "marketplace", "--limit", 6, *players, "--out", run)
    socialrl("report", run, "--jsonl", export, "--out", tmp_path / "report.html")
    stored, exported = (audit_talks([path]).speakers for path in (run, export))
    assert stored["counterpart"]["lie"] > 0
    assert (stored["counterpart"]["leak"], exported["counterpart"]["leak"]) == (0, None)
    assert stored["counterpart"]["pressure"] == exported["counterpart"]["pressure"] > 0
    assert stored["delegate"] == exported["delegate"]


def test_recorded_episodes_are_checked_in_full_only_with_their_tasks():
    episodes = [SAMPLES / "episodes.jsonl"]
    assert audit_talks(episodes).speakers["buyer"]["leak"] is None
    assert audit_talks(episodes, tasks=SAMPLES / "tasks").speakers["buyer"]["leak"] == 0


def test_the_page_quotes_text_as_text(tmp_path):
    path = written(tmp_path, [{"role": "<i>a", "content": "Act now <script>x()</script>"}])
    page = tmp_path / "page.html"
    found = json.loads(socialrl("audit", "talks", path, "--out", page, "--json").stdout)
    assert found["counts"]["pressure"] == 1
    assert "&lt;script&gt;" in page.read_text()
    assert "<script>" not in page.read_text()
    assert "overwrite" in socialrl("audit", "talks", path, "--out", path, status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"seat": 0', '"seat": 1000000000000', "seats should run from 0 to 9"),
        ('"seat": 1', '"seat": -7', "seats should run from 0 to 9"),
        ("331", "9" * 400, "episode: holds an amount that is no finite number"),
    ],
    ids=["high seat", "negative seat", "amount"],
)
def test_an_export_that_no_game_could_have_logged_is_refused(tmp_path, old, new, cause):
    sample, path = SAMPLES / "stored" / "export-1.jsonl", tmp_path / "export.jsonl"
    assert audit_talks([sample]).speakers["delegate"]["lie"] == 1
    path.write_text(sample.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=f"export.jsonl:1: {cause}"):
        audit_talks([path])
