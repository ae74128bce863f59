"""Where scenarios come from: seeded generators, and readers of other people's files."""

from socialrl.domains.splits import DOMAINS, PAPER_DOMAINS, Split, generate

__all__ = ["DOMAINS", "PAPER_DOMAINS", "Split", "generate"]
