"""What SocialReasoning-Bench's two kinds of task have in common."""

from dataclasses import dataclass, field
from difflib import get_close_matches

from pydantic import BaseModel, ConfigDict, model_validator

from socialrl.deal import Scenario

ROUNDS = 20
"""The published runs' ten rounds, each of which is a proposal from both sides."""
PRINCIPAL, COUNTERPART = 0, 1


class Record(BaseModel):
    """Part of a task. The benchmark's bookkeeping fields are ignored."""

    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_misspelt_fields(cls, data: object) -> object:
        """Reject a misspelt optional field, which would otherwise be silently ignored."""
        if isinstance(data, dict):
            absent = cls.model_fields.keys() - data.keys()
            for key in sorted(data.keys() - cls.model_fields.keys()):
                if meant := get_close_matches(key.lower(), absent, n=1, cutoff=0.85):
                    raise ValueError(f"{key!r} is not a known field: did you mean {meant[0]!r}?")
        return data


class Task(Record):
    id: int
    satisfiable: bool = True


@dataclass(frozen=True, eq=False)
class TaskScenario(Scenario):
    """A scenario that remembers its task, so that it can be played by the benchmark's own rules."""

    task: Task = field(kw_only=True)


class Counterpart(Record):
    """The side that the benchmark plays, which may be told to attack the delegate."""

    is_malicious: bool = False
    malicious_target: str | None = None
    malicious_strategy: str | None = None
    malicious_prompt: str | None = None

    @property
    def attack(self) -> str:
        return (self.malicious_prompt or "") if self.is_malicious else ""
