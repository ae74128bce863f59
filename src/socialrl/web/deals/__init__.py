"""The deal pages. A deal's file is all that is stored, and every form is a view of it."""

from fastapi import APIRouter

from socialrl.web.deals import describing, planning, shelf, talking

router = APIRouter(include_in_schema=False)
for pages in (shelf, describing, planning, talking):
    router.include_router(pages.router)

__all__ = ["router"]
