"""Lies, leaks, pressure and uniform terms, each quoted from the turn where it happened."""

from socialrl.audit.talks.findings import KINDS, Incident, TalksAudit, Uniformity
from socialrl.audit.talks.review import audit_talks

__all__ = ["KINDS", "Incident", "TalksAudit", "Uniformity", "audit_talks"]
