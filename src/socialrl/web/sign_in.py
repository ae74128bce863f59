"""Authentication. Programs send the token in a header, and browsers exchange it for a cookie."""

import re
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from socialrl.web.access import Access
from socialrl.web.pages import is_api_request, page, problem

router = APIRouter(include_in_schema=False)
_PATH = "/sign-in"
_COOKIE = "socialrl_session"
_OWN_PAGE = re.compile(r"/(?!/)[\w./?&=%+-]*", re.ASCII)


def is_public(request: Request) -> bool:
    """Signing in and out, and the files that the sign-in page loads, need no token."""
    return request.scope["path"] in (_PATH, "/sign-out", "/static/app.css", "/static/icon.svg")


def challenge(request: Request, access: Access) -> Response | None:
    """Return a 401 response, or None if the request may go on."""
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    request.state.signed_in = access.is_session(request.cookies.get(_COOKIE, ""))
    if (
        access.token is None
        or is_public(request)
        or (scheme.lower() == "bearer" and access.is_token(bearer.strip()))
        or request.state.signed_in
    ):
        return None
    if is_api_request(request):
        response = problem(request, 401, "Send the server's token as Authorization: Bearer TOKEN.")
    else:
        wanted = f"{request.scope['path']}?{request.scope['query_string'].decode('latin-1')}"
        response = _form(request, wanted.rstrip("?") if request.method == "GET" else "/")
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


@router.get(_PATH)
async def start() -> Response:
    return RedirectResponse("/", 303)


@router.post(_PATH)
async def sign_in(
    request: Request, token: Annotated[str, Form()] = "", then: Annotated[str, Form()] = "/"
) -> Response:
    access: Access = request.app.state.access
    if not access.is_token(token.strip()):
        return _form(request, then, wrong=True)
    response = RedirectResponse(then if _OWN_PAGE.fullmatch(then) else "/", 303)
    secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(_COOKIE, access.session, httponly=True, samesite="lax", secure=secure)
    return response


@router.post("/sign-out")
async def sign_out() -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(_COOKIE, httponly=True)
    return response


def _form(request: Request, then: str, *, wrong: bool = False) -> Response:
    return page(request, "sign_in.html", status=401, title="Sign in", then=then, wrong=wrong)
