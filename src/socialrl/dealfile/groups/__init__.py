"""Deal files for 3 to 10 parties who vote. docs/negotiating/group-plans.md has the format."""

from socialrl.dealfile.groups.model import GroupDeal, Motion
from socialrl.dealfile.groups.reader import deal_or_group_from, parse_group, read_group

__all__ = ["GroupDeal", "Motion", "deal_or_group_from", "parse_group", "read_group"]
