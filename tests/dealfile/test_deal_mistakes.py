from pathlib import Path

import pytest

from socialrl.dealfile import parse_deal
from socialrl.files import InputError

DEAL = """\
version: 1
rounds: 6
issues:
  price: {min: 6000, max: 10000, step: 50, me: -1, them: 1}
  days: {min: 0, max: 90, step: 30}
  color: {options: {red: {me: 100}, blue: {them: 50}}}
let:
  rate: [0.08, 0.16]
  cost: rate * days
worth:
  them: -cost
walk_away:
  me: {price: 8500, days: 0, color: red}
  them: {price: [7000, 9000], days: 0, color: red}
must_have:
  - days <= 60
talks:
  - them: {price: 9200, days: 0, color: blue}
"""


def refusal(text):
    with pytest.raises(InputError) as caught:
        parse_deal(text, Path("deal.yaml"))
    return str(caught.value)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "mend"),
    [
        ("version: 1", "version: 2\nnovelty: 1", 1, "upgrade socialrl"),
        ("rounds: 6", "ronds: 6", 2, "did you mean `rounds`?"),
        ("rounds: 6", "rounds: [8, 4]", 2, "the fewest and the most"),
        ("rounds: 6", "rounds: 10:30", 2, "should be a number"),
        ("rounds: 6", "breakdown: 5", 2, "5% or 0.05"),
        ("rounds: 6", "style: toug", 2, "did you mean `tough`?"),
        ("step: 50", "step: 0", 4, "must be above 0"),
        ("step: 50", "step: 5000", 4, "try 100"),
        ("step: 50", "step:50", 4, "space after the colon"),
        ("min: 6000", "min: 60000", 4, "swap them"),
        ("min: 6000, ", "", 4, "needs `min`"),
        ("max: 90", "max: 9%", 5, "percentage points"),
        ("[0.08, 0.16]", "[0.16, 0.08]", 8, "write [0.08, 0.16]"),
        ("[0.08, 0.16]", "[1, 2, 3, 4]", 8, "has 4 numbers"),
        ("[0.08, 0.16]", "cost + 1", 8, "rate uses cost uses rate"),
        ("rate * days", "rate * dais", 9, "did you mean `days`?"),
        ("rate * days", "rate / days", 9, "divides by zero when days is 0"),
        ("rate * days", "days / (rate - 0.1)", 9, "divides by zero when rate"),
        ("rate * days", "9 ** 9 ** 9", 9, "power above the limit"),
        ("rate * days", "sqrt(days - 30)", 9, "has no value when days is 0"),
        ("rate * days", "(rate * days", 9, "`)`"),
        ("rate * days", "rate *", 9, "ends too soon"),
        ("rate * days", "2 days + 1", 9, "put + - * or / before it"),
        ("rate * days", "max(1,000, days)", 9, "write 1000 for one"),
        ("rate * days", "days * 8.500", 9, "is ambiguous"),
        ("rate * days", "color * 2", 9, 'write (color == "red")'),
        ("rate * days", "0 < days < 60", 9, "a < b and b < c"),
        ("rate * days", "__import__('os')", 9, "is not a function"),
        ("rate * days", "days.real", 9, "`.` cannot be used"),
        pytest.param("rate * days", "(" * 99 + "1" + ")" * 99, 9, "nested deeper", id="deep"),
        pytest.param("rate * days", "days + " * 500 + "1", 9, "is longer than", id="long"),
        ("price: 8500", "price: 8.500", 13, "write 8500 if"),
        ("price: 8500", "price: 8.5", 13, "far outside 6,000 to 10,000"),
        ("{price: 8500, days: 0, color: red}", "0", 13, "`{worth: 0}`"),
        ("8500, days: 0", "8500", 13, "leaves out days"),
        ("price: 8500", "price: 8500, chance: 70%", 13, "`otherwise`"),
        ("price: 8500", "price: 8500, chance: 70, otherwise: {worth: 0}", 13, "70% or 0.7"),
        ("price: 8500", "worth: 0, price: 8500", 13, "keep one"),
        ("price: 8500", "price: days * 100", 13, "cannot depend on an issue"),
        ("[7000, 9000]", "[7,000, 9,000]", 14, "one number or two"),
        ("[7000, 9000]", "7000-9000", 14, "write a range as [7000, 9000]"),
        ("days <= 60", "days > 90", 15, "no package has them all"),
        ("days <= 60", "days", 16, "should compare"),
        ("days <= 60", "cost < 5", 16, "cannot rest on the guess `rate`"),
        ("9200, days: 0", "9200", 18, "the first offer must give every issue"),
        ("color: blue", "color: bleu", 18, "did you mean `blue`?"),
    ],
)
def test_a_mistake_names_its_line_and_its_mend(right, wrong, line, mend):
    message = refusal(DEAL.replace(right, wrong))
    assert message.startswith(f"deal.yaml:{line}: ")
    assert mend in message


def test_names_cannot_multiply_a_formula_without_end():
    doubling = "".join(f"  a{n + 1}: a{n} + a{n}\n" for n in range(60))
    assert "2,000 steps" in refusal(DEAL.replace("let:\n", f"let:\n  a0: days\n{doubling}"))


def test_a_side_must_care_about_something():
    careless = DEAL.replace("me: -1, ", "").replace("me: 100", "")
    assert "no issue is worth anything to `me`" in refusal(careless)


def test_a_bound_too_small_to_step_from_is_refused():
    with pytest.raises(InputError, match=r"issues.days.min: .* is under the limit"):
        parse_deal("issues: {days: {min: 5e-324, max: 30}}\nwalk_away: {me: {days: 1}}")
