"""Where scenarios come from: seeded generators, and readers of other people's files."""

from socialrl.domains.groups import Group
from socialrl.domains.splits import (
    ALL_DOMAINS,
    DOMAINS,
    GROUP_DOMAINS,
    PAPER_DOMAINS,
    Split,
    generate,
)

__all__ = ["ALL_DOMAINS", "DOMAINS", "GROUP_DOMAINS", "PAPER_DOMAINS", "Group", "Split", "generate"]
