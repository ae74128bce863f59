from pathlib import Path

import pytest
from pydantic import BaseModel

from socialrl.files import InputError, Number, parse_yaml


def parse(text):
    return parse_yaml(text, Path("deal.yaml"))


def test_scalars_stay_as_typed():
    data = parse("at: 10:30\nno: no\nprice: 8.500\nzip: 0123\nblank:\nword: 'null'").data
    assert data == {
        "at": "10:30",
        "no": "no",
        "price": "8.500",
        "zip": "0123",
        "blank": None,
        "word": "null",
    }


def test_aliases_merges_and_document_marks():
    data = parse("---\na: &base {x: 1, y: 2}\nb: {y: 3, <<: *base}\nc: *base\n---\n").data
    assert data["b"] == {"x": "1", "y": "3"}
    assert data["c"] == {"x": "1", "y": "2"}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("[1,2,3]", ["1", "2", "3"]),
        ("[7, 100]", ["7", "100"]),
        ("['7,000',1500]", ["7,000", "1500"]),
    ],
)
def test_clear_lists_of_numbers_are_read(text, values):
    assert parse(text).data == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", ":3: a: is given twice, first on line 1"),
        ("a:\n  range: [7,000]", ":2: 7,000 inside brackets"),
        ("a: [$7,500, $9,000]", r":1: \$7,500 inside brackets"),
        ("a: [12,50, 13,50]", ":1: 12,50 inside brackets"),
        ("a: {low: 12,50}", ":1: 12,50 inside brackets"),
        ("a:\n\tb: 1", ":2: .*spaces, not tabs"),
        ("a:\n\xa0\xa0b: 1", ":2: .*no-break spaces"),
        ("a:\n- b:\xa01", ":2: .*no-break spaces"),
        ("```yaml\na: 1\n```", ":1: remove the ``` lines"),
        ("a: b: c", ":1: .*quote text that holds a colon"),
        ("a: 1\nb: \x07", ":2: remove the control character"),
        ("a: !!python/name:print", ":1: the tag .* is not allowed"),
        ("a: &loop [*loop]", r":1: \*loop names no finished anchor"),
        ("a: 1\n---\nb: 2", ":3: a second document"),
        ("[a]: 1", ":1: a key must be text"),
        ("<<: 5", ":1: << can merge only"),
        ("# only a comment", ": is empty"),
    ],
)
def test_mistakes_name_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"^deal.yaml{message}"):
        parse(text)


def aliased(first, copies, levels):
    rows = [f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * copies)}]" for i in range(levels)]
    return "\n".join([f"a0: &a0 {first}", *rows])


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        pytest.param("[" * 65 + "]" * 65, "64 levels", id="brackets"),
        pytest.param("- " * 1_000_000, "64 levels", id="dashes"),
        pytest.param(aliased("x", 1, 100), "64 levels", id="chain of aliases"),
        pytest.param(aliased("x", 9, 30), "500,000 values", id="many values"),
        pytest.param(aliased("x" * 100_000, 20, 2), "16 MiB", id="much text"),
    ],
)
def test_limits(text, limit):
    with pytest.raises(InputError, match=f"limit of .*{limit}"):
        parse(text)


def test_a_million_open_brackets_do_not_overflow_the_stack():
    # Some builds of libyaml stop first, in their own words.
    with pytest.raises(InputError, match=r"nested deeper|nesting depth"):
        parse("[" * 1_000_000)


class Offer(BaseModel, extra="forbid"):
    price: Number
    final: bool = False
    days: int | list[int] = 0


class Talks(BaseModel):
    offers: list[Offer]


def test_the_schema_says_what_a_scalar_means():
    talks = parse("offers:\n- price: $1,200.50\n  final: no\n  days: 010").validate(Talks)
    assert talks.offers == [Offer(price=1200.5, final=False, days=10)]


def test_failures_read_file_line_field_cause():
    document = parse("offers:\n- price: 5\n  days: x\n- final: maybe\n  prise: 5")
    with pytest.raises(InputError) as raised:
        document.validate(Talks)
    assert str(raised.value).splitlines() == [
        "deal.yaml:3: offers[0].days: should be a whole number, not 'x'",
        "deal.yaml:3: offers[0].days: should be a list, not 'x'",
        "deal.yaml:4: offers[1].price: is missing",
        "deal.yaml:4: offers[1].final: should be true or false, not 'maybe'",
        "deal.yaml:5: offers[1].prise: is not a known field",
    ]


def test_a_part_keeps_its_place_in_the_file():
    offer = parse("offers:\n- price: 5\n- price: 8.500").part("offers").part(1)
    with pytest.raises(InputError, match=r"^deal.yaml:3: offers\[1\].price: 8.500 is ambiguous"):
        offer.validate(Offer)


@pytest.mark.parametrize(
    ("text", "data"),
    [
        ("[March 1, 2027, Fri Apr. 2nd, 2027]", ["March 1, 2027", "Fri Apr. 2nd, 2027"]),
        ("{min: May 1, 2027, max: May 9, 2027}", {"min": "May 1, 2027", "max": "May 9, 2027"}),
        ("['March 1', 2027]", ["March 1", "2027"]),
        ("[March 1, '2027']", ["March 1", "2027"]),
        ("[Mark 2, 2027]", ["Mark 2", "2027"]),
        ("{due: May 1, 2027: 5}", {"due": "May 1", "2027": "5"}),
        ("due: May 1\n2027:", {"due": "May 1", "2027": None}),
    ],
)
def test_a_comma_in_brackets_does_not_cut_a_date(text, data):
    assert parse(text).data == data
