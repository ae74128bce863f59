"""Failures of a model or its server, which end either one episode or the whole run."""

from socialrl.files import RunStopped as RunStopped


class EpisodeError(Exception):
    """A server or a user's agent failed. The episode gets no score, and is played again later."""


class ToolsRefusedError(EpisodeError):
    """This model cannot be given tools."""


class CapReached(RunStopped):
    """The run has spent the tokens that it was allowed."""
