"""The account of how a table was read, with which every result from a table begins."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

_MOST_NAMED = 30


@dataclass
class Reading:
    """Each step of reading adds to this. Columns go by their headings in the file."""

    roles: dict[str, list[str]] = field(default_factory=dict)
    order: str = "as in the file"
    unused: dict[str, str] = field(default_factory=dict)
    """The columns left out, each with the reason if its values gave one."""
    notes: list[str] = field(default_factory=list)
    """The rows and values that were left out or assumed."""

    def use(self, role: str, heading: str) -> None:
        self.leave_out(heading)
        del self.unused[heading]
        self.roles.setdefault(role, []).append(heading)

    def leave_out(self, heading: str, why: str = "") -> None:
        rest = ((role, [h for h in named if h != heading]) for role, named in self.roles.items())
        self.roles = {role: named for role, named in rest if named}
        self.unused[heading] = why

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def note_lines(self, what: str, lines: Iterable[int]) -> None:
        if numbers := sorted(set(lines)):
            self.note(f"{what}: line{'s' * (len(numbers) > 1)} {listed(map(str, numbers))}.")

    def sentences(self) -> Iterator[str]:
        roles = (f"{role} = {listed(headings)}" for role, headings in self.roles.items())
        yield f"Columns: {'; '.join(roles)}."
        yield f"Rows: {self.order}."
        if self.unused:
            unused = (f"{name} ({why})" if why else name for name, why in self.unused.items())
            yield f"Columns not used: {listed(unused)}."
        yield from self.notes


def listed(names: Iterable[str]) -> str:
    names = [name[:80] for name in names]
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
