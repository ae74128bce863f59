"""Audits for manipulation and collusion. What they find is a lead, never proof."""
