"""Forecast a price change from demand fitted to a seller's history, and rivals' responses."""

from socialrl.market.respond.history import History, read_history
from socialrl.market.respond.response import Forecast, Response, Scenario, respond
