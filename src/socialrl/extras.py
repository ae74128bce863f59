"""Optional dependencies. A missing one is explained the same way everywhere."""

from importlib.util import find_spec

from socialrl.files.errors import InputError


class MissingExtraError(InputError, ModuleNotFoundError):
    """Python callers catch it as an `ImportError`; the command line exits with status 2."""


def require(extra: str, *modules: str) -> None:
    """Looks for the modules, or for one named after the extra, and imports none of them."""
    for module in modules or (extra,):
        if find_spec(module) is None:
            raise MissingExtraError(
                f'{module} is not installed. Run: pip install "socialrl[{extra}]"'
            )
