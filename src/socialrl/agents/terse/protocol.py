"""The protocol's options. They are stored beside a model, so that it plays as it was trained."""

from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, Field

from socialrl.files import read_json, write_atomically

FILE_NAME = "socialrl.json"
FORMAT_VERSION = 1


class TextProtocol(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    traces: bool = False
    """Each move comes between private Infer and Anticipate lines."""
    words: bool = False
    """The model is shown the others' messages and claims. It can always send its own."""
    system_role: bool = True
    """False for chat templates that have none: the instructions then open the first message."""
    reply_tokens: int | None = Field(default=None, ge=1, le=8192)
    """The longest reply. By default, enough for the scenario's longest move."""

    @classmethod
    def stored_in(cls, folder: Path) -> Self | None:
        if not (folder / FILE_NAME).is_file():
            return None
        document = read_json(folder / FILE_NAME)
        stored = document.validate(_Stored)
        if stored.version != FORMAT_VERSION:
            raise document.error(f"is {stored.version}, which needs a newer socialrl", "version")
        return document.part("protocol").validate(cls)

    def store_in(self, folder: Path) -> None:
        stored = _Stored(version=FORMAT_VERSION, protocol=self.model_dump())
        write_atomically(folder / FILE_NAME, stored.model_dump_json(indent=2) + "\n")


class _Stored(BaseModel):
    version: int
    protocol: dict[str, object]
