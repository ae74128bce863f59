"""The pages under /deals/{id}/spar. They work without a script, which only saves a reload."""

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
from socialrl.web.sparring import playing
from socialrl.web.sparring.bouts import Bout, BoutStore

MOST_LINES = 200
router = APIRouter(prefix="/deals/{id}/spar", include_in_schema=False)


async def _bouts(request: Request) -> BoutStore:
    return cast(BoutStore, request.app.state.bouts)


Bouts = Annotated[BoutStore, Depends(_bouts)]


def _bout(saved: Saved, number: int, bouts: Bouts) -> Bout:
    return bouts.get(saved.id, number)


Named = Annotated[Bout, Depends(_bout)]


@router.get("")
def choose(request: Request, saved: Saved, bouts: Bouts) -> Response:
    values = {"saved": saved, "personas": PERSONAS, "bouts": bouts.all(saved.id)}
    return page(request, "sparring/choose.html", status=200, title="Practise the talks", **values)


@router.post("")
async def begin(
    request: Request,
    saved: Saved,
    bouts: Bouts,
    workers: Workers,
    persona: Annotated[str, Form()] = "plain",
    seed: Annotated[int | None, Form(ge=0, lt=2**32)] = None,
) -> Response:
    bout = Bout(
        deal=saved.text,
        persona=persona,
        seed=secrets.randbelow(100_000) if seed is None else seed,
        started=datetime.now(UTC),
        voiced=() if request.app.state.model else None,
    )
    bout = await _play(request, workers, playing.begin, bout)
    number = await run_in_threadpool(bouts.add, saved.id, bout)
    return RedirectResponse(f"/deals/{saved.id}/spar/{number}", 303)


@router.get("/{number}")
def chat(request: Request, saved: Saved, number: int, bout: Named) -> Response:
    return _chat(request, saved, number, bout)


@router.post("/{number}")
async def say(
    request: Request,
    saved: Saved,
    number: int,
    bout: Named,
    bouts: Bouts,
    workers: Workers,
    seen: Annotated[int, Form()],
    line: Annotated[str, Form()] = "",
    command: Annotated[str, Form()] = "",
) -> Response:
    """`seen` counts the replies on the sender's page, so nobody accepts an offer unseen."""
    text = command or line
    try:
        if seen != len(bout.transcript):
            raise ConflictError("The talks have moved on.")
        _check(text, bout)
        played = await _play(request, workers, playing.say, bout, text)
        await run_in_threadpool(bouts.replace, saved.id, number, bout, played)
    except (ConflictError, InputError) as error:
        latest = await run_in_threadpool(bouts.get, saved.id, number)
        status = error.status if isinstance(error, ConflictError) else 400
        return _chat(request, saved, number, latest, status, f"Nothing was sent. {error}", line)
    return RedirectResponse(f"/deals/{saved.id}/spar/{number}", 303)


@router.get("/{number}/debrief")
async def debrief(
    request: Request, saved: Saved, number: int, bout: Named, bouts: Bouts, workers: Workers
) -> Response:
    if bout.result is None:  # it would reveal their limits
        return RedirectResponse(f"/deals/{saved.id}/spar/{number}", 303)
    if bout.debrief is None:
        bout = await workers.reports.run(playing.debrief, bout)
        await run_in_threadpool(bouts.replace, saved.id, number, bout, bout)
    return page(
        request, "sparring/debrief.html", title="Debrief", saved=saved, number=number, bout=bout
    )


def _check(text: str, bout: Bout) -> None:
    if len(text) > LONGEST_MESSAGE:
        raise InputError(f"A message may have {LONGEST_MESSAGE:,} characters at most.")
    if len(bout.lines) >= MOST_LINES + (text == "quit"):
        raise InputError(f"A practice holds {MOST_LINES} messages at most. Stop, for the debrief.")


async def _play(
    request: Request, workers: Workers, job: Callable[..., Bout], bout: Bout, *args: str
) -> Bout:
    if bout.voiced is None:
        return await workers.quick.run(job, bout, *args, None)
    return await workers.reports.run(job, bout, *args, request.app.state.model)


def _chat(
    request: Request,
    saved: Saved,
    number: int,
    bout: Bout,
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
        bout=bout,
        error=error,
        draft=draft,
        longest=LONGEST_MESSAGE,
    )
