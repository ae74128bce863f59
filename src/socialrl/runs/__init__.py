"""The run store and the cost meter."""

from socialrl.runs.cost import Cost, Meter
from socialrl.runs.store import Record, Run
