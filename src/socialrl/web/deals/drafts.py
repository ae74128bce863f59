"""Edits a deal file's data and writes it back. Untouched sections keep their comments."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from socialrl.dealfile import Deal, parse_deal
from socialrl.dealfile.fields import find, simplified
from socialrl.files import InputError, parse_yaml
from socialrl.web.deals.forms import WHOLE_FORM, FormError
from socialrl.web.deals.inputs import written

Place = tuple[str | int, ...]
_NAME = Path("Deal")
_WIDEST = 200


class Draft:
    """An editable deal file. As in the deal reader, keys match in any case and spacing."""

    def __init__(self, text: str = "version: 1\n") -> None:
        self._text, self._original = text, parse_yaml(text, _NAME)
        self.data: dict[str, Any] = _plain(self._original.data)

    def get(self, *place: str | int) -> Any:
        part: Any = self.data
        for step in place:
            if isinstance(part, dict):
                part = part.get(_key(part, step))
            else:
                part = part[step] if isinstance(part, list) and isinstance(step, int) else None
        return part

    def put(self, place: Place, value: object) -> None:
        """Set the value at `place`. None removes it, with any section that is left empty."""
        *above, last = place
        parent = self.get(*above)
        if parent is None:
            if value is not None:
                self.put(tuple(above), {last: value})
        elif value is not None:
            parent[_key(parent, last)] = _plain(value)
        elif isinstance(parent, list) or _key(parent, last) in parent:
            del parent[_key(parent, last)]
            if not parent and above:
                self.put(tuple(above), None)

    def text(self) -> str:
        spliced = self._spliced()
        with suppress(InputError):  # as when a changed section held an anchor
            if parse_yaml(spliced, _NAME).data == self.data:
                return spliced
        return _dump(self.data)

    def deal(self) -> Deal:
        return parse_deal(self.text(), _NAME)

    def _spliced(self) -> str:
        lines = [f"{line}\n" for line in self._text.rstrip("\n").split("\n")]
        starts = {str(key): (at.start or 1) - 1 for key, at in self._original.lines.parts.items()}
        end = len(lines)
        for key, start in reversed(starts.items()):
            if self.data.get(key) != self._original.data[key]:
                while end > start + 1 and lines[end - 1].startswith(("#", "\n")):
                    end -= 1
                lines[start:end] = [_dump({key: self.data[key]})] if key in self.data else []
            end = start
        added = {key: value for key, value in self.data.items() if key not in starts}
        return "".join(lines) + (_dump(added) if added else "")


def as_form_error(error: InputError, places: Mapping[str, Place]) -> FormError:
    """Attach the deal reader's error to the first field at or within the place that it names."""
    told = re.sub(rf"^{_NAME}(:\d+)?: ", "", str(error))
    for cut in reversed([each.start() for each in re.finditer(": ", told)]):
        at = simplified(re.sub(r"\[\d+\]$", "", told[:cut]))
        for name, place in places.items():
            if f"{simplified('.'.join(map(str, place)))}.".startswith(f"{at}."):
                return FormError({name: told[cut + 2 :]})
    return FormError({WHOLE_FORM: told})


def _key(parent: object, step: str | int) -> Any:
    return (
        find(step, parent) or step if isinstance(parent, dict) and isinstance(step, str) else step
    )


def _plain(value: object) -> Any:
    """Return a deep copy with every number as text, which is how the YAML reader gives it."""
    if isinstance(value, Mapping):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_plain(part) for part in value]
    return written(value) if isinstance(value, int | float) else value


class _Dumper(yaml.SafeDumper):
    """Writes numbers without quotes, although a draft holds them as text."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in rules if tag.endswith((":null", ":merge"))]
        for first, rules in yaml.SafeDumper.yaml_implicit_resolvers.items()
    }

    def serialize(self, node: Any) -> None:
        node.flow_style = False
        super().serialize(node)


def _dump(data: dict[str, Any]) -> str:
    return yaml.dump(
        data,
        None,
        _Dumper,
        default_flow_style=None,
        allow_unicode=True,
        sort_keys=False,
        width=_WIDEST,
    )
