"""Play seasons on threads or on a cluster. The results depend only on the seeds."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from socialrl.bench.agent_specs import LoadedAgent
from socialrl.bench.limits import Limits
from socialrl.bench.on_cluster import play_on_cluster
from socialrl.bench.season import Season
from socialrl.llm import CapReached
from socialrl.parallel import thread_map
from socialrl.runs import Meter, Run

OnProgress = Callable[[int, int], None]
"""A callback that is given the number done and the total."""


def play_missing(
    run: Run,
    seasons: Sequence[Season],
    loaded: Sequence[LoadedAgent],
    limits: Limits,
    on_progress: OnProgress,
) -> None:
    """Play and store what the run lacks. A season with any gap is played again from its start."""
    finished, limiter = run.finished(), loaded[0].options.model.limiter
    waiting = [season for season in seasons if not finished.issuperset(season.numbers)]
    total, missing = (sum(len(season.numbers) for season in some) for some in (seasons, waiting))
    limiter.set_token_limit(limits.max_tokens, run.cost.models.estimated_tokens)
    if limits.cluster is not None and waiting:
        records = play_on_cluster(waiting, loaded, limits.cluster, run.meter or Meter())
    else:
        records = thread_map(Season.play, waiting, limits.concurrency, limiter.stop)
    with closing(records), suppress(CapReached):
        for done, record in enumerate(records, start=total - missing + 1):
            run.add(record)
            on_progress(done, total)
