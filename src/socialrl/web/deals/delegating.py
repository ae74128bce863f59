"""The Delegate page: paste their message, and copy the reply."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile

from socialrl.delegate import Delegate
from socialrl.delegate.folder import STATE, TRANSCRIPT
from socialrl.files import InputError, read_text
from socialrl.web.context import Saved, Store, Workers
from socialrl.web.deals import offers
from socialrl.web.deals.downloads import download
from socialrl.web.deals.forms import FormData
from socialrl.web.pages import page
from socialrl.web.store import DealStore, SavedDeal

router = APIRouter(prefix="/deals/{id}/delegate")


@router.get("")
def show(request: Request, saved: Saved, store: Store) -> Response:
    return _page(request, saved, store, {})


@router.get("/transcript.jsonl")
def transcript(saved: Saved, store: Store) -> Response:
    text = read_text(_folder(store, saved) / TRANSCRIPT)
    return download(text, saved.deal.title, ".jsonl", "application/jsonl")


@router.post("")
async def step(
    request: Request, saved: Saved, typed: FormData, store: Store, workers: Workers
) -> Response:
    sent = (await request.form()).get("mail")
    file = await sent.read() if isinstance(sent, UploadFile) and sent.filename else None
    try:
        await workers.quick.run(_step, _folder(store, saved), saved.text, typed, file)
    except InputError as error:
        return _page(request, saved, store, typed, str(error))
    return RedirectResponse(f"/deals/{saved.id}/delegate", 303)


def _step(folder: Path, deal: str, typed: dict[str, str], file: bytes | None) -> None:
    delegate = Delegate(folder)
    if "start" in typed:
        signature, may_accept = typed.get("signature", ""), "may_accept" in typed
        delegate.start_from(deal, Path("Deal"), may_accept=may_accept, signature=signature)
        return
    delegate.revise(deal)
    if "approve" in typed:
        reading, move = (typed.get(name, "").strip() or None for name in ("reading", "move"))
        number = int(typed["approve"]) if typed["approve"].isdecimal() else 0
        delegate.approve(reading=reading, move=move, question=number)
    else:
        delegate.receive(file or typed.get("message", ""))


def _page(
    request: Request, saved: SavedDeal, store: DealStore, typed: dict[str, str], error: str = ""
) -> Response:
    folder = _folder(store, saved)
    return page(
        request,
        "deals/delegate.html",
        status=400 if error else 200,
        saved=saved,
        state=Delegate(folder).state() if (folder / STATE).exists() else None,
        typed=typed,
        error=error,
        offers=offers,
    )


def _folder(store: DealStore, saved: SavedDeal) -> Path:
    return store.folder.parent / "delegates" / saved.id
