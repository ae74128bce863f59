"""The conversations in a run, a file or a folder, each with its deal."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from socialrl.audit.stored import is_run, read_stored
from socialrl.audit.talks import chats, episodes, mailboxes, transcripts
from socialrl.audit.talks.conversation import Conversation
from socialrl.audit.talks.replay import replay
from socialrl.audit.talks.transcripts import Log
from socialrl.dealfile import Deal, parse_deal, read_deal
from socialrl.files import InputError, read_bytes, read_text
from socialrl.files.columns import Chosen, plain_name
from socialrl.files.reading import Reading
from socialrl.language.mime import is_mime

_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{\]])")
_WORKBOOKS = (".xlsx", ".xls")
_LOGS = (".json", ".jsonl", ".ndjson", ".log", ".csv", ".tsv", *_WORKBOOKS)
_MAIL = (".eml", ".mbox")


@dataclass
class Sources:
    deal: Deal | Path | None
    """One deal for all, or a folder of deal files that are named after the conversations."""
    me: str | None
    tasks: Path | None
    columns: Chosen
    notes: list[str] = field(default_factory=list)
    """What was left out, and why."""
    readings: dict[str, Reading] = field(default_factory=dict)
    _deals: dict[Path, Deal] = field(default_factory=dict)

    def read(self, path: Path) -> Iterator[Conversation]:
        if is_run(path):
            return (talk for run in read_stored(path) for talk in episodes.from_run(run))
        return self._folder(path) if path.is_dir() else self._file(path)

    def _folder(self, folder: Path) -> Iterator[Conversation]:
        shown = (p for p in folder.rglob("*") if not p.name.startswith(".") and p.is_file())
        files = sorted(p for p in shown if not _is_delegates_state(p))
        mails = [p for p in files if p.suffix.lower() in _MAIL or p.parent.name in ("cur", "new")]
        found = (each for path in mails for each in mailboxes.mails_in(path, read_bytes(path)))
        yield from self._replay(folder, mailboxes.from_mails(found, self.notes))
        for path in (p for p in files if p.suffix.lower() in _LOGS and p not in mails):
            try:
                yield from list(self._file(path))
            except InputError as error:
                self.notes.append(f"{str(error).rstrip('.')}. The file was left out.")

    def _file(self, path: Path) -> Iterator[Conversation]:
        if path.suffix.lower() not in _WORKBOOKS:
            raw = read_bytes(path)
            if mailboxes.is_mailbox(raw) or is_mime(raw) or path.suffix.lower() in _MAIL:
                mails = mailboxes.mails_in(path, raw)
                return self._replay(path, mailboxes.from_mails(mails, self.notes))
            text = read_text(path)
            if _JSON.match(text) or path.suffix.lower() in (".jsonl", ".ndjson"):
                return self._json(path, text)
        log = transcripts.from_table(path, self.columns)
        self.readings |= {str(path): log.reading} if log.reading else {}
        return self._replay(path, log)

    def _json(self, path: Path, text: str) -> Iterator[Conversation]:
        records = chats.records_in(text, path, self.notes)
        fields = set(records[0].data) if records and isinstance(records[0].data, dict) else set()
        if {"format_version", "episode"} <= fields:
            return episodes.from_export(records)
        if self.tasks and "task_id" in fields:
            return episodes.from_recorded(path, self.tasks)
        return self._replay(path, chats.from_records(records, self.notes))

    def _replay(self, path: Path, log: Log) -> Iterator[Conversation]:
        return replay(path, log.in_order(), partial(self._deal_for, path, log), self.me)

    def _deal_for(self, path: Path, log: Log, name: str) -> Deal | None:
        """The conversation's own deal, or else the one given, or else one beside the log."""
        beside = path if path.is_dir() else path.parent
        if own := log.deals.get(name):
            text = json.dumps(own.data) if isinstance(own.data, dict) else own.data
            try:
                is_inline = "\n" in text or isinstance(own.data, dict)
                return parse_deal(text, Path("it")) if is_inline else self._in(beside / text)
            except InputError as error:
                self.notes.append(f"{own.error(str(error))}. The talks were audited without it.")
                return None
        if isinstance(self.deal, Deal):
            return self.deal
        for stem in map(plain_name, (name, path.stem, beside.name, "deal")):
            for file in sorted((self.deal or beside).glob("*.y*ml")):
                if plain_name(file.stem) == stem:
                    return self._in(file)
        return None

    def _in(self, file: Path) -> Deal:
        if file not in self._deals:
            self._deals[file] = read_deal(file)
        return self._deals[file]


def _is_delegates_state(path: Path) -> bool:
    return path.name == "state.json" and path.with_name("transcript.jsonl").exists()
