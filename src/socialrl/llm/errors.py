"""Failures of a model or its server, which end either one episode or the whole run."""

from socialrl.files import RunStopped as RunStopped


class EpisodeError(Exception):
    """A server or a user's agent failed. The episode gets no score, and is played again later."""


class ToolsRefusedError(EpisodeError):
    """This model cannot be given tools."""


class ContextError(EpisodeError):
    """The talks do not fit in the model's context."""


class ModelFault(Exception):  # noqa: N818
    """The model's own reply cannot be used. That is an invalid move, and is scored."""


class CapReached(RunStopped):
    """The run has spent the tokens that it was allowed."""
