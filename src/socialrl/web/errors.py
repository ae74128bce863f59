"""What can go wrong with a request, beyond bad input. Each has its HTTP status."""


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
