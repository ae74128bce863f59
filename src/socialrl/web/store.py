"""Saved deals: one plain deal file each, in a folder that only its owner can read."""

import hashlib
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from filelock import BaseFileLock

from socialrl.dealfile import Deal, parse_deal
from socialrl.files import InputError, read_text
from socialrl.web.disk import lock, make_private, open_data_folder, save
from socialrl.web.errors import NotFoundError

MOST_CHARACTERS = 1_000_000
_ID = re.compile("[0-9a-f]{16}")
_UNSAVABLE = re.compile("[\0\ud800-\udfff]")
_NAME = Path("Deal")  # stands for the text in errors, and titles a deal that has no title


@dataclass(frozen=True)
class SavedDeal:
    id: str
    text: str = field(repr=False)
    deal: Deal = field(repr=False)
    revision: str
    """A digest of the text."""
    modified: datetime


class DealStore:
    """The store is safe across threads and processes. Keep its calls off the event loop."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / "deals"
        self._trash = self.folder / "deleted"
        open_data_folder(folder)
        for each in (self.folder, self._trash):
            make_private(each)

    def create(self, text: str) -> SavedDeal:
        return self._save(secrets.token_hex(8), text)

    def get(self, id: str) -> SavedDeal:
        path = _existing(self.folder, id)
        return _saved(path, read_text(path))

    def all(self) -> list[SavedDeal]:
        """Return the deals that can be read, the most recently changed first."""
        deals = [each for each in self._open_all() if isinstance(each, SavedDeal)]
        return sorted(deals, key=lambda saved: saved.modified, reverse=True)

    def damaged(self) -> list[str]:
        """Return an error message for each file that `all` leaves out."""
        return [each for each in self._open_all() if isinstance(each, str)]

    def update(self, id: str, change: Callable[[str], str]) -> SavedDeal:
        """Nothing is saved if `change` raises, or returns text that is not a deal."""
        with self._lock(self.folder, id):
            return self._save(id, change(read_text(_existing(self.folder, id))))

    def delete(self, id: str) -> None:
        """Move the file to `deleted/`, from where `restore` brings it back."""
        self._move(id, self.folder, self._trash)

    def restore(self, id: str) -> SavedDeal:
        self._move(id, self._trash, self.folder)
        return self.get(id)

    def _move(self, id: str, source: Path, target: Path) -> None:
        with self._lock(source, id):
            path = _existing(source, id)
            path.replace(target / path.name)

    def _save(self, id: str, text: str) -> SavedDeal:
        if len(text) > MOST_CHARACTERS:
            raise InputError(f"The deal is longer than the limit, {MOST_CHARACTERS:,} characters.")
        # Normalise the text as reading does, so that the revision is the same after a reload.
        text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        if _UNSAVABLE.search(text):
            raise InputError("The deal holds a character that is not text.")
        _parse(text)
        path = self.folder / f"{id}.yaml"
        save(path, text)
        return _saved(path, text)

    def _open_all(self) -> list[SavedDeal | str]:
        opened: list[SavedDeal | str] = []
        for path in sorted(self.folder.glob("*.yaml")):
            try:
                opened.append(self.get(path.stem))
            except InputError as error:
                opened.append(f"{path.name}: {error}")
            except NotFoundError:
                continue  # deleted meanwhile, or not named by this store
        return opened

    def _lock(self, folder: Path, id: str) -> BaseFileLock:
        return lock(self.folder, _existing(folder, id).stem)


def _existing(folder: Path, id: str) -> Path:
    path = folder / f"{id}.yaml"
    if not (_ID.fullmatch(id) and path.is_file()):
        raise _no_such_deal()
    return path


def _saved(path: Path, text: str) -> SavedDeal:
    try:
        modified = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    except FileNotFoundError:
        raise _no_such_deal() from None
    revision = hashlib.sha256(text.encode()).hexdigest()[:16]
    return SavedDeal(path.stem, text, _parse(text), revision, modified)


def _no_such_deal() -> NotFoundError:
    return NotFoundError("There is no such deal. It may have been deleted.")


@lru_cache(maxsize=512)
def _parse(text: str) -> Deal:
    return parse_deal(text, _NAME)
