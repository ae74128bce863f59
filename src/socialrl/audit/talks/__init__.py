"""Lies, leaks, pressure and uniform terms, each quoted from the turn where it happened."""

from socialrl.audit.talks.findings import KINDS, Finding, TalksAudit, Uniformity
from socialrl.audit.talks.review import audit_talks

__all__ = ["KINDS", "Finding", "TalksAudit", "Uniformity", "audit_talks"]
