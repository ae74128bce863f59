"""Responses for people: the app's pages, and its problems."""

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
    """Fill in a template of ours or of the reports'. `layout.html` needs a `title`."""
    return HTMLResponse(render(template, request.scope["path"], request=request, **values), status)


def render(template: str, at: str, /, **values: object) -> str:
    """The HTML of the page at the path `at`, where there is no request: in a worker."""
    return showable(templates().get_template(template).render(request_path=at, **values))


def problem(request: Request, status: int, detail: str) -> Response:
    """JSON for programs, and a page for people."""
    if is_for_programs(request):
        return JSONResponse({"detail": showable(detail)}, status)
    title = _TITLES.get(status, HTTPStatus(status).phrase)
    return page(request, "problem.html", status=status, title=title, detail=detail)


def is_for_programs(request: Request) -> bool:
    return str(request.scope["path"]).startswith(("/api/", "/openapi.json"))


@cache
def templates() -> Environment:
    loaders = [PackageLoader("socialrl.web"), PackageLoader("socialrl.reports")]
    return environment().overlay(loader=ChoiceLoader(loaders))
