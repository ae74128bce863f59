"""Builds the FastAPI app."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from socialrl.files import InputError
from socialrl.web import api, deals, sign_in, sparring
from socialrl.web.access import Access
from socialrl.web.benchmarks import routes as benchmarks
from socialrl.web.errors import RequestError
from socialrl.web.middleware import SecurityMiddleware
from socialrl.web.pages import problem
from socialrl.web.store import DealStore
from socialrl.web.workers import WorkerPool


def create_app(
    data: Path,
    *,
    runs: Path = Path("runs"),
    access: Access | None = None,
    model: str | None = None,
    workers: WorkerPool | None = None,
) -> FastAPI:
    """Build the app, which saves deals under `data` and words sparring replies with `model`.

    A caller that passes `workers` must close them.
    """
    pool = workers or WorkerPool()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        if workers is None:
            pool.start()
        yield
        if workers is None:
            pool.close()

    app = FastAPI(
        title="socialrl",
        description="The planner, the adviser and the guard, for your own programs. "
        "Post JSON and get JSON back. Nothing that you send is saved.",
        version=version("socialrl"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.store = DealStore(data)
    app.state.practices = sparring.PracticeStore(data)
    app.state.workers = pool
    app.state.access = access or Access()
    app.state.runs = runs
    app.state.model = model
    app.add_middleware(SecurityMiddleware, access=app.state.access)
    for part in (sign_in, api, deals, sparring, benchmarks):
        app.include_router(part.router)
    for kind in (InputError, RequestError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.mount("/static/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.mount("/static", StaticFiles(packages=[("socialrl.web", "static")]))
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        response = problem(request, error.status_code, str(error.detail))
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, RequestValidationError):
        causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
        return problem(request, 422, "; ".join(causes))
    return problem(request, error.status if isinstance(error, RequestError) else 400, str(error))
