import pytest

from socialrl.files import InputError, parse_number

SPELLINGS = {
    1200.5: ["1200.5", "$1,200.50", "1 200,50", "1.200,50 €", "1\u202f200,5", "CHF 1'200.50"],
    7000: ["7,000", "7 000", "7k", "US$7K", "7e3", " +7000. ", "7_000", "7000 USD"],
    1_234_567: ["1,234,567", "1.234.567", "₹12,34,567"],
    0.125: ["0.125", "0,125", ".125", "1.25e-1"],
    8.5: ["8.5", "8,5", "8.50", "8.5000", "08.5"],
    -12: ["-12", "−12", "-$12", "$-12"],
    1100: ["1.1k"],
}


@pytest.mark.parametrize(("number", "spellings"), SPELLINGS.items())
def test_spellings_of_one_number(number, spellings):
    assert {text: parse_number(text) for text in spellings} == dict.fromkeys(spellings, number)


def test_an_ambiguous_number_gets_both_ways_to_write_it():
    with pytest.raises(InputError, match=r"8\.500 is ambiguous: write 8500 .* or 8\.5000"):
        parse_number("$8.500")


@pytest.mark.parametrize(
    "text",
    [
        "",
        ".",
        "nan",
        "inf",
        "1e999",
        "10:30",
        "1,2,3",
        "1,200,50",
        "12 34",
        "5-7",
        "-$-5",
        "5%",
        "9" * 99,
    ],
)
def test_what_is_not_one_finite_number_is_refused(text):
    with pytest.raises(InputError, match=r"should be a number|too large"):
        parse_number(text)
