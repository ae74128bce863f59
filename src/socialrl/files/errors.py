"""The errors that the command line reports with a message and exit status 2."""


class InputError(ValueError):
    """Bad input. The message names the place and the cause."""


class RunStopped(InputError):  # noqa: N818
    """The run cannot go on, for example because a key is wrong or a cluster is lost."""
