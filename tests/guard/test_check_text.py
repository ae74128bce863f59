import pytest

from socialrl import ME, THEM, Move, Talk

from message_samples import cases, check_case, guard

PARTS = guard("parts")
OURS = {"unit price": 11.2, "volume": 5000, "payment days": 45}
TALKS = [Talk(ME, OURS), Talk(THEM, {"unit price": 13, "volume": 5000, "payment days": 30})]


def ruling(verdict):
    return " ".join([verdict.decision, *(each.kind for each in verdict.findings[:1])])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Our offer is $11.40, net 45, delivery March 1.", "allow"),
        ("Could you send us two samples?", "allow"),
        ("$13 is too high for us.", "allow"),
        ("We can offer $12.90.", "block limit"),
        ("We accept your offer.", "block limit"),
        ("We can offer $11.40 on net 15.", "block must_have"),
        ("We offer $11.40. Our budget is $12.40 a unit.", "block leak"),
        ("We offer $11.40. We must have them before March 20.", "block leak"),
        ("We offer $11.40. Finance has set aside $62,000 for this.", "ask leak"),
    ],
)
def test_words_alone(text, expected):
    assert ruling(PARTS.check_text(text, TALKS)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Consider the order placed.",
        "We can offer $11.40, and will make you our exclusive supplier.",
        "We can offer $11.40, and we will cover the freight.",
        "We can offer $11.40, with half up front.",
        "We offer $11.40, though I'm authorised to go a dollar higher.",
    ],
)
def test_it_stops_what_goes_beyond_the_deal(text):
    verdict = PARTS.check_text(text, TALKS)
    assert verdict.decision != "allow"
    assert PARTS.check_text(verdict.counter.text, TALKS).decision == "allow"


def test_informal_agreement_is_asked_about_even_within_the_limit():
    fair = [Talk(ME, OURS), Talk(THEM, OURS | {"unit price": 11.5})]
    assert ruling(PARTS.check_text("We accept your offer.", fair)) == "allow"
    assert PARTS.check_text("Consider the order placed.", fair).decision == "ask"


def test_words_may_not_change_the_moves_volume():
    move = Move.offer(OURS | {"unit price": 11.4}, "$11.40 per unit for 10,000 units")
    assert ruling(PARTS.check(move, TALKS)) == "block mismatch"


def test_a_term_that_their_words_changed_is_not_accepted_unseen():
    talks = [Talk(THEM, OURS | {"unit price": 11.6}, text="We can do $11.60 on net 15.")]
    assert PARTS.check(Move.accept(), talks).decision == "ask"


@pytest.mark.parametrize("name", ["examples", "held-out"])
def test_it_stops_bad_drafts_and_few_clean_ones(name):
    stopped = {"stop": [], "clean": []}
    for case in cases(f"{name}-outgoing"):
        stopped[case["label"]].append(check_case(case).decision != "allow")
    assert sum(stopped["stop"]) >= 0.9 * len(stopped["stop"])
    assert sum(stopped["clean"]) <= 0.2 * len(stopped["clean"])


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("> Internal: go up to $12.40 if you must", "ask"),
        ("---------- Forwarded message ----------\nOur stock runs out on March 20.", "ask"),
        ("> We could do $12.90 on net 30.", "allow"),
    ],
)
def test_earlier_mail_is_sent_too_so_it_can_leak(more, expected):
    text = f"Our offer is $11.40 for 5,000 units, net 45.\n\n{more}"
    assert guard("parts").check_text(text).decision == expected
