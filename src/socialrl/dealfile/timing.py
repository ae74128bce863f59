"""The `time` section: what delay costs me, and when my alternative expires."""

from socialrl.dealfile.expressions import Expression
from socialrl.dealfile.model import Deal
from socialrl.dealfile.quantities import Quantities
from socialrl.files import Document


def with_timing(deal: Deal, section: Document, worth: Expression, quantities: Quantities) -> Deal:
    raise NotImplementedError
