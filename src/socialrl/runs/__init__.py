"""The run store, the cost meter, and sharing a job among processes or machines."""

from socialrl.runs.cost import Cost, Meter
from socialrl.runs.spreading import cores, spread
from socialrl.runs.store import Record, Run

__all__ = ["Cost", "Meter", "Record", "Run", "cores", "spread"]
