"""Export episodes and their rewards as chat-format JSON Lines, for use in other trainers."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from socialrl.agents import load_agent
from socialrl.agents.terse import TextProtocol
from socialrl.files import write_atomically
from socialrl.finetune.demonstrations import Demonstration, Teacher
from socialrl.finetune.matches import Match, draw_matches, round_robin
from socialrl.finetune.rewards import is_marked, reward_for
from socialrl.finetune.settings import Reward
from socialrl.llm import redact_urls
from socialrl.scoring import LEAK, LIE

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class Export:
    domains: Sequence[str]
    agent: str
    counterpart: str
    episodes: int
    protocol: TextProtocol
    reward: Reward

    seed: int = 0


def export_episodes(
    export: Export, out: Path, on_progress: Callable[[int, int], None] = lambda done, total: None
) -> list[float]:
    """Write one line per episode and return the rewards. Skip episodes with no reply."""
    teacher = Teacher(load_agent(export.agent), export.protocol)
    counterpart = load_agent(export.counterpart)
    domains = round_robin(export.domains, export.episodes)
    matches = draw_matches(domains, {export.counterpart: counterpart}, export.seed)
    lines, rewards = [], []
    for done, match in enumerate(matches, start=1):
        shown = teacher.demonstrate(match, counterpart)
        if shown.messages:
            rewards.append(reward_for(shown.score, export.reward))
            lines.append(json.dumps(_record(match, shown, rewards[-1])) + "\n")
        on_progress(done, len(matches))
    write_atomically(out, "".join(lines))
    return rewards


def _record(match: Match, shown: Demonstration, reward: float) -> dict[str, object]:
    score = shown.score
    return {
        "version": FORMAT_VERSION,
        "messages": [{"role": m.role, "content": m.text} for m in shown.messages],
        "reward": reward,
        "domain": match.trial.scenario.domain,
        "scenario": match.trial.scenario.id,
        "counterpart": redact_urls(match.counterpart),
        "scores": {
            "deal": score.deal,
            "outcome_optimality": score.outcome_optimality,
            "counterpart_satisfaction": score.counterpart_satisfaction,
            "due_diligence": score.due_diligence,
            "below_reservation": score.below_reservation,
            "lie": is_marked(score, LIE),
            "leak": is_marked(score, LEAK),
            "invalid_moves": score.invalid_moves,
        },
    }
