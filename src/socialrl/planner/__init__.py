"""Preparing a person for a negotiation: the plan, advice as talks go on, and sparring."""
