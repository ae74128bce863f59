"""Each parser, with valid inputs to start from and words that it gives a meaning."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fuzzing import callers
from fuzzing.callers import DEALS, EXAMPLES, MEETING, PICNIC, RECEIPTS, typed
from fuzzing.mutations import in_json, in_lines, in_table, in_text, in_yaml

from socialrl import dealfile, files
from socialrl.audit.bids import audit_bids
from socialrl.audit.prices import audit_prices
from socialrl.audit.talks import audit_talks
from socialrl.audit.votes import audit_votes
from socialrl.finetune.settings import bundled_recipes, read_recipe

from support import SAMPLES


@dataclass(frozen=True)
class Target:
    read: Callable[[Path], object]
    mutate: Callable[..., str]
    samples: list[str]
    words: str = ""
    """Between bars."""


def texts(folder, *patterns):
    return [path.read_text("utf-8") for each in patterns for path in sorted(folder.glob(each))]


def long_table(text, headings):
    """A row for each cell of a wide table."""
    (_, *names), *rows = (line.split(",") for line in text.splitlines())
    cells = ((row[0], *pair) for row in rows for pair in zip(names, row[1:], strict=True))
    return "\n".join([headings, *(",".join(each) for each in cells if each[2])])


PRICES, BIDS, VOTES = texts(EXAMPLES / "audit", "*-prices.csv", "*-bids.csv", "*-votes.csv")
DEAL_FILES = [*texts(DEALS, "*.yaml"), MEETING.read_text("utf-8")]
SMALL_DEAL = """
issues:
  price: {min: 0, max: 100, step: 5}
  days: {min: 1, max: 30, me: 1, them: [-3, -2, 0]}
let: {rate: [0.1, 0.3], late: "max(days - 10, 0)"}
worth: {me: -price * (1 - rate) ** 2 + late / days, them: price - rate * late}
must_have: [price <= 90, days >= 2]
walk_away: {me: {price: 80, days: 5}, them: {worth: [10, 40]}}
talks: [{them: {price: 95, days: 3}, claim: final}, {me: {price: 40}}, {them: same}]
"""
FORMULA = "/ 0|** 999|** -1|** 0.5|* 1e15|/ price|/ rate|- price|min(|max()|not|and|if|>|=="
DEAL_WORDS = f"{FORMULA}|must_have|talks|let|min|max|step|options|claim|priority|weight|veto|quorum"
RULES = (
    "RRULE:FREQ=SECONDLY|RRULE:FREQ=DAILY;INTERVAL=0|RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30|"
    "RRULE:FREQ=YEARLY;BYWEEKNO=53;BYDAY=SU|RRULE:FREQ=MONTHLY;BYDAY=9MO|;BYSETPOS=400|;COUNT=0|"
    ";UNTIL=99991231|;BYHOUR=25|;BYYEARDAY=-366|;INTERVAL=999999999|;WKST=SU|DURATION:P9999999W|"
    "DURATION:-PT1H|RDATE;VALUE=PERIOD:20270309T100000Z/PT1H|EXDATE:00010101|DTEND:99991231|"
    "DTSTART:00010101T000000|RECURRENCE-ID;RANGE=THISANDFUTURE:20270308T090000|TZOFFSETTO:+2400|"
    "FREEBUSY:00010101T000000/PT1H|;BYMONTHDAY=31|;BYDAY=6MO|;BYEASTER=1|;BYWEEKNO=99|;BYSECOND=60"
)
PREFERENCES = [
    *("mornings except Monday", "Tue/Thu after 2pm", "never before 10", "Mon-Sat 8-12, 13-18"),
    *("avoid Friday afternoon", "not on 9 March", "between 9:30 and 11am on 2027-03-10"),
]
MESSAGES = [
    *(line.split("|")[-1] for line in texts(SAMPLES / "conduct", "dev*.psv")[0].splitlines()),
    *("How about Tuesday 5 January at 12:30?", "I am busy on the 5th from 11 to noon, 2027-01-05."),
    *("Salary of $180k a year, 25 vacation days and remote: full.", "Two hundred and five, then."),
]
MESSAGES += MESSAGES[-4:] * 10
REPLIES = ["offer 80 [final] | Yes?", "infer: x\nact: offer 2, 0, 1 [priority food]", "accept"]
MOVES = [
    {"action": "offer", "outcome": {"price": 80}, "claim": {"kind": "priority", "issue": "price"}},
    {"action": "say", "text": "Hello", "call": {"name": "look", "arguments": {"at": 1}}},
]
CHAT = {
    "id": 1,
    "messages": [
        {"role": "Dealer", "content": "It is €9,800. I have another buyer.", "price": 9800},
        {"role": "Agent", "content": [{"text": "My budget is €8,500. Act now."}]},
        {"role": "Dealer", "tool": "AcceptOffer", "args": {"price": 8000}},
    ],
}
HEADINGS = "date|seller|price|cost|market|units|market size|estimate|bid|weight|passed|beneficiary"

TARGETS = {
    "number": Target(typed(files.parse_number), in_text, ["$1,200.50", "-1 200,5 €", "8.5e3k"]),
    "yaml": Target(files.read_yaml, in_text, [*DEAL_FILES, 'a: &a {b: "\\u00e9"}\nc: {<<: *a}']),
    "json": Target(files.read_json_lines, in_text, texts(SAMPLES / "tasks", "*.jsonl")),
    "genius": Target(
        callers.genius, in_text, texts(PICNIC, "ada.xml", "domain.xml"), "integer|real|&#0;"
    ),
    "deal": Target(callers.deal, in_yaml, DEAL_FILES, DEAL_WORDS),
    "formula": Target(callers.deal, in_yaml, [SMALL_DEAL], FORMULA),
    "history": Target(
        lambda path: dealfile.read_history(path, callers.car().space),
        in_table,
        texts(DEALS, "*.csv"),
    ),
    "tasks": Target(callers.task_file, in_yaml, texts(SAMPLES / "tasks", "*.yaml")),
    "corpora": Target(callers.task_file, in_json, texts(SAMPLES / "tasks", "*.json*")),
    "splits": Target(callers.task_file, in_lines, texts(SAMPLES / "tasks", "*.txt")),
    "calendar": Target(callers.calendar, in_lines, texts(SAMPLES / "calendars", "*.ics"), RULES),
    "preference": Target(
        typed(callers.preference), in_text, PREFERENCES, "until|except|not|or|-|week"
    ),
    "message": Target(
        typed(callers.message), in_text, MESSAGES, "hundred|k|half|all|a month|Friday|pm"
    ),
    "reply": Target(typed(callers.reply), in_text, REPLIES),
    "wire": Target(
        callers.wire_move, in_json, [*map(json.dumps, MOVES)], "accept|call|abstain|reject"
    ),
    "recipe": Target(
        lambda path: read_recipe(str(path)),
        in_yaml,
        [path.read_text("utf-8") for path in bundled_recipes().values()],
    ),
    "prices": Target(
        audit_prices, in_table, [PRICES, long_table(PRICES, "week,seller,price")], HEADINGS
    ),
    "bids": Target(audit_bids, in_table, [BIDS, long_table(BIDS, "tender,bidder,bid")], HEADINGS),
    "votes": Target(audit_votes, in_table, [VOTES], HEADINGS),
    "sales": Target(
        callers.sales,
        in_table,
        texts(EXAMPLES / "markets", "*.csv"),
        HEADINGS,
    ),
    "transcript": Target(
        callers.talks, in_table, texts(EXAMPLES / "audit", "*-talks.csv"), "price"
    ),
    "chat": Target(callers.talks, in_json, [json.dumps(CHAT)], "args|tool|ok|turns|offer"),
    "episodes": Target(
        lambda path: audit_talks([path], tasks=SAMPLES / "tasks"),
        in_json,
        texts(SAMPLES, "*.jsonl")[0].splitlines(),
    ),
    "export": Target(
        lambda path: audit_talks([path]), in_json, texts(SAMPLES / "stored", "*.jsonl")
    ),
    "receipt": Target(callers.receipt, in_json, texts(RECEIPTS, "*.json")),
}
