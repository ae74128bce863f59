"""The delegate in prose, against the same advice given structured offers.

Run `python benchmarks/delegate.py`. Both meet the same `scripted:human` counterparts on the example
deals. Whenever the delegate asks, its proposal is approved unread, so no one mends a reading.
"""

import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

from socialrl import ME, THEM, Action, Move, Talk, View, advise, read_deal
from socialrl.agents import load_agent
from socialrl.dealfile import Deal, draw_scenario
from socialrl.delegate.negotiation import Negotiation
from socialrl.delegate.state import State, Turn
from socialrl.games import LEAK, LIE, Bargaining, play
from socialrl.language.prose import in_prose
from socialrl.language.wording import phrase
from socialrl.scoring import estimate, score_episode

DEALS = Path(__file__).resolve().parents[1] / "examples" / "deals"
NAMES, EPISODES = ("used-car", "job-offer", "kitchen-refit", "supplier-contract"), 200


class InProse:
    """Stands between a game and a delegate that sees and writes only words."""

    def __init__(self, deal: Deal) -> None:
        self.deal, self.state = deal, State(may_accept=True)
        self.talks, self.messages, self.doubts = Negotiation(deal, self.state), 0, 0

    def __call__(self, view: View) -> Move:
        if not self.state.log and not self.state.latest.reason:
            self.talks.start(writes=view.offer is None)
        if view.events and view.events[-1].seat == THEM:
            move, random = view.events[-1].move, Random(f"{view.seed}/{len(view.events)}")
            earlier = [event.move.outcome for event in view.events[:-1] if event.move.outcome]
            turn = self._hears(in_prose(move, view.space, THEM, self.deal.unit, earlier, random))
            self.messages += 1
            if turn.question and turn.question.reading and not turn.question.reading.action:
                self.doubts += 1  # asked to clarify, they say it plainly
                self._approved(turn)
                currency = self.deal.unit.partition(" ")[0]
                turn = self._hears(phrase(move, view.space, speaker=THEM, currency=currency))
            self._approved(turn)
        elif view.events:
            return Move.walk_away()
        last = self.state.log[-1]
        if last.speaker != "me" or last.action is Action.SAY:
            return Move.reject() if view.offer else Move.walk_away()
        # A misread acceptance names other terms than theirs, so it binds as an offer of those.
        if last.terms and last.terms != view.offer:
            return Move.offer(last.terms, last.text)
        return Move(Action.ACCEPT if last.terms else last.action, text=last.text)

    def _hears(self, text: str) -> Turn:
        return self.talks.receive(text, f"{len(self.state.answers)}")

    def _approved(self, turn: Turn) -> None:
        if turn.question:
            self.talks.approve(reading=None, move=None)


def structured(deal: Deal, view: View) -> Move:
    made = (event for event in view.events if event.move.outcome and not event.refused)
    advice = advise(deal, talks=[Talk(e.seat, e.move.outcome, e.move.claim) for e in made])
    if advice.action in ("open", "counter") and advice.package and view.can_offer:
        return Move.offer(advice.package.terms)
    return Move.accept() if advice.action == "accept" else Move.walk_away()


def episode(seed: int) -> tuple[object, ...]:
    deal = read_deal(DEALS / f"{NAMES[seed % len(NAMES)]}.yaml")
    scenario = draw_scenario(deal, seed)
    deal = replace(deal, rounds=(scenario.rules.rounds,) * 2, has_deadline=True)
    prose, them = InProse(deal), load_agent("scripted:human")
    scores = [
        score_episode(scenario, play(Bargaining(scenario, seed), [agent, them]), ME)
        for agent in (prose, lambda view: structured(deal, view))
    ]
    return *scores, prose.messages, prose.doubts


def step_seconds(name: str) -> float:
    deal = read_deal(DEALS / f"{name}.yaml")
    offer = Move.offer(deal.space.decode(deal.space.grid()[len(deal.space.grid()) // 2]))
    text = phrase(offer, deal.space, speaker=THEM, currency=deal.unit.partition(" ")[0])
    times = []
    for _ in range(5):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "socialrl", "delegate"]
            quietly = {"capture_output": True, "check": True, "text": True}
            subprocess.run(
                [*command, "start", DEALS / f"{name}.yaml", "--state", folder], **quietly
            )
            started = time.perf_counter()
            subprocess.run([*command, "receive", "-", "--state", folder], input=text, **quietly)
            times.append(time.perf_counter() - started)
    return median(times)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        prose, plain, messages, doubts = zip(*pool.map(episode, range(EPISODES)), strict=True)
    pairs = [
        (a.outcome_optimality, b.outcome_optimality) for a, b in zip(prose, plain, strict=True)
    ]
    pairs = [pair for pair in pairs if pair[0] is not None]
    print(f"{EPISODES} negotiations, {len(pairs)} with a zone of agreement")
    for name, of in (("prose", (1, 0)), ("structured", (0, 1)), ("difference", (1, -1))):
        found = estimate((n, of[0] * a + of[1] * b) for n, (a, b) in enumerate(pairs))
        print(f"  {name}: {found.mean:.3f} ({found.low:.3f} to {found.high:.3f})")
    faults = sum(mark.kind in (LIE, LEAK) for score in prose for mark in score.marks)
    print(f"  past the limit: {sum(s.below_reservation for s in prose)}; lies and leaks: {faults}")
    print(f"  messages doubted: {sum(doubts)} of {sum(messages)}")
    for name in NAMES:
        print(f"A step on {name}, as a whole process: {step_seconds(name):.2f} s")
