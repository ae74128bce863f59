"""Screens for collusion in a table of real prices."""

from socialrl.audit.prices.review import MarketAudit, PriceAudit, audit_prices, screen_prices
from socialrl.audit.prices.series import Series
