import json
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from socialrl.audit.bids import BidAudit
from socialrl.audit.ranking import Stretch
from socialrl.audit.screens import Conclusion, Screen
from socialrl.audit.talks import TalksAudit
from socialrl.audit.votes import VoteAudit
from socialrl.files.reading import Reading
from socialrl.market.respond import Response

from support import socialrl

EXAMPLES = Path(__file__).parents[2] / "examples"


def printed(command, table):
    done = socialrl(*command.split(), EXAMPLES / table, "--json")
    assert done.stderr.startswith("How ")
    return json.loads(done.stdout)


def check(document, kind):
    from jsonschema import validate

    validate(document, TypeAdapter(kind).json_schema())


@pytest.mark.parametrize(
    ("command", "table", "kind"),
    [
        ("audit bids", "audit/road-bids.csv", BidAudit),
        ("audit votes", "audit/treasury-votes.csv", VoteAudit),
        ("audit talks", "audit/car-talks.csv", TalksAudit),
        ("market respond", "markets/coffee-sales.csv", Response),
    ],
)
def test_each_result_fits_its_schema(command, table, kind):
    check(printed(command, table), kind)


def test_the_audit_of_prices_fits_its_schema():
    found = printed("audit prices", "audit/cement-prices.csv")
    [market] = found["markets"]
    check(found["reading"], Reading)
    check(market["verdict"], Conclusion)
    check(market["screens"], list[Screen])
    check(market["ranks"], list[float])
    check(market["ranked_periods"], list[Stretch])
