"""The pages under /deals/{id}/spar. They also work without JavaScript."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, cast

from fastapi import APIRouter, Depends, Form, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from socialrl.files import InputError
from socialrl.language.reading import LONGEST_MESSAGE
from socialrl.planner.sparring import PERSONAS
from socialrl.web.context import Saved, Workers
from socialrl.web.errors import ConflictError
from socialrl.web.pages import page
from socialrl.web.sparring import jobs
from socialrl.web.sparring.practices import Practice, PracticeStore

MOST_LINES = 200
router = APIRouter(prefix="/deals/{id}/spar", include_in_schema=False)


async def _practices(request: Request) -> PracticeStore:
    return cast(PracticeStore, request.app.state.practices)


Practices = Annotated[PracticeStore, Depends(_practices)]


def _practice(saved: Saved, number: int, practices: Practices) -> Practice:
    return practices.get(saved.id, number)


SavedPractice = Annotated[Practice, Depends(_practice)]


@router.get("")
def choose(request: Request, saved: Saved, practices: Practices) -> Response:
    values = {"saved": saved, "personas": PERSONAS, "practices": practices.all(saved.id)}
    return page(request, "sparring/choose.html", status=200, title="Practise the talks", **values)


@router.post("")
async def begin(
    request: Request,
    saved: Saved,
    practices: Practices,
    workers: Workers,
    persona: Annotated[str, Form()] = "plain",
    seed: Annotated[int | None, Form(ge=0, lt=2**32)] = None,
) -> Response:
    practice = Practice(
        deal=saved.text,
        persona=persona,
        seed=secrets.randbelow(100_000) if seed is None else seed,
        started=datetime.now(UTC),
        voiced=() if request.app.state.model else None,
    )
    practice = await _play(request, workers, jobs.begin, practice)
    number = await run_in_threadpool(practices.add, saved.id, practice)
    return RedirectResponse(f"/deals/{saved.id}/spar/{number}", 303)


@router.get("/{number}")
def chat(request: Request, saved: Saved, number: int, practice: SavedPractice) -> Response:
    return _chat(request, saved, number, practice)


@router.post("/{number}")
async def say(
    request: Request,
    saved: Saved,
    number: int,
    practice: SavedPractice,
    practices: Practices,
    workers: Workers,
    seen: Annotated[int, Form()],
    line: Annotated[str, Form()] = "",
    command: Annotated[str, Form()] = "",
) -> Response:
    """`seen` counts the replies on the sender's page, so nobody accepts an offer unseen."""
    text = command or line
    try:
        if seen != len(practice.transcript):
            raise ConflictError("The talks have moved on.")
        _check(text, practice)
        played = await _play(request, workers, jobs.say, practice, text)
        await run_in_threadpool(practices.replace, saved.id, number, practice, played)
    except (ConflictError, InputError) as error:
        latest = await run_in_threadpool(practices.get, saved.id, number)
        status = error.status if isinstance(error, ConflictError) else 400
        return _chat(request, saved, number, latest, status, f"Nothing was sent. {error}", line)
    return RedirectResponse(f"/deals/{saved.id}/spar/{number}", 303)


@router.get("/{number}/debrief")
async def debrief(
    request: Request,
    saved: Saved,
    number: int,
    practice: SavedPractice,
    practices: Practices,
    workers: Workers,
) -> Response:
    if practice.result is None:  # it would reveal their limits
        return RedirectResponse(f"/deals/{saved.id}/spar/{number}", 303)
    if practice.debrief is None:
        practice = await workers.reports.run(jobs.debrief, practice)
        await run_in_threadpool(practices.replace, saved.id, number, practice, practice)
    return page(
        request,
        "sparring/debrief.html",
        title="Debrief",
        saved=saved,
        number=number,
        practice=practice,
    )


def _check(text: str, practice: Practice) -> None:
    if practice.debrief is not None:
        raise ConflictError("The debrief has revealed their limits, so these talks are over.")
    if len(text) > LONGEST_MESSAGE:
        raise InputError(f"A message may have {LONGEST_MESSAGE:,} characters at most.")
    if len(practice.lines) >= MOST_LINES + (text == "quit"):
        raise InputError(f"A practice holds {MOST_LINES} messages at most. Stop, for the debrief.")


async def _play(
    request: Request, workers: Workers, job: Callable[..., Practice], practice: Practice, *args: str
) -> Practice:
    if practice.voiced is None:
        return await workers.quick.run(job, practice, *args, None)
    return await workers.reports.run(job, practice, *args, request.app.state.model)


def _chat(
    request: Request,
    saved: Saved,
    number: int,
    practice: Practice,
    status: int = 200,
    error: str = "",
    draft: str = "",
) -> Response:
    return page(
        request,
        "sparring/chat.html",
        status=status,
        title=f"Practice {number}",
        saved=saved,
        number=number,
        practice=practice,
        error=error,
        draft=draft,
        longest=LONGEST_MESSAGE,
    )
