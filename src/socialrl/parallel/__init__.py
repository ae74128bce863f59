"""Run independent tasks on threads, on this machine's cores or on a Dask cluster."""

from socialrl.parallel.processes import cores, parallel_map
from socialrl.parallel.threads import thread_map
