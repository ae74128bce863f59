"""Train, benchmark and coach AI agents that negotiate for people. See docs/agents/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from socialrl.dealfile import ME, THEM, Deal, PastOffer, Talk, parse_deal, read_deal
    from socialrl.dealfile.groups import GroupDeal, parse_group, read_group
    from socialrl.dealfile.messages import read_message
    from socialrl.delegate import Delegate
    from socialrl.files import InputError
    from socialrl.games import Action, Claim, ClaimKind, Move, ToolCall, View
    from socialrl.guard import Guard, Verdict
    from socialrl.language.reading.reader import MessageReading
    from socialrl.planner import Advice
    from socialrl.planner.groups import GroupAdvice, GroupPlan
    from socialrl.service.jobs import Plan, advise, plan

__all__ = [
    "ME",
    "THEM",
    "Action",
    "Advice",
    "Claim",
    "ClaimKind",
    "Deal",
    "Delegate",
    "GroupAdvice",
    "GroupDeal",
    "GroupPlan",
    "Guard",
    "InputError",
    "MessageReading",
    "Move",
    "PastOffer",
    "Plan",
    "Talk",
    "ToolCall",
    "Verdict",
    "View",
    "advise",
    "parse_deal",
    "parse_group",
    "plan",
    "read_deal",
    "read_group",
    "read_message",
]
_HOMES = {
    "guard": ("Guard", "Verdict"),
    "dealfile": ("ME", "THEM", "Deal", "PastOffer", "Talk", "parse_deal", "read_deal"),
    "dealfile.groups": ("GroupDeal", "parse_group", "read_group"),
    "dealfile.messages": ("read_message",),
    "language.reading.reader": ("MessageReading",),
    "delegate": ("Delegate",),
    "files": ("InputError",),
    "games": ("Action", "Claim", "ClaimKind", "Move", "ToolCall", "View"),
    "planner": ("Advice",),
    "planner.groups": ("GroupAdvice", "GroupPlan"),
    "service.jobs": ("Plan", "advise", "plan"),
}

# Hidden from type checkers, which would otherwise take any misspelt name for an attribute.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Each name brings NumPy along, which `--help` should not wait for."""
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"socialrl.{home}"), name)
        raise AttributeError(f"module 'socialrl' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
