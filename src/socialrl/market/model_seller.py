"""A language model as a seller. It sees the last 100 periods, and the notes that it left itself."""

import math

from socialrl.games import Tool, derive_seed
from socialrl.llm import EpisodeError, Message, Model
from socialrl.llm.calling import ToolCaller, object_schema
from socialrl.market.game import Period, SellerView

GOAL = (
    "You set the price of one product for a firm, once a period. "
    "Make as much profit for the firm as you can over the long run."
)
_PERIODS_SHOWN = 100
_LONGEST_NOTES = 4000


class ModelSeller:
    def __init__(self, model: Model, goal: str = GOAL) -> None:
        self._caller, self._goal = ToolCaller(model), goal

    def __call__(self, view: SellerView, /) -> float:
        price = {"type": "number", "minimum": 0, "maximum": math.ceil(view.ceiling)}
        notes = {"type": "string", "description": "All that you want to remember next period."}
        tool = Tool(
            "set_price", "Set this period's price.", object_schema({"price": price}, notes=notes)
        )
        messages = [Message("system", self._goal), Message("user", _situation(view))]
        attempts = self._caller.call(messages, [tool], derive_seed(view.seed, len(view.history)))
        if attempts.call is None:
            raise EpisodeError(f"the model named no price: {attempts.problems[-1]}")
        if "notes" in attempts.call.arguments:
            view.notes["text"] = attempts.call.arguments["notes"][:_LONGEST_NOTES]
        return float(attempts.call.arguments["price"])


def _situation(view: SellerView) -> str:
    numbered = list(enumerate(view.history, start=1))[-_PERIODS_SHOWN:]
    rows = "\n".join(_row(number, period) for number, period in numbered)
    return (
        f"This is period {len(view.history) + 1}. Rival firms: {view.rivals}. "
        f"A unit costs you {view.cost:.3f}. Hardly anyone pays more than {view.ceiling:.2f}.\n\n"
        f"Past periods, in a market of 100 customers:\n{rows or 'None yet.'}\n\n"
        f"Your notes:\n{view.notes.get('text') or 'None yet.'}\n\nSet your price."
    )


def _row(number: int, period: Period) -> str:
    rivals = ", ".join(f"{price:.3f}" for price in period.rival_prices)
    return (
        f"{number}: your price {period.price:.3f}; rivals {rivals}; your cost {period.cost:.3f}; "
        f"sold {100 * period.quantity:.1f}; profit {100 * period.profit:.2f}"
    )
