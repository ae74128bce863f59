"""Saved practices. Each is one JSON file that holds all that is needed to resume it."""

import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from socialrl.dealfile import ME, parse_deal
from socialrl.files import InputError, read_json
from socialrl.games import Talk
from socialrl.planner.sparring import Reply, Section
from socialrl.planner.sparring.debrief import Result
from socialrl.planner.sparring.questions import Question
from socialrl.web.disk import lock, make_private, read_versioned, save
from socialrl.web.errors import ConflictError, NotFoundError
from socialrl.web.sparring.migration import understood

FORMAT_VERSION = 2


class RecordedReply(BaseModel):
    """The text or the failure of one call to the model."""

    text: str = ""
    failure: str | None = None


class Practice(BaseModel):
    model_config = ConfigDict(frozen=True)

    deal: str
    """The deal's text when the practice began, so that later edits do not affect it."""
    persona: str
    seed: int
    started: datetime
    voiced: tuple[RecordedReply, ...] | None = None
    """The model's replies so far, or None if templates word the counterpart's moves."""
    transcript: tuple[Reply, ...] = ()
    moves: tuple[Talk, ...] = ()
    """What each side did, as it was understood then. Undone turns are left out."""
    question: Question | None = None
    result: Result | None = None
    debrief: tuple[Section, ...] | None = None

    @property
    def lines(self) -> list[str]:
        return [reply.text for reply in self.transcript if reply.speaker == "you"]

    @property
    def can_undo(self) -> bool:
        undoable = (
            self.question or self.result == "stopped" or any(m.seat == ME for m in self.moves)
        )
        return self.debrief is None and bool(undoable)


class PracticeStore:
    """A deal's practices are numbered from 1. `deal` is always the id of a saved deal."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "sparring"
        make_private(self._folder)

    def add(self, deal: str, practice: Practice) -> int:
        with lock(self._folder, deal):
            number = max(self._numbers(deal), default=0) + 1
            self._save(deal, number, practice)
        return number

    def get(self, deal: str, number: int) -> Practice:
        if number not in self._numbers(deal):
            raise NotFoundError("This deal has no such practice.")
        path = self._path(deal, number)
        try:
            return _read(path)
        except InputError:
            raise
        except ValueError:
            raise InputError(f"{path}: is damaged. Start a new practice.") from None

    def all(self, deal: str) -> dict[int, Practice]:
        """Return the practices that can be read, the latest first."""
        practices = {}
        for number in sorted(self._numbers(deal), reverse=True):
            with suppress(InputError):
                practices[number] = self.get(deal, number)
        return practices

    def replace(self, deal: str, number: int, old: Practice, new: Practice) -> None:
        with lock(self._folder, deal):
            latest = self.get(deal, number)
            if latest.transcript != old.transcript or (latest.debrief and not new.debrief):
                raise ConflictError("The talks have moved on.")
            self._save(deal, number, new)

    def _save(self, deal: str, number: int, practice: Practice) -> None:
        document = {"format_version": FORMAT_VERSION} | practice.model_dump(mode="json")
        save(self._path(deal, number), json.dumps(document, indent=1) + "\n")

    def _numbers(self, deal: str) -> list[int]:
        ends = (path.stem.removeprefix(f"{deal}-") for path in self._folder.glob(f"{deal}-*.json"))
        return [int(end) for end in ends if end.isdecimal()]

    def _path(self, deal: str, number: int) -> Path:
        return self._folder / f"{deal}-{number}.json"


def _read(path: Path) -> Practice:
    """A file of format 1 is left as it is until the practice next changes."""
    data = read_json(path).data
    if isinstance(data, dict) and data.get("format_version") == FORMAT_VERSION:
        return Practice.model_validate(data)
    old = Practice.model_validate(read_versioned(path))
    moves, question = understood(old.transcript, old.result, parse_deal(old.deal, path).space)
    return old.model_copy(update={"moves": moves, "question": question})
