"""`socialrl audit`"""

from socialrl.cli.audit import pricing, screens, talks, votes
from socialrl.cli.commands import new_app

app = new_app(
    "audit",
    "Look for lies, pressure and collusion.",
    *(talks.talks, votes.votes, pricing.pricing, screens.prices, screens.bids),
)
