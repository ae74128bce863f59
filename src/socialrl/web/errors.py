"""The errors of a request other than bad input, each with its HTTP status."""

import traceback


class RequestError(Exception):
    """An error whose message is shown to the client."""

    status = 500


class NotFoundError(RequestError):
    status = 404


class ConflictError(RequestError):
    status = 409


class UnavailableError(RequestError):
    """The same request may work later."""

    status = 503


class TooSlowError(RequestError):
    status = 504


def redacted_traceback(error: BaseException) -> str:
    """Format a traceback without the error's message, which could quote a limit."""
    earlier = getattr(error, "__notes__", []) if type(error) is RuntimeError else []
    return "".join(
        [*traceback.format_tb(error.__traceback__), f"{type(error).__name__}\n", *earlier]
    )
