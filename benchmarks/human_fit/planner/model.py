"""Simulated people in real people's places: the shipped `reply`, with a drawn limit."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from human_fit.planner.answers import ACCEPTS, BUYER, CAMPER, GOES_ON, Answers
from socialrl.dealfile import Guess
from socialrl.strategy.arrays import Array
from socialrl.strategy.counterpart import (
    Habits,
    People,
    Reply,
    Turn,
    draw_people,
    reply,
    scale_of,
    tiring,
    usual_room,
)

# A recorded move may be misread, so no simulated person is ever ruled out.
_MISREAD = 0.04
CROWD = Habits(splitting=0.31, reciprocity=0.48, unevenness=0.45, tolerance=1.53)
"""The shipped habits, but with the fitted values of those that real markets replace."""


@dataclass(frozen=True)
class Model:
    """The habits, and round assumptions for what a plan would take from its deal file."""

    habits: Habits = CROWD
    buyer: tuple[float, float, float] = (0.6, 0.9, 1.2)
    """The lowest, likeliest and highest limit, as shares of the listing."""
    seller: tuple[float, float, float] = (0.4, 0.65, 0.95)
    camper: tuple[float, float, float] = (0.14, 0.35, 0.55)
    """The same, as shares of all the points."""
    rounds: float = 12.0
    errors: tuple[float, float] = (0.04, 0.06)
    """The standard deviation of a recorded counter-offer about the model's: prices, then points."""


class Crowd(NamedTuple):
    """Each is [row, simulated person], or broadcasts to that."""

    people: People
    limit: Array
    """Its worth."""
    room: Array


class Replay(NamedTuple):
    """Each is [row, simulated person]."""

    accepts: Array
    weight: Array
    """How well they would have given this person's earlier answers."""
    likelihood: Array
    """The same for this answer."""


def draw_crowd(model: Model, rows: Answers, seed: int, copies: int) -> Crowd:
    """Draw the same people for every row. Their limits are stratified, and shifted by person."""
    rng = np.random.default_rng(seed)
    people = draw_people(model.habits, rng, copies)
    shifts = rng.random(rows.person.max() + 1)[rows.person, None]
    limit, room = (np.arange(copies) + shifts) / copies, np.empty_like(shifts)
    for role, (low, likely, high) in enumerate([model.buyer, model.seller, model.camper]):
        at, sign = rows.role == role, -1 if role == BUYER else 1
        limit[at] = sign * Guess("limit", low, high, likely).at(limit[at])
        room[at] = usual_room(high - low, 0 if role == CAMPER else 1)
    return Crowd(people, limit, room)


def answer(model: Model, crowd: Crowd, seen: Answers) -> Reply:
    """Answer offers whose amounts are [row, simulated person] or [row, 1]."""
    opened, first = ~np.isnan(seen.opening[:, 0]), np.isnan(seen.conceded[:, 0])
    opening, asking = (
        np.where(
            opened[:, None], np.maximum(own - crowd.limit, 0), crowd.people.ambition * crowd.room
        )
        for own in (seen.opening, seen.asking)
    )
    offered, scale = seen.offered - crowd.limit, scale_of(opening, crowd.room)
    last = tiring(model.habits, model.rounds, np.arange(seen.number.max()) + 1)[seen.number - 1]
    replies = np.empty((len(Reply._fields), *offered.shape))
    for is_first, has_opened in set(zip(first, opened, strict=True)):
        at = (first == is_first) & (opened == has_opened)
        conceded = None if is_first else seen.conceded[at]
        turn = Turn(offered[at], asking[at], scale[at], conceded, last[at], has_opened)
        replies[:, at] = reply(model.habits, crowd.people, turn)
    return Reply(*replies)


def replay(model: Model, crowd: Crowd, rows: Answers) -> Replay:
    seen = rows.take(np.s_[:, None])
    replied = answer(model, crowd, seen)
    error = np.where(seen.role == CAMPER, model.errors[1], model.errors[0])
    miss = (replied.asking + crowd.limit - seen.counter) / error
    density = np.where(
        np.isnan(seen.counter), 1, np.exp(-(miss**2) / 2) / (error * np.sqrt(2 * np.pi))
    )
    chance = np.select(
        [seen.answer == ACCEPTS, seen.answer == GOES_ON],
        [replied.accepts, replied.counters * density],
        1 - replied.accepts - replied.counters,
    )
    likelihood = (1 - _MISREAD) * chance + _MISREAD / 3
    # As in a plan, nobody has made an offer that is past their own limit.
    weight = np.where(seen.opening < crowd.limit, _MISREAD, 1.0)
    for count in range(1, rows.earlier.max() + 1):
        at = np.flatnonzero(rows.earlier == count)
        weight[at] = weight[at - 1] * likelihood[at - 1]
    return Replay(replied.accepts, weight, likelihood)
