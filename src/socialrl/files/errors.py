"""The one error that means "the input is wrong"; the command line turns it into exit status 2."""


class InputError(ValueError):
    """Bad input. The message names the place and the cause."""
