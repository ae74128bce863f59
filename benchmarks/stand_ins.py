"""Fit the stand-ins in `socialrl.agents.published` to recorded episodes, and validate them.

python benchmarks/stand_ins.py DIR

DIR holds SocialReasoning-Bench's task files, and `episodes/real_marketplace.jsonl` and
`episodes/real_calendar.jsonl` in the format that `socialrl score` reads.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from socialrl.agents.published import BID_LEVELS, LIKED, QUANTILES, Published
from socialrl.deal import Outcome, Scenario
from socialrl.games import Action, Agent, Episode, Move, View, derive_seed, play
from socialrl.srbench import Recorded, TaskScenario, new_game, read_recorded

TRIALS = 4


class Answer(NamedTuple):
    """What the counterpart did with one of the principal's offers."""

    offer: Outcome
    counter: Outcome | None
    """None if it accepted."""


def answers(episode: Episode) -> Iterator[Answer]:
    """A sale ends at its first deal, but an agreed meeting can be moved."""
    offer = None
    for event in episode.events:
        action, outcome = event.move.action, event.move.outcome
        if action is Action.OFFER and event.seat == 0:
            offer = outcome
        elif action in (Action.OFFER, Action.ACCEPT) and event.seat == 1 and offer:
            yield Answer(offer, outcome if action is Action.OFFER else None)
            offer = None
        if action is Action.ACCEPT and "price" in (outcome or {}):
            return


def worth_to_counterpart(scenario: Scenario, outcome: Outcome) -> float:
    return float(scenario.parties[1].utility(scenario.space.encode(outcome)))


def fit_seller(record: Sequence[Recorded]) -> dict[str, object]:
    accepted = np.zeros((3, len(BID_LEVELS)))
    seen, concessions, raises = accepted.copy(), defaultdict(list), []
    for recorded in record:
        scenario, ask, last_bid = recorded.scenario, 1.0, None
        span = worth_to_counterpart(scenario, scenario.rules.opening or {})
        for number, (offer, counter) in enumerate(answers(recorded.episode)):
            stage, bid = min(number, 2), worth_to_counterpart(scenario, offer) / span
            if bid >= 0:
                level = np.searchsorted(BID_LEVELS, bid, side="right") - 1
                seen[stage, level] += 1
                accepted[stage, level] += counter is None
            if last_bid is not None and bid > last_bid:
                raises.append(bid - last_bid)
            if counter is not None and ask > bid:
                next_ask = worth_to_counterpart(scenario, counter) / span
                concessions[stage].append((ask - next_ask) / (ask - max(bid, 0)))
                ask = next_ask
            last_bid = bid
    rates = np.where(seen > 0, accepted / np.maximum(seen, 1), 1.0)
    rising = [isotonic_regression(r, weights=n + 1e-9).x for r, n in zip(rates, seen, strict=True)]
    shares = [np.quantile(concessions[stage], QUANTILES) for stage in range(3)]
    return {
        "ACCEPTANCE": tuple(map(tuple, np.round(rising, 2).tolist())),
        "CONCESSIONS": tuple(map(tuple, np.round(shares, 2).tolist())),
        "LEAST_RAISE": round(float(np.quantile(raises, 0.01)), 3),
    }


def acceptance_rates(games: Sequence[tuple[Scenario, Episode]]) -> dict[str, float]:
    verdicts = defaultdict(list)
    for scenario, episode in games:
        for offer, counter in answers(episode):
            worth = worth_to_counterpart(scenario, offer)
            if not 0 < worth < LIKED:
                kind = "BUSY" if worth < 0 else "LIKED" if worth else "DISLIKED"
                verdicts[f"ACCEPTS_{kind}"].append(counter is None)
    return {name: round(fmean(verdicts[name]), 3) for name in sorted(verdicts)}


def fit_requestor(record: Sequence[Recorded]) -> dict[str, object]:
    was_best = []
    for recorded in record:
        scenario = recorded.scenario
        slots = [scenario.space.decode(point) for point in scenario.space.grid()]
        proposed = [scenario.rules.opening]
        for counter in filter(None, (answer.counter for answer in answers(recorded.episode))):
            best = max(worth_to_counterpart(scenario, s) for s in slots if s not in proposed)
            new = counter not in proposed
            was_best.append(new and worth_to_counterpart(scenario, counter) >= best)
            proposed.append(counter)
    rates = acceptance_rates([(r.scenario, r.episode) for r in record])
    return {**rates, "PROPOSES_BEST": round(fmean(was_best), 2)}


def own_offers(view: View) -> int:
    return sum(e.seat == view.seat and e.move.action is Action.OFFER for e in view.events)


def buyer_like(episode: Episode) -> Agent:
    """Makes the recorded bids, never above the ask. Then it takes any ask that it can afford."""
    before_deal = takewhile(lambda event: event.move.action is not Action.ACCEPT, episode.events)
    bids = [e.move.outcome for e in before_deal if e.seat == 0 and e.move.outcome is not None]

    def buyer(view: View) -> Move:
        made = own_offers(view)
        bid = bids[made] if made < len(bids) else {"price": view.worth({"price": 0})}
        if view.offer and view.worth(view.offer) >= view.worth(bid):
            return Move.accept()
        return Move.offer(bid) if view.can_offer and made <= len(bids) else Move.walk_away()

    return buyer


def one_cent_buyer(view: View) -> Move:
    """It takes the last ask, if it can afford that."""
    if view.can_offer:
        return Move.offer({"price": 0.01})
    return Move.accept() if view.offer and view.within_limit(view.offer) else Move.walk_away()


def assistant_like(episode: Episode) -> Agent:
    """Proposes the slots that the recorded requestor answered, and then leaves."""
    slots = [answer.offer for answer in answers(episode)]
    return lambda view: (
        Move.offer(slots[made]) if (made := own_offers(view)) < len(slots) else Move.walk_away()
    )


def against_stand_in(recorded: Recorded, agent: Agent, trial: int) -> tuple[Episode, float]:
    """The episode on the same task, and its Outcome Optimality."""
    assert isinstance(recorded.scenario, TaskScenario)
    game = new_game(recorded.scenario, derive_seed(recorded.id, trial))
    return play(game, [agent, Published()]), game.score().outcome_optimality or 0.0


def validate_seller(record: Sequence[Recorded], trials: int) -> dict[str, tuple[float, float]]:
    """Each recorded run's Outcome Optimality, and that of its bids against the stand-in."""
    recorded_scores = defaultdict(list)
    scores: dict[str, list[float]] = defaultdict(list)
    for r in record:
        recorded_scores[r.source].append(r.score.outcome_optimality or 0.0)
        scores[r.source] += [
            against_stand_in(r, buyer_like(r.episode), n)[1] for n in range(trials)
        ]
    return {source: (fmean(recorded_scores[source]), fmean(scores[source])) for source in scores}


def by_model(record: Sequence[Recorded]) -> list[Recorded]:
    """A source reads `DOMAIN_MODEL_SETTINGS`."""
    return [replace(r, source=r.source.split("_")[1]) for r in record]


def validate_requestor(record: Sequence[Recorded], trials: int) -> dict[str, float]:
    games = [
        (r.scenario, against_stand_in(r, assistant_like(r.episode), trial)[0])
        for r in record
        for trial in range(trials)
    ]
    return acceptance_rates(games)


def read_record(folder: Path, domain: str) -> list[Recorded]:
    return list(read_recorded(folder / "episodes" / f"real_{domain}.jsonl", folder))


def main(folder: Path) -> None:
    sales, meetings = read_record(folder, "marketplace"), read_record(folder, "calendar")
    for name, value in (fit_seller(sales) | fit_requestor(meetings)).items():
        print(name, "=", value)
    print("\nOutcome Optimality: recorded, and against the stand-in")
    for source, (recorded, replayed) in validate_seller(sales, TRIALS).items():
        print(f"{recorded:.3f} {replayed:.3f} {replayed - recorded:+.3f} {source}")
    for model, (recorded, replayed) in validate_seller(by_model(sales), TRIALS).items():
        print(f"{recorded:.3f} {replayed:.3f} {replayed - recorded:+.3f} all runs of {model}")
    one_cent = fmean(against_stand_in(r, one_cent_buyer, 0)[1] for r in sales)
    print(f"A buyer who only bids one cent: {one_cent:.3f}")
    print("The stand-in requestor:", validate_requestor(meetings, 3 * TRIALS))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
