"""What a failure outside the game costs: one episode, or the rest of the sitting."""

from socialrl.files import InputError


class EpisodeError(Exception):
    """A server or a user's agent failed. The episode gets no score, and is played again later."""


class ToolsRefusedError(EpisodeError):
    """This model cannot be given tools."""


class RunStopped(InputError):  # noqa: N818
    """No other episode would fare better: a wrong key, an unknown model, a spent quota."""


class CapReached(RunStopped):
    """The run has spent the tokens that it was allowed."""
