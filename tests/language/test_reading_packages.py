import pytest

from socialrl.deal import NamedIssue, NumericIssue, Space
from socialrl.language.reading import read_move

JOB = Space(
    (
        NumericIssue("salary", 150_000, 210_000, 1000),
        NumericIssue("vacation days", 15, 30, 5),
        NamedIssue("remote", ("none", "two days", "full")),
    )
)
CONTRACT = Space(
    (
        NumericIssue("price", 40, 60, 0.5),
        NumericIssue("seats", 400, 500, 50),
        NumericIssue("years", 1, 3),
        NumericIssue("days", 0, 90, 30),
        NamedIssue("uptime", ("99.9%", "99.99%")),
    )
)


@pytest.mark.parametrize(
    ("text", "space", "values"),
    [
        ("185k and 25 days vacation, fully remote", JOB, (185_000, 25, "full")),
        ("25 days vacation 185k no remote", JOB, (185_000, 25, "none")),
        ("180k with two days remote, vacation 20", JOB, (180_000, 20, "two days")),
        ("I was hoping for 190k, 2 days remote, 30 days", JOB, (190_000, 30, "two days")),
        ("I have another offer at 180k, so 190k, 30 days, remote full", JOB, (190_000, 30, "full")),
        ("46 a seat, 450 seats 3 years, net 60, 99.9 uptime", CONTRACT, (46, 450, 3, 60, "99.9%")),
        ("price 48 seats 450 years 3 days 30 uptime 99.99%", CONTRACT, (48, 450, 3, 30, "99.99%")),
    ],
)
def test_reads_a_hasty_list_of_terms(text, space, values):
    assert tuple(read_move(text, space, speaker=0).move.outcome.values()) == values


def test_an_unknown_option_is_not_given_to_another_issue():
    assert "no likely value for remote" in read_move("180k, 3 days remote", JOB, speaker=0).doubt


def test_too_few_terms_make_no_move_but_are_named():
    reading = read_move("190k", JOB, speaker=0)
    assert (reading.move, reading.named) == (None, {"salary": 190_000})
