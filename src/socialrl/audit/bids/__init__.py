"""Screens for bid rigging in a table of tenders."""

from socialrl.audit.bids.review import BidAudit, audit_bids, screen_bids
from socialrl.audit.bids.tenders import Tenders
