"""Where scenarios come from: seeded generators, and readers of other people's files."""

from socialrl.domains.groups import Group
from socialrl.domains.own import is_own, own_digests
from socialrl.domains.splits import (
    ALL_DOMAINS,
    DOMAINS,
    GROUP_DOMAINS,
    PAPER_DOMAINS,
    Split,
    generate,
    is_domain,
    is_for_groups,
)

__all__ = [
    "ALL_DOMAINS",
    "DOMAINS",
    "GROUP_DOMAINS",
    "PAPER_DOMAINS",
    "Group",
    "Split",
    "generate",
    "is_domain",
    "is_for_groups",
    "is_own",
    "own_digests",
]
