"""Read votes from a table with a row per ballot, or a row per proposal and a column per voter."""

import re
from dataclasses import dataclass
from heapq import nlargest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from socialrl.audit.votes.ballots import Ballots
from socialrl.deal.voting import ABSTAIN, AGAINST, FOR
from socialrl.files import InputError, Sheet
from socialrl.files.columns import (
    Chosen,
    amounts,
    labels,
    missing_column,
    plain_name,
    read_columns,
)
from socialrl.files.panel import Floats
from socialrl.files.reading import listed
from socialrl.files.table_reader import is_headed
from socialrl.files.values import is_blank

ROLES = {
    "proposal": (
        "proposal id, motion, bill, measure, resolution, roll call, roll number, issue, item, "
        "round, id"
    ),
    "voter": "voter id, icpsr, member, delegate, holder, address, wallet, agent, seat, name, party",
    "vote": "choice, cast code, ballot, support, position, cast, voted",
    "session": "congress, parliament, legislature",
    "chamber": "house",
    "gain": "payoff, benefit, net gain, utility, net benefit, worth, value",
    "beneficiary": "recipient, grantee, payee, beneficiaries",
    "proposer": "sponsor, author, proposed by",
    "weight": "voting power, power, tokens, stake, shares",
    "passed": "result, outcome, status, carried, approved",
}
MOST_VOTERS, MOST_BALLOTS = 200, 1_000_000
_MEANINGS = {
    spelling: ballot
    for ballot, spellings in (
        (FOR, "yes y for aye yea true 1 +1 1.0 accept accepted approve approved ja oui sí si ✓"),
        (FOR, "pass passed carried executed succeeded adopted enacted agreed support"),
        (AGAINST, "no n against nay false 0 -1 0.0 -1.0 reject rejected nein non ✗ veto oppose"),
        (AGAINST, "fail failed defeated lost"),
        (ABSTAIN, "abstain abstained abstention absent present excused"),
    )
    for spelling in spellings.split()
} | {"in favour": FOR, "in favor": FOR, "not voting": ABSTAIN}
_VOTEVIEW = (
    dict.fromkeys("123", FOR) | dict.fromkeys("456", AGAINST) | dict.fromkeys("7890", ABSTAIN)
)
_GAIN = re.compile(r"gain|payoff|benefit|utility", re.IGNORECASE)
_VOTE = re.compile(r"(?<![a-z])vote(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class _Layout:
    sheet: Sheet
    proposals: list[str]
    voters: list[str]
    rows: NDArray[np.int64]
    """Each row's proposal."""
    seats: NDArray[np.int64] | None
    """Each row's voter in a long table, or −1 for one who is not compared."""
    counted: NDArray[np.int64]
    """The rows that no later one replaces."""

    def spread(self, columns: list[list[float]] | list[list[int]], blank: float) -> Floats:
        table = np.full((len(self.proposals), len(self.voters)), blank, dtype=np.float64)
        if self.seats is None:
            table[self.rows] = np.transpose(columns)
        else:
            rows = self.counted[self.seats[self.counted] >= 0]
            table[self.rows[rows], self.seats[rows]] = np.array(columns[0])[rows]
        return table

    def by_proposal(self, column: str) -> list[str]:
        given = {p: c for p, c in zip(self.rows, self.sheet.columns[column], strict=True) if c}
        return [plain_name(given.get(proposal, "")) for proposal in range(len(self.proposals))]


def read_ballots(path: Path, columns: Chosen | None = None) -> Ballots:
    sheet = read_columns(path, ROLES, columns)
    headings = ["vote"] if "vote" in sheet.columns else _vote_columns(sheet)
    sheet.use("vote", *headings)
    layout = _layout(sheet, headings)
    cast = [_ballots(sheet, name) for name in headings]
    votes = layout.spread(cast, ABSTAIN).astype(np.int64)
    gains, notes = _gains(layout)
    passed = _majorities(layout, cast)
    if "passed" in sheet.columns:
        results = layout.by_proposal("passed")
        known = np.array([cell in _MEANINGS for cell in results])
        passed = np.where(known, [_MEANINGS.get(cell) == FOR for cell in results], passed)
        if unknown := {cell or "empty": None for cell in results if cell not in _MEANINGS}:
            sheet.reading.note(f"The majority decides where the result is: {listed(unknown)}.")
    else:
        notes.append("With no column of results, more weight for than against passes a proposal.")
    proposers = _seats(layout, "proposer") if "proposer" in sheet.columns else None
    found = layout.proposals, layout.voters, votes, passed, gains, proposers
    return Ballots("", *found, None, (*notes,), sheet.reading)


def _vote_columns(sheet: Sheet) -> list[str]:
    def holds_votes(cells: list[str]) -> bool:
        given = [plain_name(cell) for cell in cells if not is_blank(cell)]
        return 2 * sum(cell in _MEANINGS for cell in given) > len(given)

    free = (name for name in sheet.columns if name not in ROLES and not _GAIN.search(name))
    if "voter" in sheet.columns or not (
        found := [n for n in free if holds_votes(sheet.columns[n])]
    ):
        raise missing_column(sheet, "vote")
    return found


def _layout(sheet: Sheet, headings: list[str]) -> _Layout:
    long = headings == ["vote"]
    if long and (absent := [role for role in ("proposal", "voter") if role not in sheet.columns]):
        raise missing_column(sheet, absent[0])
    names = labels(sheet, "proposal") if "proposal" in sheet.columns else [*map(str, sheet.lines)]
    for column in ("chamber", "session"):  # each numbers its own roll calls
        if column in sheet.columns and len(set(parts := labels(sheet, column))) > 1:
            names = [f"{part} {name}" for part, name in zip(parts, names, strict=True)]
    who = labels(sheet, "voter") if long else [_VOTE.sub("", n).strip(" _-:") for n in headings]
    proposals = {name: at for at, name in enumerate(dict.fromkeys(names))}
    voters = {name: at for at, name in enumerate(_largest(sheet, who) if long else who)}
    if not 3 <= len(voters) <= MOST_VOTERS or len(voters) * len(proposals) > MOST_BALLOTS:
        raise InputError(
            f"{sheet.path}: has {len(voters):,} voters and {len(proposals):,} proposals; it needs "
            f"3 to {MOST_VOTERS} voters, and at most {MOST_BALLOTS:,} ballots"
        )
    keys = list(zip(names, who, strict=True) if long else names)
    last = {key: row for row, key in enumerate(keys)}
    replaced = [row for row, key in enumerate(keys) if last[key] != row]
    if replaced and (not long or len(replaced) > max(1, len(keys) / 10)):
        later = last[keys[replaced[0]]]
        raise sheet.error(later, "proposal", f"repeats line {sheet.lines[replaced[0]]}; keep one")
    lines = (sheet.lines[row] for row in replaced)
    sheet.reading.note_lines("Left out, as a later ballot replaces it", lines)
    rows = np.array([proposals[name] for name in names])
    seats = np.array([voters.get(name, -1) for name in who]) if long else None
    return _Layout(
        sheet, list(proposals), list(voters), rows, seats, np.array(sorted(last.values()))
    )


def _largest(sheet: Sheet, who: list[str]) -> list[str]:
    """Return the voters to compare: all, or else those who cast the most weight."""
    cast: dict[str, float] = dict.fromkeys(who, 0.0)
    if len(cast) <= MOST_VOTERS:
        return list(cast)
    for name, weight in zip(who, _weights(sheet).tolist(), strict=True):
        cast[name] += weight
    sheet.reading.note(
        f"Of {len(cast):,} voters, the {MOST_VOTERS} who cast the most votes are compared. "
        "All count towards a majority."
    )
    largest = set(nlargest(MOST_VOTERS, cast, key=cast.__getitem__))
    return [name for name in cast if name in largest]


def _weights(sheet: Sheet) -> Floats:
    if "weight" not in sheet.columns or "vote" not in sheet.columns:
        return np.ones(len(sheet.lines))
    return np.nan_to_num(amounts(sheet, "weight"))


def _ballots(sheet: Sheet, column: str) -> list[int]:
    cells = [plain_name(cell) for cell in sheet.columns[column]]
    given = {cell.removesuffix(".0") for cell in cells if not is_blank(cell)}
    if given <= set(_VOTEVIEW) and (
        {"1", "6"} <= given or is_headed(sheet.heading_of[column], ["cast code"])
    ):
        sheet.reading.note("Votes are read as Voteview's codes: 1 to 3 for, and 4 to 6 against.")
        return [_VOTEVIEW.get(cell[:1], ABSTAIN) for cell in cells]
    # In a column that also has −1, a 0 is an abstention.
    meanings = _MEANINGS | dict.fromkeys(("0", "0.0") if "-1" in given else (), ABSTAIN)
    for row, cell in enumerate(cells):
        if cell not in meanings and not is_blank(cell):
            raise sheet.error(row, column, f"should be yes, no or abstain, not {cell[:40]!r}")
    return [meanings.get(cell, ABSTAIN) for cell in cells]


def _gains(layout: _Layout) -> tuple[Floats | None, list[str]]:
    sheet = layout.sheet
    headed = {
        plain_name(_GAIN.sub("", n).strip(" _-:")): n for n in sheet.columns if _GAIN.search(n)
    }
    columns = [headed.get(plain_name(v), "") for v in layout.voters]
    columns = ["gain"] if layout.seats is not None else columns
    if all(name in sheet.columns for name in columns):
        sheet.use("gain", *columns)
        gains = layout.spread([amounts(sheet, name) for name in columns], np.nan)
        blanks = int(np.isnan(gains).sum())
        return np.nan_to_num(gains), [f"Missing gains, taken to be 0: {blanks:,}."] * bool(blanks)
    if "beneficiary" not in sheet.columns:
        return None, []
    named = ({*re.split(r" ?[,;&+] ?", cell), cell} for cell in layout.by_proposal("beneficiary"))
    paid = np.array([[plain_name(voter) in each for voter in layout.voters] for each in named])
    note = "Each proposal is taken to pay its beneficiaries alike, out of a fund that all share."
    return paid - paid.mean(axis=1, keepdims=True), [note]


def _seats(layout: _Layout, column: str) -> NDArray[np.int64]:
    seats = {plain_name(voter): seat for seat, voter in enumerate(layout.voters)}
    return np.array([seats.get(name, -1) for name in layout.by_proposal(column)])


def _majorities(layout: _Layout, cast: list[list[int]]) -> NDArray[np.bool_]:
    signs = (np.array(cast) == FOR).sum(axis=0) - (np.array(cast) == AGAINST).sum(axis=0)
    margins = (signs * _weights(layout.sheet))[layout.counted]
    net, cast_in_all = (
        np.bincount(layout.rows[layout.counted], m) for m in (margins, abs(margins))
    )
    return net > 1e-12 * cast_in_all  # 0.1 + 0.2 must tie with 0.3
