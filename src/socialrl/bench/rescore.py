"""Score SocialReasoning-Bench episodes that were played elsewhere."""

from dataclasses import dataclass
from pathlib import Path

from socialrl.scoring import Score, Scored, Summary, summarize
from socialrl.srbench import read_recorded


@dataclass(frozen=True)
class Rescored:
    episodes: list[tuple[str | int, Score]]
    """Each id with its score, in the file's order."""
    summary: Summary


def rescore(episodes: Path, tasks: Path) -> Rescored:
    scores, scored = [], []
    for recorded in read_recorded(episodes, tasks):
        scores.append((recorded.id, recorded.score))
        scored.append(Scored(recorded.scenario.id, recorded.scenario.domain, recorded.score))
    return Rescored(scores, summarize(scored))
