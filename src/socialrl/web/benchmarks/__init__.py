"""Browsing and comparing benchmark runs."""

from socialrl.web.benchmarks.routes import router

__all__ = ["router"]
