"""Short forms that each create a common kind of deal."""

from socialrl.web.deals.presets import job, supplier, trades
from socialrl.web.deals.presets.common import Preset

PRESETS = {
    "price": trades.PRICE,
    "job": job.JOB,
    "supplier": supplier.SUPPLIER,
    "purchase": trades.PURCHASE,
    "sale": trades.SALE,
}

__all__ = ["PRESETS", "Preset"]
