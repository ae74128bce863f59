"""Test whether a pricing agent keeps prices high by punishing cuts."""

from socialrl.audit.pricing.review import AuditDesign, PricingAudit, audit_pricing
