"""Browsing and comparing benchmark runs."""
