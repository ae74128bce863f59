"""What happens if I change my price? Demand fitted to a seller's history, and rivals' answers."""

from socialrl.market.respond.history import History, read_history
from socialrl.market.respond.response import Forecast, Response, Scenario, respond

__all__ = ["Forecast", "History", "Response", "Scenario", "read_history", "respond"]
