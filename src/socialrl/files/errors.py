"""The errors that the command line reports with a message and exit status 2."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place and the cause."""


class RunStopped(InputError):  # noqa: N818
    """The run cannot go on, for example because a key is wrong or a cluster is lost."""


@contextmanager
def errors_at(place: object) -> Iterator[None]:
    """Put `place` before the message of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
