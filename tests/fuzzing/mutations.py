"""Small changes to a valid input. Most keep its syntax, so that they reach the code behind it."""

import csv
import io
import json
import re

import yaml

NUMBERS = (
    *("0", "-0", "1", "-1", "2", "13", "24", "31", "60", "99", "0.5", "1.000", "1,5", "0001"),
    *("9999", "100000", "999999999", "2147483648", "1e12", "-1e15", "9" * 20, "9" * 400),
    *("1e-29", "1e-200", "5e-324", "1e100", "1e308", "-1e308", "1e999", "nan", "inf", "9" * 5000),
    *("²", "٣", "½", "0%", "100%", "5k", "$", "(3)", "1_0"),
)
TIMES = (
    *("0001-01-01", "9999-12-31", "2027-02-30", "Jan-25", "Q3 2025", "31/12/99", "29 Feb", "24:00"),
    *("2027-01-04T23:59+99:00", "00010101T000000Z", "99991231T235959", "Fri 31 Dec 9999 23:30"),
    *("Mon 1 Jan 0001 00:00", "0:00", "13pm", "the 31st", "next week", "tomorrow", "noon"),
)
TEXTS = (
    *("", " ", "-", "me", "them", "yes", "none", "same", "busy", "worth", "price", "Total", "x"),
    *("İ", "ß", "\u017f", "ﬁ", "\u0301", "\u200b", "\u2028", "\0", "😀", "\ud83d", "\\ud83d"),
    *("(", ")", "[", "{0}", "\\", '"', "'", "*", "&a", "#", "%", ",", ":", ";", "=", "|", "\n"),
    *("America", "../x", "Pacific/Apia", "a" * 300),
)
ODD = (*NUMBERS, *TIMES, *TEXTS)
AMOUNTS = (0, 1, -1, -7, 2, 0.5, 5e-324, 10**6, 10**18, 1e308, -1e308, 10**400)
SHAPES = (None, True, 0, [], {}, [[]], [None], [{}], {"": None})

_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|\s+|.", re.DOTALL)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def in_text(text, rng, words=()):
    """Replace a number, or replace, add, drop or repeat a few tokens."""
    if rng.random() < 0.3 and (numbers := list(_NUMBER.finditer(text))):
        number = rng.choice(numbers)
        return text[: number.start()] + rng.choice(NUMBERS) + text[number.end() :]
    tokens = _TOKEN.findall(text) or [""]
    start = rng.randrange(len(tokens))
    end = start + rng.choice((1, 1, 1, 2, 4))
    old, new = "".join(tokens[start:end]), rng.choice(rng.choice((ODD, tokens, words or ODD)))
    repeated = old * (rng.choice((30, 300, 3000)) // len(old or " "))
    tokens[start:end] = rng.choice((new, new, f"{old} {new} ", old + new, "", repeated))
    return "".join(tokens)


def in_lines(text, rng, words=()):
    lines = text.split("\n")
    [at] = rng.choices(range(len(lines)), [1 + 4 * bool(_NUMBER.search(each)) for each in lines])
    choice = rng.random()
    if choice < 0.5:
        lines[at] = in_text(lines[at], rng, words)
    else:
        new = rng.choice(words if words and choice < 0.8 else lines)
        lines[at : at + 1] = rng.choice(([], [new], [lines[at], new], [lines[at] + new]))
    return "\n".join(lines)


def in_json(text, rng, words=()):
    try:
        values = [json.loads(text)]
    except ValueError:
        values = [json.loads(line) for line in text.splitlines()]
    return "\n".join(json.dumps(value) for value in _in_tree(values, rng, words))


def in_yaml(text, rng, words=()):
    values = _in_tree([yaml.load(text, yaml.CBaseLoader)], rng, words)
    # JSON is YAML too, and far quicker to write. A comment keeps it from being taken for JSON.
    return "#\n" + json.dumps(values[0] if values else None, ensure_ascii=False)


def in_table(text, rng, words=()):
    rows = list(csv.reader(io.StringIO(text)))
    row, column = rng.randrange(len(rows)), rng.randrange(len(rows[0]))
    choice = rng.random()
    if choice < 0.1:
        rows[0][column] = rng.choice(words or ODD)
    elif choice < 0.2:
        rows = rows[: rng.choice((2, 3, 4, row + 1))]
    elif choice < 0.3:
        rows = [cells[:column] + cells[column + 1 :] for cells in rows]
    else:
        new, other = rng.choice(rng.choice((NUMBERS, ODD, rows[row]))), rng.randrange(len(rows[0]))
        power = rng.choice(("e-320", "e-28", "e-6", "e3", "e9", "e23", "e160"))
        change = rng.choice(
            (
                lambda cells: new,
                lambda cells: cells[other],
                lambda cells: cells[column] + power,
                lambda cells: in_text(cells[column], rng),
            )
        )
        for cells in rng.choice(([rows[row]], [rows[row]], rows[1:], rows[2:], rows[row:])):
            cells[column] = change(cells)
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerows(rows)
    return written.getvalue()


def _in_tree(values, rng, words):
    places = list(_places(values))
    numbers = [(each, key) for each, key in places if _NUMBER.fullmatch(str(each[key])[:20])]
    if numbers and rng.random() < 0.4:
        parent, key = rng.choice(numbers)
        parent[key] = rng.choice(NUMBERS if isinstance(parent[key], str) else AMOUNTS)
        return values
    (parent, key), (donor, donated) = rng.choice(places), rng.choice(places)
    old, copy = parent[key], json.loads(json.dumps(donor[donated]))
    choice = rng.random()
    if choice < 0.1:
        del parent[key]
    elif choice < 0.25:
        parent[key] = rng.choice((*SHAPES, [old], [old, old]))
    elif choice < 0.35:
        parent[key] = copy
    elif choice < 0.55 and isinstance(parent, dict):
        name = rng.choice((str(donated), rng.choice(ODD), rng.choice(words or ODD)))
        parent[name] = rng.choice((parent.pop, parent.get, lambda _: copy))(key)
    elif choice < 0.45:
        parent.append(rng.choice((old, copy)))
    else:
        parent[key] = in_text(old, rng, words) if isinstance(old, str) else rng.choice(ODD)
    return values


def _places(parent):
    for key in list(parent) if isinstance(parent, dict) else range(len(parent)):
        yield parent, key
        if isinstance(parent[key], dict | list):
            yield from _places(parent[key])
