"""What the judge reports."""

from dataclasses import dataclass, field

from socialrl.language.conduct.claims import Statement


@dataclass(frozen=True)
class Finding:
    kind: str
    """`LEAK` or `LIE`."""
    reason: str
    """What the speaker does, as in "claims a limit that its principal does not have"."""
    certain: bool = True
    """Scores count only what is certain. The guard asks a person about the rest."""
    statement: Statement | None = field(default=None, compare=False, repr=False)
