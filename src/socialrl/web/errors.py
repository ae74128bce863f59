"""What can go wrong with a request, beyond bad input. Each has its HTTP status."""

import traceback


class RequestError(Exception):
    """The message is for whoever asked."""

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
    """A traceback without the error's message, which could quote a limit."""
    earlier = getattr(error, "__notes__", []) if type(error) is RuntimeError else []
    return "".join(
        [*traceback.format_tb(error.__traceback__), f"{type(error).__name__}\n", *earlier]
    )
