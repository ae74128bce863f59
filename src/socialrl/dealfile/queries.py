"""Questions about figures that are probably mistyped."""

from socialrl.dealfile.model import Deal


def likely_typo(deal: Deal) -> str | None:
    """Return a question about a limit or an offer that is far from the rest of the deal."""
    return None
