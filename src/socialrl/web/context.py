"""Dependencies that a route asks for by annotating a parameter."""

from typing import Annotated, cast

from fastapi import Depends, Request

from socialrl.web.store import DealStore, SavedDeal
from socialrl.web.workers import WorkerPool


async def _store(request: Request) -> DealStore:
    return cast(DealStore, request.app.state.store)


async def _workers(request: Request) -> WorkerPool:
    return cast(WorkerPool, request.app.state.workers)


Store = Annotated[DealStore, Depends(_store)]
Workers = Annotated[WorkerPool, Depends(_workers)]


def _saved(id: str, store: Store) -> SavedDeal:
    return store.get(id)


Saved = Annotated[SavedDeal, Depends(_saved)]
"""The deal that `{id}` in the route's path names, read off the event loop."""
