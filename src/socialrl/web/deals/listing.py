"""The pages that list, upload, download, delete and restore saved deals."""

from pathlib import Path

from fastapi import APIRouter, Request, Response, UploadFile
from fastapi.responses import RedirectResponse

from socialrl.dealfile import parse_deal
from socialrl.files import InputError
from socialrl.files.text import decode_text
from socialrl.planner.ending import ending_of
from socialrl.web.context import Saved, Store
from socialrl.web.deals import meetings
from socialrl.web.deals.downloads import download
from socialrl.web.deals.drafts import Draft
from socialrl.web.deals.presets import PRESETS
from socialrl.web.pages import page
from socialrl.web.store import MOST_CHARACTERS, DealStore

router = APIRouter()
_KINDS = {kind: (preset.title, preset.summary) for kind, preset in PRESETS.items()} | {
    "meeting": (meetings.TITLE, meetings.SUMMARY)
}


@router.get("/")
@router.get("/deals")
def list_deals(request: Request, store: Store, deleted: str = "") -> Response:
    return _list_page(request, store, deleted=deleted if deleted.isalnum() else "")


@router.post("/deals")
def upload(request: Request, store: Store, file: UploadFile | str = "") -> Response:
    try:
        if isinstance(file, str) or not file.filename:
            raise InputError("Choose a deal file first.")
        saved = store.create(_uploaded(file.file.read(), Path(Path(file.filename).name)))
    except InputError as error:
        return _list_page(request, store, 400, error=str(error))
    return RedirectResponse(f"/deals/{saved.id}", 303)


@router.get("/deals/{id}/deal.yaml")
def deal_file(saved: Saved) -> Response:
    return download(saved.text, saved.deal.title, ".yaml", "application/yaml")


@router.post("/deals/{id}/delete")
def delete(id: str, store: Store) -> Response:
    store.delete(id)
    return RedirectResponse(f"/?deleted={id}", 303)


@router.post("/deals/{id}/restore")
def restore(id: str, store: Store) -> Response:
    return RedirectResponse(f"/deals/{store.restore(id).id}", 303)


def _uploaded(content: bytes, name: Path) -> str:
    """Return the text to save. `name` is only for errors and a missing title, and is not opened."""
    text = decode_text(content, name)
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{name}: is longer than the limit of {MOST_CHARACTERS:,} characters")
    title = parse_deal(text, name).title
    draft = Draft(text)
    if draft.get("title"):
        return text
    draft.put(("title",), title)
    return draft.text()


def _list_page(
    request: Request, store: DealStore, status: int = 200, *, deleted: str = "", error: str = ""
) -> Response:
    return page(
        request,
        "deals/list.html",
        status=status,
        title="Your deals",
        deals=store.all(),
        ending_of=ending_of,
        damaged=store.damaged(),
        starts=_KINDS,
        deleted=deleted,
        error=error,
    )
