"""A plan, as plain data. Gains are over walking away, in the deal's unit."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Literal

from pydantic import WithJsonSchema

from socialrl.deal import Outcome, Value
from socialrl.dealfile.model import Need
from socialrl.planner.bidding import Bid
from socialrl.planner.ending import Ending
from socialrl.planner.field import Field
from socialrl.planner.script import Script
from socialrl.scoring import Estimate

StrategyName = Literal["advised", "firm", "balanced", "quick"]
AnswerKind = Literal["accept", "good offer", "offer", "poor offer", "offer stands", "no deal"]


@dataclass(frozen=True)
class Package:
    terms: Outcome
    gain: Annotated[float, WithJsonSchema({"type": ["number", "null"]})]
    """The gain over walking away. With a broken must-have it is −∞, which JSON gives as null."""
    acceptable: float
    """The chance that it beats their walk-away point. They may still hold out for more."""


@dataclass(frozen=True)
class Step:
    """One of my moves in the decision tree."""

    action: Literal["offer", "accept", "wait", "walk away"]
    package: Package | None
    expected_gain: float
    answers: tuple["Answer", ...] = ()
    threshold: Package | None = None
    """Accept their answer if it gains me as much as this. With None, accept none short of mine."""


@dataclass(frozen=True)
class Answer:
    kind: AnswerKind
    """Offers are told apart by what they gain me. With "offer stands" they stop haggling, and I
    take their last offer. "no deal" is leaving, or time running out."""
    probability: float
    """Its chance, given the step that it answers."""
    expected_gain: float
    package: Package | None = None
    """A typical offer of this kind."""
    next: Step | None = None
    """None where talks are over, or the tree stops."""


@dataclass(frozen=True)
class Strategy:
    name: StrategyName
    first_offer: Package | None
    expected_gain: Estimate
    no_deal: float
    rounds: float
    """The mean number of further proposals."""
    ladder: tuple[Package, ...] = ()
    """Its offers in turn. There are none where it accepts at once."""
    need: Need = "normal"
    """The `need` in the deal file that makes this the advice."""


@dataclass(frozen=True)
class Opening:
    """One of up to three packages that are worth about the same to me."""

    package: Package
    preferred: float
    """The chance that they like this one best."""
    reveals: "Shift | None"
    """What their liking it best would say."""


@dataclass(frozen=True)
class Shift:
    guess: str
    before: float | str
    after: float | str
    """A date is an ISO string."""


@dataclass(frozen=True)
class Trade:
    """A concession on one issue that is cheap for me and dear to them."""

    issue: str
    start: Value
    end: Value
    costs_me: float
    gains_them: float
    chance_worthwhile: float
    """The chance that it gains them more than it costs me."""


@dataclass(frozen=True)
class Assumption:
    """One guess, and the plan if it lay in the lowest or the highest third of its range."""

    guess: str
    low: float | str
    high: float | str
    """A date is an ISO string."""
    worth_knowing: float
    """What knowing the third would add to the expected gain."""
    offer_if_low: Package | None
    offer_if_high: Package | None
    gain_if_low: float
    gain_if_high: float
    changes_advice: bool


@dataclass(frozen=True)
class Gap:
    """Why no deal can pay, and the least that would change that."""

    size: float
    """How much worse than no deal `closest` is for the side that it fails, at best."""
    closest: Outcome | None
    """The closest package at their limit; if none is open to me, the closest within mine."""
    changes: tuple[Shift, ...]
    """Each of these alone would open a zone; the smallest first. One is "my walk-away point"."""


@dataclass(frozen=True)
class Advice:
    action: Literal["open", "accept", "counter", "wait", "withdraw", "walk away", "closed"]
    package: Package | None
    reason: str
    script: Script | None = None
    """Words for the move."""
    ending: Ending | None = None
    """How the talks ended, where the action is "closed"."""


@dataclass(frozen=True)
class Plan:
    advice: Advice
    simulations: int
    zone_probability: float
    deal_probability: float
    expected_gain: float
    openings: tuple[Opening, ...]
    """My next offer first, or the one to accept or wait on. Empty where no deal can pay."""
    aim: Package | None
    """A good result within reach: better than two deals in three, or else the typical deal."""
    deal_gains: tuple[float, float, float] | None
    """The 10th, 50th and 90th percentile of my gain, where there is a deal."""
    walk_away: tuple[Package, ...]
    """Up to three packages that are only just better than no deal."""
    packages: tuple[Package, ...]
    """The packages that the map shows."""
    their_limit: tuple[float, float, float]
    """Those percentiles of the most that they could give me, which is negative with no zone.
    For a lone amount it is my gain at their limit, whether or not that breaks a must-have."""
    trades: tuple[Trade, ...]
    tree: Step
    ladder: tuple[Package, ...]
    """My offers in turn, for as long as they keep saying no."""
    strategies: tuple[Strategy, ...]
    assumptions: tuple[Assumption, ...]
    """The guess most worth finding out comes first."""
    gap: Gap | None
    notes: tuple[str, ...]
    """What the reader should know, such as that beliefs were widened or history was used."""
    _: KW_ONLY
    rivals: Field | None = None
    """Where several counterparts could meet my need, how they compare."""
    bids: tuple[Bid, ...] = ()
    """Where others bid against me, the chance of winning at each bid."""
