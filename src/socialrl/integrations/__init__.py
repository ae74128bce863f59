"""Bridges to other libraries. Each needs its own extra."""

from importlib.util import find_spec


def require_extra(name: str) -> None:
    """Each extra is named after the package that it installs."""
    if find_spec(name) is None:
        raise ModuleNotFoundError(
            f'{name} is not installed. In a clone of socialrl, run: pip install ".[{name}]"',
            name=name,
        )
