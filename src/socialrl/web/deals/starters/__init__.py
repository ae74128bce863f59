"""The short forms from which a deal starts."""

from socialrl.web.deals.starters import job, supplier, trades
from socialrl.web.deals.starters.common import Starter

STARTERS = {
    "price": trades.PRICE,
    "job": job.JOB,
    "supplier": supplier.SUPPLIER,
    "purchase": trades.PURCHASE,
    "sale": trades.SALE,
}

__all__ = ["STARTERS", "Starter"]
