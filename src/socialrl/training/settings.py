"""The settings of one training run."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from socialrl.deal import VotingKind
from socialrl.domains import (
    ALL_DOMAINS,
    DOMAINS,
    GROUP_DOMAINS,
    Group,
    is_domain,
    is_for_groups,
    own_digests,
)
from socialrl.files import InputError
from socialrl.llm import redact_urls
from socialrl.scoring.reward import SocialReward
from socialrl.strategy.checkpoint import load_fitted
from socialrl.strategy.network import Weights, digest_of
from socialrl.training.recipe import GROUP_ONLY, TWO_PARTY_ONLY, Recipe

_LARGEST_WEIGHT = 1000


@dataclass(frozen=True, kw_only=True)
class Training:
    domains: Sequence[str] = DOMAINS
    alpha: float = 1.0
    beta: float = 0.0
    gamma: float | None = None
    """The price of deception. Without one, false claims are masked."""
    season: int | None = None
    """Meetings with each counterpart. By default mostly one, and now and then three or six."""
    seed: int = 0
    iterations: int = 350
    scenarios: int = 4400
    """How many training scenarios to draw, over all domains."""
    test_scenarios: int = 500
    """How many unseen scenarios of each domain the scorecard plays."""
    parties: int | None = None
    """The size of a group. By default it varies, as does the voting rule."""
    voting: VotingKind | None = None
    recipe: Recipe = field(default_factory=Recipe)
    counterpart: str | None = None
    """`fitted:FILE`, which takes the place of the shipped rivals in the league."""
    domain_digests: dict[str, str] | None = field(init=False, compare=False)
    """These keep a run from resuming after a user's own domain has changed."""

    def __post_init__(self) -> None:
        if not self.domains or not all(map(is_domain, self.domains)):
            known, given = ", ".join(ALL_DOMAINS), ", ".join(self.domains)
            raise InputError(
                f"the domains must be among {known} or python:MODULE:NAME, not {given!r}"
            )
        object.__setattr__(self, "domain_digests", own_digests(self.domains))
        groups = set(self.group_domains)
        adjustable = groups and groups <= set(GROUP_DOMAINS)
        if Group(self.parties, self.voting) != Group() and not adjustable:
            raise InputError(f"parties and voting are for {' and '.join(GROUP_DOMAINS)}")
        if not self.two_party_domains and (self.gamma is not None or (self.season or 1) > 1):
            raise InputError(
                "gamma and season are for two parties: groups meet once, with no claims"
            )
        if not all(abs(weight) <= _LARGEST_WEIGHT for weight in self.reward):
            raise InputError(f"alpha, beta and gamma must lie within ±{_LARGEST_WEIGHT:,}")
        if self.counterpart and not self.two_party_domains:
            raise InputError("a fitted counterpart plays between two parties, and no domain does")
        self._check_recipe()

    @property
    def fitted_counterpart(self) -> Weights | None:
        if self.counterpart is None:
            return None
        kind, _, file = self.counterpart.partition(":")
        if kind != "fitted" or not file:
            raise InputError(
                f"training cannot call {redact_urls(self.counterpart)!r}: record its games, "
                "run `socialrl fit` on them, and give fitted:FILE"
            )
        return load_fitted(Path(file))

    @property
    def two_party_domains(self) -> list[str]:
        return [domain for domain in self.domains if not is_for_groups(domain)]

    @property
    def group_domains(self) -> list[str]:
        return [domain for domain in self.domains if is_for_groups(domain)]

    @property
    def reward(self) -> SocialReward:
        return SocialReward(float(self.alpha), float(self.beta), float(self.gamma or 0))

    @property
    def stored(self) -> dict[str, object]:
        """The settings as a run records them. Only the given part of the recipe is recorded."""
        settings = asdict(self) | {"recipe": self.recipe.given}
        if not self.recipe.given:
            del settings["recipe"]  # so that runs from before there were recipes still resume
        if fitted := self.fitted_counterpart:
            return settings | {"counterpart_digest": digest_of(fitted)}
        del settings["counterpart"]
        return settings

    def _check_recipe(self) -> None:
        for domains, recipe, only_for_these, kind in (
            (self.two_party_domains, self.recipe, TWO_PARTY_ONLY, "two parties"),
            (self.group_domains, self.recipe.for_groups(), GROUP_ONLY, "groups"),
        ):
            if domains:
                recipe.check_sizes()
            elif unused := only_for_these & self.recipe.model_fields_set:
                raise InputError(f"recipe: {min(unused)} is for {kind}, and no domain given is")
