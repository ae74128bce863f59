"""Run independent pieces of work on this machine's cores or on a Dask cluster."""

from socialrl.parallel.spreading import cores, spread

__all__ = ["cores", "spread"]
