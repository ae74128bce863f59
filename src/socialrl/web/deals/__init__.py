"""The deal pages. A deal's file is all that is stored, and every form is a view of it."""

from fastapi import APIRouter

from socialrl.web.deals import delegating, editing, listing, planning, talks, walk_away

router = APIRouter(include_in_schema=False)
for pages in (listing, editing, walk_away, planning, talks, delegating):
    router.include_router(pages.router)

__all__ = ["router"]
