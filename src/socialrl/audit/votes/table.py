"""Read votes from a table with a row per ballot, or a row per proposal and a column per voter."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from socialrl.audit.votes.ballots import Ballots
from socialrl.deal.voting import ABSTAIN, AGAINST, FOR, Electorate, carries
from socialrl.files import InputError, Sheet
from socialrl.files.columns import (
    Chosen,
    amounts,
    is_blank,
    labels,
    missing_column,
    plain_name,
    read_columns,
)
from socialrl.files.panel import Floats

ROLES = {
    "proposal": "proposal id, motion, bill, measure, resolution, roll call, issue, item, round, id",
    "voter": "voter id, member, delegate, holder, address, wallet, agent, seat, name, party",
    "vote": "choice, ballot, support, position, cast, voted",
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
        (FOR, "pass passed carried executed succeeded adopted support"),
        (AGAINST, "no n against nay false 0 -1 0.0 -1.0 reject rejected nein non ✗ veto oppose"),
        (AGAINST, "fail failed defeated lost"),
        (ABSTAIN, "abstain abstained abstention absent present excused"),
    )
    for spelling in spellings.split()
} | {"in favour": FOR, "in favor": FOR, "not voting": ABSTAIN}
_GAIN = re.compile(r"gain|payoff|benefit|utility", re.IGNORECASE)
_VOTE = re.compile(r"(?<![a-z])vote(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class _Layout:
    sheet: Sheet
    proposals: list[str]
    voters: list[str]
    rows: list[int]
    """Each row's proposal."""
    seats: list[int] | None
    """Each row's voter, in a long table."""

    def spread(self, columns: list[list[float]] | list[list[int]], blank: float) -> Floats:
        table = np.full((len(self.proposals), len(self.voters)), blank, dtype=np.float64)
        if self.seats is None:
            table[self.rows] = np.transpose(columns)
        else:
            table[self.rows, self.seats] = columns[0]
        return table

    def by_proposal(self, column: str) -> list[str]:
        given = {p: c for p, c in zip(self.rows, self.sheet.columns[column], strict=True) if c}
        return [plain_name(given.get(proposal, "")) for proposal in range(len(self.proposals))]


def read_ballots(path: Path, columns: Chosen | None = None) -> Ballots:
    sheet = read_columns(path, ROLES, columns)
    headings = ["vote"] if "vote" in sheet.columns else _vote_columns(sheet)
    layout = _layout(sheet, headings)
    votes = layout.spread([_ballots(sheet, name) for name in headings], ABSTAIN).astype(np.int64)
    gains, notes = _gains(layout)
    if "passed" in sheet.columns:
        _ballots(sheet, "passed")
        passed = np.array([_MEANINGS.get(cell) == FOR for cell in layout.by_proposal("passed")])
    else:
        passed = _majorities(layout, votes)
        notes.append("With no column of results, more weight for than against passes a proposal.")
    proposers = _seats(layout, "proposer") if "proposer" in sheet.columns else None
    return Ballots(
        "", layout.proposals, layout.voters, votes, passed, gains, proposers, None, (*notes,)
    )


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
    who = labels(sheet, "voter") if long else [_VOTE.sub("", n).strip(" _-:") for n in headings]
    proposals, voters = ({n: at for at, n in enumerate(dict.fromkeys(e))} for e in (names, who))
    if not 3 <= len(voters) <= MOST_VOTERS or len(voters) * len(proposals) > MOST_BALLOTS:
        raise InputError(
            f"{sheet.path}: has {len(voters):,} voters and {len(proposals):,} proposals; it needs "
            f"3 to {MOST_VOTERS} voters, and at most {MOST_BALLOTS:,} ballots"
        )
    seen: dict[object, int] = {}
    for row, key in enumerate(zip(names, who, strict=True) if long else names):
        if (first := seen.setdefault(key, row)) != row:
            raise sheet.error(row, "proposal", f"repeats line {sheet.lines[first]}; keep one")
    seats = [voters[name] for name in who] if long else None
    return _Layout(sheet, list(proposals), list(voters), [proposals[n] for n in names], seats)


def _ballots(sheet: Sheet, column: str) -> list[int]:
    cells = [plain_name(cell) for cell in sheet.columns[column]]
    # In a column that also has −1, a 0 is an abstention.
    meanings = _MEANINGS | dict.fromkeys(("0", "0.0") if {"-1", "-1.0"} & {*cells} else (), ABSTAIN)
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


def _majorities(layout: _Layout, votes: NDArray[np.int64]) -> NDArray[np.bool_]:
    weights = np.ones(votes.shape)
    if layout.seats is not None and "weight" in layout.sheet.columns:
        weights = np.nan_to_num(layout.spread([amounts(layout.sheet, "weight")], 0))
    weights *= votes != ABSTAIN
    rule = Electorate(weights, np.zeros(votes.shape[1], dtype=bool), 0.5, 0.0)
    return np.asarray(carries(rule, votes))
