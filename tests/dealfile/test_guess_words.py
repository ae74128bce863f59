import pytest

from socialrl.dealfile import parse_deal
from socialrl.dealfile.guess_words import guess_words

DEAL = parse_deal("""
unit: USD
let: {the share of equity that they count: [40%, 100%], seats: [400, 480]}
issues:
  salary: {min: 100000, max: 150000, me: 1, them: -1}
  vacation days: {min: 15, max: 30, me: 700, them: [-900, -300]}
  notice: {min: 1, max: 6, unit: months, them: [-50, 200]}
  start: {min: 2027-03-01, max: 2027-04-01, them: [-80, 0]}
  car: {options: {none: {}, included: {them: [-4000, -2000]}}}
  remote: {options: {none: {}, full: {them: [100, 500]}}}
worth: {them: salary * the share of equity that they count / seats}
walk_away:
  me: {worth: 0}
  them: {salary: [120000, 140000], vacation days: 20, notice: 1, start: [2027-03-05, 2027-03-18],
    car: none, remote: none}
""")
WORDS = {words.subject: words for words in (guess_words(DEAL, each) for each in DEAL.guesses)}


def test_each_guess_is_named_plainly_with_its_unit():
    assert {subject: words.span for subject, words in WORDS.items()} == {
        "what one more vacation day costs them": "300 to 900 USD",
        "what one more month of notice is worth to them": "−50 to 200 USD",
        "what start a day later costs them": "0 to 80 USD",
        "what including car costs them": "2,000 to 4,000 USD",
        "what “full” for remote is worth to them": "100 to 500 USD",
        "the share of equity that they count": "40% to 100%",
        "seats": "400 to 480",
        "their walk-away salary": "120,000 to 140,000 USD",
        "their walk-away start": "5 March 2027 to 18 March 2027",
    }


@pytest.mark.parametrize(
    ("subject", "value", "said"),
    [
        ("what one more vacation day costs them", -362, "362 USD"),
        ("the share of equity that they count", 0.523, "52.3%"),
    ],
)
def test_a_value_suits_its_subject(subject, value, said):
    assert WORDS[subject].value(value) == said
