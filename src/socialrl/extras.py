"""Check for optional dependencies, and say how to install a missing one."""

from importlib.util import find_spec

from socialrl.files.errors import InputError


class MissingExtraError(InputError, ModuleNotFoundError):
    """Python callers catch it as an `ImportError`; the command line exits with status 2."""


def require(extra: str, *modules: str) -> None:
    """Check, without importing them, that the modules (by default `extra`) are installed."""
    for module in modules or (extra,):
        if find_spec(module) is None:
            raise MissingExtraError(
                f'{module} is not installed. Run: pip install "socialrl[{extra}]"'
            )
