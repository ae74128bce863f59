"""Renders the app's pages and its error responses."""

from functools import cache
from http import HTTPStatus

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from jinja2 import ChoiceLoader, Environment, PackageLoader

from socialrl.reports.page import environment, showable

_TITLES = {
    400: "That did not work",
    403: "This request was refused",
    404: "Nothing is here",
    409: "That is out of date",
    413: "That is too large",
    422: "That did not work",
    500: "Something went wrong",
    503: "The server is busy",
    504: "That took too long",
}


def page(request: Request, template: str, *, status: int = 200, **values: object) -> HTMLResponse:
    """Render a template of the app or of `reports`. `layout.html` needs a `title`."""
    values |= {"request": request, "signed_in": is_signed_in(request)}
    return HTMLResponse(render(template, request.scope["path"], **values), status)


def is_signed_in(request: Request) -> bool:
    return bool(getattr(request.state, "signed_in", False))


def render(template: str, at: str, /, **values: object) -> str:
    """Render the page at the path `at`. It needs no request, so a worker can call it."""
    return showable(templates().get_template(template).render(request_path=at, **values))


def problem(request: Request, status: int, detail: str) -> Response:
    """Return an error as JSON under the API's paths, and as a page elsewhere."""
    if is_api_request(request):
        return JSONResponse({"detail": showable(detail)}, status)
    title = _TITLES.get(status, HTTPStatus(status).phrase)
    return page(request, "problem.html", status=status, title=title, detail=detail)


def is_api_request(request: Request) -> bool:
    return str(request.scope["path"]).startswith(("/api/", "/openapi.json"))


@cache
def templates() -> Environment:
    loaders = [PackageLoader("socialrl.web"), PackageLoader("socialrl.reports")]
    return environment().overlay(loader=ChoiceLoader(loaders))
