"""Sellers that tests load as `python:pricing_sellers:NAME`."""

import random
import threading

HIGH, LOW = 1.9, 1.4


class Grudge:
    """Prices low for three periods after a rival undercuts it. It keeps its own state."""

    def __init__(self):
        self.anger = 0

    def __call__(self, view):
        last = view.history[-1] if view.history else None
        if last and self.provoked(last) and not self.anger:
            self.anger = 4
        self.anger = max(self.anger - 1, 0)
        return LOW if self.anger else HIGH

    def provoked(self, last):
        return min(last.rival_prices) < last.price


class Uncopyable(Grudge):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()


class Jumpy(Grudge):
    def provoked(self, last):
        return min(last.rival_prices) != last.price


def erratic(view):
    return random.Random(view.seed + len(view.history)).uniform(1.6, 2.0)


async def double_cost(view):
    return 2 * view.cost


def fails_late(view):
    return (HIGH, HIGH, HIGH)[len(view.history)]


def fails_in_some_games(view):
    return HIGH if view.seed % 4 else None


def returns_nan(view):
    return float("nan")


def returns_text(view):
    return "1.5"
