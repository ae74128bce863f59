"""The brief, as a page and as a file."""

from fastapi import APIRouter, Request, Response

from socialrl.reports.page import asset
from socialrl.web.context import Saved, Workers
from socialrl.web.deals import jobs
from socialrl.web.deals.downloads import download
from socialrl.web.pages import page

router = APIRouter()


@router.get("/static/brief.js")
def script() -> Response:
    return Response(asset("brief/explore.js"), media_type="text/javascript")


@router.get("/deals/{id}/brief")
async def brief(request: Request, saved: Saved, workers: Workers) -> Response:
    return page(request, "deals/brief.html", saved=saved, brief=await jobs.brief(saved, workers))


@router.get("/deals/{id}/brief.html")
async def brief_file(saved: Saved, workers: Workers) -> Response:
    alone = (await jobs.brief(saved, workers)).page
    return download(alone, saved.deal.title, "-brief.html", "text/html")
