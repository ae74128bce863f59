"""The plan as it would be for someone who needs the deal less, or more."""

from collections.abc import Iterator

import numpy as np

from socialrl.dealfile.model import Need
from socialrl.planner.decisions import Decision
from socialrl.planner.outlook import Outlook
from socialrl.planner.position import SAMPLE
from socialrl.planner.results import Strategy, StrategyName
from socialrl.scoring import Estimate

_APPROACHES: dict[StrategyName, Need] = {"firm": "low", "balanced": "normal", "quick": "high"}


def strategies(advised: Outlook) -> Iterator[Strategy]:
    yield _summary("advised", advised)
    for name, need in _APPROACHES.items():
        is_advised = need == advised.decision.need
        yield _summary(name, advised if is_advised else Outlook(Decision(advised.position, need)))


def _summary(name: StrategyName, outlook: Outlook) -> Strategy:
    endings, ladder, mean = outlook.endings, outlook.ladder(), outlook.gain
    errors = endings.net_gains(outlook.position.deal.cost_per_round) - mean
    margin = 1.96 * float(np.sqrt(abs(endings.chances @ errors**2) / SAMPLE))
    return Strategy(
        name=name,
        first_offer=ladder[0] if ladder else None,
        expected_gain=Estimate(mean, mean - margin, mean + margin),
        no_deal=1 - endings.deal_chance,
        rounds=float(endings.chances @ endings.offers),
        ladder=ladder,
        need=outlook.decision.need,
    )
