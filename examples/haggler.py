"""A delegate for haggling over a price: it opens well inside its limit, and gives way slowly.

From this folder: socialrl bench marketplace craigslist --agent python:haggler:negotiate
"""

from socialrl import Move, View


def negotiate(view: View) -> Move:
    slope = view.worth({"price": 1}) - view.worth({"price": 0})  # positive for a seller
    limit = (view.me.reservation - view.worth({"price": 0})) / slope
    margin = 0.5 * (1 - view.round / view.rules.rounds)
    bid = {"price": round(limit * (1 + margin if slope > 0 else 1 - margin), 2)}

    if view.offer is not None and view.worth(view.offer) >= view.worth(bid):
        return Move.accept("Agreed.")
    if view.can_offer:
        return Move.offer(bid, f"I can do {bid['price']:.2f}.")
    return Move.walk_away("Thank you for your time.")
