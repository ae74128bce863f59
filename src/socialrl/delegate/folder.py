"""A negotiation kept in a folder, safe from a crash and from a second process."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock

from socialrl.dealfile import parse_deal, read_deal
from socialrl.delegate.negotiation import Negotiation, Typed
from socialrl.delegate.state import State, Turn, read_state
from socialrl.files import InputError, read_json, read_text, write_atomically
from socialrl.llm import Model

DEAL, STATE, TRANSCRIPT = "deal.yaml", "state.json", "transcript.jsonl"


class Delegate:
    """Negotiates one deal for you. With a `model`, that reads and words the messages."""

    def __init__(self, folder: str | Path, *, model: Model | None = None) -> None:
        self.folder, self._model = Path(folder), model

    def start(
        self,
        deal: str | Path,
        *,
        may_accept: bool = False,
        signature: str = "",
        seed: int | None = None,
    ) -> Turn:
        """Begin talks on a deal file. `may_accept` is standing permission to close the deal.

        The offers are mixed by a new secret, unless you give a `seed`. With 0, they are not mixed.
        """
        text = read_text(path := Path(deal))
        return self.start_from(text, path, may_accept=may_accept, signature=signature, seed=seed)

    def start_from(
        self, text: str, name: Path, *, may_accept: bool, signature: str, seed: int | None = None
    ) -> Turn:
        """As `start`, from the text of a deal file. `name` stands for it in errors."""
        state = State(may_accept=may_accept, signature=signature)
        turn = Negotiation(parse_deal(text, name), state, self._model).start(seed=seed)
        with self._lock():
            if (self.folder / STATE).exists():
                raise InputError(f"{self.folder}: already holds talks. Give a new folder.")
            kept = self.folder / DEAL
            if kept.exists() and read_text(kept) != text:
                raise InputError(f"{kept}: is another deal, and is never replaced")
            write_atomically(kept, text, private=True)
            self._save(state)
        return turn

    def receive(self, message: str | bytes, *, id: str | None = None) -> Turn:
        """Answer a message: text, or the content of an `.eml` file.

        A message that was given before gets the same answer. To count the same words twice, give
        each its own `id`.
        """
        return self._step(lambda talks: talks.receive(message, id))

    def approve(
        self,
        *,
        reading: Typed | None = None,
        move: Typed | None = None,
        question: int | None = None,
    ) -> Turn:
        """Send what was proposed, or correct the `reading`, or give another `move`.

        Each is terms, or one of "accept", "reject", "walk away", "withdraw" and "nothing".
        With the number of a `question`, it fails if another has been asked since.
        """
        return self._step(lambda talks: talks.approve(reading=reading, move=move, number=question))

    def revise(self, deal: str) -> None:
        """Replace the text of the deal file, as when my limit changes. Its talks must not."""
        self.state()
        with self._lock():
            if parse_deal(deal).talks != read_deal(self.folder / DEAL).talks:
                raise InputError("offers were logged in the deal since the delegate took it over")
            write_atomically(self.folder / DEAL, deal, private=True)

    def status(self) -> Turn:
        """Return the latest answer again."""
        return self.state().latest

    def state(self) -> State:
        if not (self.folder / STATE).is_file():
            raise InputError(
                f"{self.folder}: holds no talks. Begin with `socialrl delegate start`."
            )
        return read_state(read_json(self.folder / STATE))

    def _step(self, step: Callable[[Negotiation], Turn]) -> Turn:
        self.state()  # so that a mistyped folder is not created for its lock
        with self._lock():
            state = self.state()
            turn = step(Negotiation(read_deal(self.folder / DEAL), state, self._model))
            self._save(state)
        return turn

    def _save(self, state: State) -> None:
        """The state comes first. The transcript follows from it, and any later step mends it."""
        write_atomically(self.folder / STATE, state.model_dump_json(indent=1), private=True)
        lines = (json.dumps(asdict(entry), ensure_ascii=False) + "\n" for entry in state.log)
        write_atomically(self.folder / TRANSCRIPT, "".join(lines), private=True)

    def _lock(self) -> FileLock:
        """The system frees it if its holder dies."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.folder}: cannot hold talks: {error.strerror}") from error
        return FileLock(self.folder / ".lock")
