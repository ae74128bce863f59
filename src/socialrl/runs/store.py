"""A run is stored as one SQLite file with its settings, its cost and a row for each episode.

Each episode is one transaction, so a run that is killed holds whole episodes only.
docs/agents/bench.md describes the format.
"""

import json
import sqlite3
import sys
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import TypeAdapter

from socialrl.files import InputError
from socialrl.games import Episode
from socialrl.runs.cost import Cost, Meter
from socialrl.runs.folder import check_settings, exclusive_lock
from socialrl.scoring import Score, Scored

FILE_NAME = "run.sqlite"
FORMAT_VERSION = 1
_APPLICATION_ID = 0x73524C21
_SCHEMA = (
    "CREATE TABLE run (settings TEXT NOT NULL, cost TEXT NOT NULL)",
    """CREATE TABLE episodes (
        number INTEGER PRIMARY KEY, scenario TEXT NOT NULL, domain TEXT NOT NULL,
        seat INTEGER NOT NULL, seed INTEGER NOT NULL, score TEXT, episode TEXT, error TEXT)""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)
_COST, _SCORE, _EPISODE = TypeAdapter(Cost), TypeAdapter(Score), TypeAdapter(Episode)


@dataclass(frozen=True)
class Record:
    """One episode: played and scored, or ended by an error."""

    number: int
    scenario: str
    domain: str
    seat: int
    seed: int
    score: Score | None = None
    episode: Episode | None = None
    error: str | None = None


class Run:
    def __init__(self, database: sqlite3.Connection, meter: Meter | None) -> None:
        self._database, self.meter = database, meter
        settings, cost = database.execute("SELECT settings, cost FROM run").fetchone()
        self.settings: dict[str, Any] = json.loads(settings)
        self._earlier_cost = _COST.validate_json(cost)

    @classmethod
    @contextmanager
    def resume(cls, folder: Path, settings: Mapping[str, Any], meter: Meter) -> Iterator[Self]:
        """Start a run in `folder`, or go on with the one there if its settings are the same."""
        path, wanted = folder / FILE_NAME, json.dumps(settings)
        with _explain_failures(path):
            folder.mkdir(parents=True, exist_ok=True)
            with (
                exclusive_lock(folder),
                closing(sqlite3.connect(path, isolation_level=None)) as database,
            ):
                _create_if_empty(database, wanted)
                _check_format(database, path)
                database.execute("PRAGMA journal_mode = WAL")
                database.execute("PRAGMA synchronous = NORMAL")
                run = cls(database, meter)
                check_settings(folder, run.settings, json.loads(wanted))
                try:
                    yield run
                finally:
                    database.rollback()
                    run.save_cost()

    @classmethod
    @contextmanager
    def read(cls, folder: Path) -> Iterator[Self]:
        """Open a stored run, given its folder or its file."""
        path = folder / FILE_NAME if folder.is_dir() else folder
        if not path.is_file():
            raise InputError(f"{folder}: holds no run")
        with _explain_failures(path), closing(sqlite3.connect(path)) as database:
            _check_format(database, path)
            yield cls(database, None)

    @property
    def cost(self) -> Cost:
        """The cost of the whole run, including what it spent before it was resumed."""
        return self._earlier_cost + self.meter.read() if self.meter else self._earlier_cost

    def save_cost(self) -> None:
        self._database.execute("UPDATE run SET cost = ?", [_COST.dump_json(self.cost).decode()])

    def add(self, record: Record) -> None:
        """Store an episode, in place of any earlier try that ended in an error."""
        row = (record.number, record.scenario, record.domain, record.seat, record.seed)
        documents = _dump(_SCORE, record.score), _dump(_EPISODE, record.episode), record.error
        self._database.execute("BEGIN IMMEDIATE")
        self._database.execute("REPLACE INTO episodes VALUES (?,?,?,?,?,?,?,?)", row + documents)
        self.save_cost()
        self._database.execute("COMMIT")

    def finished(self) -> set[int]:
        rows = self._database.execute("SELECT number FROM episodes WHERE error IS NULL")
        return {number for (number,) in rows}

    def errors(self) -> dict[str, int]:
        """Count the episodes that each error message ended, commonest first."""
        query = (
            "SELECT error, count(*) FROM episodes WHERE error NOTNULL GROUP BY 1 ORDER BY 2 DESC"
        )
        return dict(self._database.execute(query))

    def scores(self) -> list[Scored]:
        rows = self._database.execute(
            "SELECT scenario, domain, score FROM episodes ORDER BY number"
        )
        return [Scored(scenario, domain, _load(_SCORE, score)) for scenario, domain, score in rows]

    def records(self, first: int = 0, last: int = sys.maxsize) -> Iterator[Record]:
        query = "SELECT * FROM episodes WHERE number BETWEEN ? AND ? ORDER BY number"
        rows = self._database.execute(query, [first, last])
        for number, scenario, domain, seat, seed, score, episode, error in rows:
            documents = _load(_SCORE, score), _load(_EPISODE, episode)
            yield Record(number, scenario, domain, seat, seed, *documents, error)


def _dump(adapter: TypeAdapter[Any], value: object) -> str | None:
    return None if value is None else adapter.dump_json(value, exclude_defaults=True).decode()


def _load(adapter: TypeAdapter[Any], text: str | None) -> Any:
    return None if text is None else adapter.validate_json(text)


@contextmanager
def _explain_failures(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, FileExistsError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: cannot be used as a run: {error}") from error


def _create_if_empty(database: sqlite3.Connection, settings: str) -> None:
    database.execute("BEGIN IMMEDIATE")
    if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
        for statement in _SCHEMA:
            database.execute(statement)
        database.execute("INSERT INTO run VALUES (?, '{}')", [settings])
    database.execute("COMMIT")


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise InputError(f"{path}: is not a socialrl run")
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version != FORMAT_VERSION:
        raise InputError(f"{path}: has run format {version}, which needs a newer socialrl")
