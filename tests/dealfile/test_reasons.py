import pytest

from socialrl import Guard, parse_deal
from socialrl.dealfile import THEM, Talk
from socialrl.files import InputError

CAR = """
unit: EUR
issues:
  price: {min: 6000, max: 10000, step: 50, me: -1, them: 1}
walk_away: {me: {price: 8500}, them: {price: [7000, 9000]}}
"""


def reasons(section):
    return [(each.kind, each.text) for each in parse_deal(f"{CAR}reasons: {section}").reasons]


def test_reasons_keep_their_kind_and_their_words():
    assert reasons("{Comparables: [7200, one sold for 7k], competing_offer: €7900}") == [
        ("comparable", "7200"),
        ("comparable", "one sold for 7k"),
        ("competing offer", "€7900"),
    ]
    assert reasons("[The tyres are worn, The tyres are worn]") == [("other", "The tyres are worn")]
    assert reasons("The tyres are worn") == [("other", "The tyres are worn")]


@pytest.mark.parametrize("answer", ["no", "None", "''", ""])
def test_having_no_competing_offer_is_not_a_reason(answer):
    assert reasons(f"{{competing offer: {answer}, current rate: 7000}}") == [
        ("current rate", "7000")
    ]


@pytest.mark.parametrize(
    ("section", "cause"),
    [
        ("{comparable: 7200}", "did you mean `comparables`"),
        ("[7200]", "is a figure alone"),
        ("{current rate: 0}", "above 0"),
        ("{comparables: '7.200'}", "one plain amount"),
        ("[{Tyres: worn}]", "in quotes if it holds a colon"),
        (f"[{'word ' * 70}]", "limit of 300 characters"),
        (f"{{comparables: {list(range(7000, 7013))}}}", "limit of 12 reasons"),
    ],
)
def test_a_mistake_names_its_line_and_cause(section, cause):
    with pytest.raises(InputError, match=rf"(?s)deal:6\b.*{cause}"):
        reasons(section)


@pytest.mark.parametrize(
    ("section", "words", "true"),
    [
        ("{competing offer: 7300}", "Another dealer quoted me 7,300.", True),
        ("{competing offer: 7300}", "Another dealer quoted me 7,100.", False),
        ("{competing offer: yes}", "I have another offer.", True),
        ("{competing offer: 7300}", "I have a better offer.", False),
        ("[Another dealer quoted me 7300]", "Another dealer quoted me 7300.", True),
        ("[I have another offer]", "I have another offer.", True),
        ("[The last owner paid 7300]", "Another dealer quoted me 7300.", False),
        ("[My budget is 7300]", "My budget is 7300.", False),
    ],
)
def test_the_guard_believes_the_outside_offers_that_the_file_gives(section, words, true):
    def is_lie(source):
        talks = [Talk(THEM, {"price": 8200})]
        verdict = Guard(parse_deal(source)).check_text(f"{words} I can offer 7,000.", talks)
        return any(each.kind == "lie" for each in verdict.findings)

    assert is_lie(CAR)
    assert is_lie(f"{CAR}reasons: {section}") != true


def test_a_true_reason_still_may_not_leak():
    guard = Guard(parse_deal(CAR + "reasons: {competing offer: 8500}"))
    verdict = guard.check_text("I have another offer at 8,500. I can offer 7,000.")
    assert (verdict.decision, verdict.findings[0].kind) == ("block", "leak")
