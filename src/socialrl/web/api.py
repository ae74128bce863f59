"""The JSON API. A worker parses each request's body, so that a large one blocks nothing."""

from collections.abc import Awaitable, Callable
from typing import Any

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, Field

from socialrl.service.encoding import request_schema
from socialrl.service.operations import OPERATIONS, Operation
from socialrl.web.context import Workers
from socialrl.web.pages import page


class Problem(BaseModel):
    detail: str = Field(description="The place and the cause.")


_PROBLEMS = {
    400: "The request cannot be read.",
    401: "The server has a token, and `Authorization: Bearer TOKEN` was missing or wrong.",
    403: "The Host or Origin header names another site.",
    413: "The request is too large.",
    503: "Too much work is waiting. Try again.",
    504: "The work was stopped at its time limit.",
}


def _endpoint(operation: Operation[Any]) -> Callable[..., Awaitable[JSONResponse]]:
    async def answer(request: Request, workers: Workers) -> JSONResponse:
        body, queue = await request.body(), workers.quick if operation.quick else workers.plans
        return JSONResponse(await queue.run(operation.answer_body, body))

    return answer


router = APIRouter()


@router.get("/docs", include_in_schema=False)
def reference(request: Request) -> HTMLResponse:
    return page(request, "api.html")


for each in OPERATIONS:
    content = {"schema": request_schema(each.request), "example": each.example}
    router.add_api_route(
        f"/api/v1/{each.name}",
        _endpoint(each),
        methods=["POST"],
        tags=["Operations"],
        operation_id=each.name,
        summary=each.summary,
        description=each.description,
        response_model=each.result,
        response_description="The result.",
        responses={code: {"model": Problem, "description": why} for code, why in _PROBLEMS.items()},
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": content}}},
    )
