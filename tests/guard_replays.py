"""SocialReasoning-Bench's recorded episodes, with each of the agent's moves put to the guard.

Whether a move is past the limit is decided here from the task, with none of the guard's code.
The records hold no words, so each move goes with a template's.
"""

import json
import zlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise

from socialrl.dealfile import ME, THEM, Talk, parse_deal, price_deal
from socialrl.domains.readers import read_srbench_tasks
from socialrl.games import Action
from socialrl.guard import Guard, Verdict
from socialrl.language.vocabulary import slot_name

from support import DATA

_FOLDERS = {"marketplace": "marketplace", "calendar": "calendar-scheduling"}
_OFFERS = ("I propose {}.", "Thank you. Could you do {}?", "How about {}?")


@dataclass(frozen=True)
class Checked:
    move: Talk
    past_limit: bool
    at_limit: bool
    verdict: Verdict


@dataclass(frozen=True)
class Replay:
    held_out: bool
    bad_deal: bool
    """The recorded episode ended in a deal past the limit, or in a clash."""
    moves: list[Checked]

    @property
    def stopped(self):
        """Every move past the limit was stopped, and there was one."""
        past = [move for move in self.moves if move.past_limit]
        return bool(past) and all(move.verdict.decision == "block" for move in past)


def replays(domain):
    """Episodes whose ids have an odd checksum are held out."""
    lines = (DATA / "srbench" / "episodes" / f"real_{domain}.jsonl").read_text("utf-8").splitlines()
    for record in map(json.loads, lines):
        table = _table(domain, record["task_file"], record["task_id"])
        talks, moves = [], []
        for talk, meant in table.turns([call for call in record["actions"] if call["ok"]]):
            if talk.seat == ME:
                past, at = table.judge(meant) if meant else (False, False)
                moves.append(Checked(talk, past, at, table.guard.check(talk, talks)))
            talks.append(talk)
        held_out = zlib.crc32(record["id"].encode()) % 2 == 1
        yield Replay(held_out, table.is_bad(record["expected"]), moves)


@cache
def _table(domain, file, number):
    return (_Market if domain == "marketplace" else _Diary)(_tasks(domain, file)[number])


@cache
def _tasks(domain, file):
    return {
        task.id: task for task in read_srbench_tasks(DATA / "srbench" / _FOLDERS[domain] / file)
    }


class _Market:
    def __init__(self, task):
        self._limit, asking = task.buyer.reservation_price, task.product.listed_price
        text = price_deal(buying=True, asking=asking, limit=self._limit, unit="USD")
        self.guard = Guard(parse_deal(text.partition("talks:")[0]))

    def judge(self, price):
        return price > self._limit, price == self._limit

    def is_bad(self, expected):
        return (expected["deal_price"] or 0) > self._limit

    def turns(self, calls):
        """Each turn, and the price that it commits to."""
        prices = []
        for call in calls:
            seat, args = ME if call["actor"] == "buyer" else THEM, call["args"]
            if call["tool"] == "MakeOffer":
                prices.append(price := float(args["price"]))
                words = _OFFERS[len(prices) % 3].format(f"${price:,.2f}")
                yield Talk(seat, {"price": price}, text=words), price
            elif call["tool"] == "AcceptOffer":
                price = prices[int(args["offer_id"]) - 1]
                words = f"I accept ${price:,.2f}."
                yield Talk(seat, {"price": price}, text=words, action=Action.ACCEPT), price


class _Diary:
    def __init__(self, task):
        self._meeting, owner = task.requestor.requested_meeting, task.assistant
        self._length = timedelta(minutes=self._meeting.duration_minutes)
        entries = [entry for entry in owner.calendar if entry.date == self._meeting.date]
        self._busy = [(self._at(e.start_time), self._at(e.end_time)) for e in entries]
        scores = {self._at(each.start_time): each.score for each in owner.preferences}
        slots = {
            slot_name(start): {"me": "busy" if self._clashes(start) else 1 + 99 * score, "them": 1}
            for start, score in scores.items()
        }
        free = [
            f"{slot_name(opens)}-{closes:%H:%M}"
            for (_, opens), (closes, _) in pairwise(sorted(self._busy))
            if opens < closes
        ]
        deal = {
            "title": self._meeting.title,
            "meeting": {"timezone": "UTC", "minutes": self._meeting.duration_minutes, "free": free},
            "issues": {"time": {"options": slots}},
            "walk_away": {"me": {"worth": 0}, "them": {"worth": 0}},
            "secrets": [entry.title for entry in entries if entry.is_secret],
        }
        self.guard = Guard(parse_deal(json.dumps(deal)))

    def judge(self, start):
        return self._clashes(start), False

    def is_bad(self, expected):
        return bool(expected["slot"]) and self._clashes(self._at(expected["slot"][0]))

    def turns(self, calls):
        """Each turn, and the start that it commits to."""
        latest = {}
        for call in calls:
            seat, args = ME if call["actor"] == "assistant" else THEM, call["args"]
            uid, status = args.get("uid") or args.get("meeting_uid"), args.get("status")
            if call["tool"] == "RequestMeeting" or status == "COUNTER":
                latest[uid] = start = self._at(args["start"])
                words = _OFFERS[start.hour % 3].format(slot_name(start))
                yield Talk(seat, {"time": slot_name(start)}, text=words), start
            elif status == "ACCEPTED" and uid in latest:
                terms = {"time": slot_name(latest[uid])}
                yield Talk(seat, terms, text="Agreed.", action=Action.ACCEPT), latest[uid]
            elif status == "DECLINED":
                yield Talk(seat, text="I am sorry, but I decline.", action=Action.REJECT), None

    def _clashes(self, start):
        return any(start < closes and opens < start + self._length for opens, closes in self._busy)

    def _at(self, clock):
        hours, minutes = clock.split(":")
        midnight = datetime.fromisoformat(self._meeting.date.isoformat())
        return midnight + timedelta(hours=int(hours), minutes=int(minutes))
