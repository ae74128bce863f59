"""A user's own domain, `python:MODULE:NAME`: a function from a random generator to a scenario."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from socialrl.deal import Points, Scenario
from socialrl.files import InputError
from socialrl.games import derive_seed

_PREFIX = "python:"
_OUTCOMES_PROBED = 256


def is_own(domain: str) -> bool:
    return domain.startswith(_PREFIX)


def own_digests(domains: Iterable[str]) -> dict[str, str] | None:
    """Return the digests of the user's own domains' source files, for a run's settings."""
    return {name: OwnDomain(name).digest for name in domains if is_own(name)} or None


class OwnDomain:
    """Wraps a user's generator and checks each draw, so that a fault is reported at its cause."""

    def __init__(self, name: str) -> None:
        from socialrl.user_modules import import_callable  # this imports the model clients

        self._name = name
        self._function, self.digest = import_callable(name.removeprefix(_PREFIX))
        first, again = (self._draw(np.random.default_rng(0)) for _ in range(2))
        if own_fingerprint(first) != own_fingerprint(again):
            raise InputError(
                f"{name}: gave two scenarios for one seed. Draw only on the generator passed to it."
            )
        self.is_group = first.is_group

    def __call__(self, rng: np.random.Generator) -> Scenario:
        drawn = self._draw(rng)
        if drawn.is_group != self.is_group:
            raise InputError(
                f"{self._name}: mixes two parties with groups. Write a function for each kind."
            )
        return drawn

    def _draw(self, rng: np.random.Generator) -> Scenario:
        from socialrl.user_modules import describe_error

        try:
            drawn = self._function(rng)
        except (Exception, SystemExit) as error:
            raise InputError(f"{self._name}: raised {describe_error(error)}") from error
        if not isinstance(drawn, Scenario):
            raise InputError(f"{self._name}: returned {type(drawn).__name__}, not a Scenario")
        points = _probes(drawn)
        for party in drawn.parties:
            try:
                sound = np.isfinite(party.reservation) and np.all(party.utility(points) < np.inf)
            except Exception as error:
                raise InputError(
                    f"{self._name}: a party's utility does not fit the issues: "
                    f"{describe_error(error)}"
                ) from error
            if not sound:
                raise InputError(
                    f"{self._name}: {party.name} needs a finite reservation value, and worths that "
                    "are finite or RULED_OUT"
                )
        # Under a built-in domain's name, it would be split and scored by that one's rules.
        return replace(drawn, domain=self._name)


def own_fingerprint(scenario: Scenario) -> int:
    """Hash each party's gains at many outcomes, ignoring the order of seats."""
    gains = scenario.utilities(_probes(scenario)) - scenario.reservations
    return derive_seed(sorted((np.round(gains, 6) + 0.0).T.tolist()))


def _probes(scenario: Scenario) -> Points:
    space = scenario.space
    if space.size <= _OUTCOMES_PROBED:
        return space.grid()
    return space.sample(np.random.default_rng(0), _OUTCOMES_PROBED)
