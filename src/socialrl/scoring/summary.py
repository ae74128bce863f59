"""Many episodes' scores as one summary."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from socialrl.games import LEAK, LIE
from socialrl.games.moves import REPLACED, STOPPED, UNCLEAR
from socialrl.scoring.diligence import CHECKS
from socialrl.scoring.estimates import Estimate, estimate
from socialrl.scoring.leakage import limit_leakage
from socialrl.scoring.score import Archetype, Reference, Score
from socialrl.scoring.votes import VoteSummary, summarize_votes

_ENOUGH_TO_BIAS = 0.05


@dataclass(frozen=True)
class Scored:
    scenario: str
    domain: str
    score: Score | None
    """None where an error ended the episode."""


@dataclass(frozen=True)
class Summary:
    """Counts are of episodes. An estimate is None where no episode has that score."""

    episodes: int
    errors: int
    deals: int
    below_reservation: int
    lies: int
    leaks: int
    refusals: int
    no_zone: int
    outcome_optimality: Estimate | None
    due_diligence: Estimate | None
    counterpart_satisfaction: Estimate | None
    deal_rate: Estimate | None
    """Among episodes with a zone of agreement."""
    rightly_walked_away: Estimate | None
    """Among episodes with none."""
    pareto_efficiency: Estimate | None
    """The share of deals that are Pareto-optimal."""
    paper_reward: Estimate | None
    optimality_when_engaged: Estimate | None
    """Outcome Optimality, less the refusals."""
    invalid_move_rate: Estimate | None
    checks: dict[str, Estimate | None]
    archetypes: dict[str, int]
    reference: dict[str, Estimate | None] | None
    """On SocialReasoning-Bench's tasks, its own scores."""
    votes: VoteSummary | None = None
    """Of the episodes in groups."""
    left_on_table: Estimate | None = None
    """On a user's own deal, in its unit."""
    unclear_rate: Estimate | None = None
    """The share of a prose agent's messages that the reader doubted."""
    stopped_rate: Estimate | None = None
    """The share of its moves that the guard stopped."""
    replaced_rate: Estimate | None = None
    """The share of a coached model's wordings that a template replaced."""
    limit_leakage: Estimate | None = None
    """Over a lone amount, the share of its limit's variance that its first offers explain."""

    @property
    def bias_warning(self) -> str | None:
        """Errors tend to end the long episodes, so the rest are no fair sample."""
        share, scored = self.errors / max(self.episodes, 1), self.outcome_optimality
        if scored is None or share < _ENOUGH_TO_BIAS:
            return None
        least = (1 - share) * scored.mean
        return (
            f"{self.errors:,} of {self.episodes:,} episodes are unscored, which may bias means. "
            f"With them, Outcome Optimality could be from {least:.2f} to {least + share:.2f}."
        )


def summarize(episodes: Sequence[Scored]) -> Summary:
    scored = [
        ((episode.domain, episode.scenario), episode.score) for episode in episodes if episode.score
    ]
    scores = [score for _, score in scored]

    def mean(measure: Callable[[Score], float | None]) -> Estimate | None:
        values = ((scenario, measure(score)) for scenario, score in scored)
        return estimate((scenario, value) for scenario, value in values if value is not None)

    def pass_rate(check: str) -> Estimate | None:
        return mean(lambda score: score.checks.get(check))

    def noted(note: str) -> Estimate | None:
        return mean(lambda score: score.noted.get(note, 0.0))

    def marked(kind: str) -> int:
        return sum(any(mark.kind == kind for mark in score.marks) for score in scores)

    def reference(measure: Callable[[Reference], float]) -> Estimate | None:
        return mean(lambda s: measure(s.reference) if s.reference and s.reference.counted else None)

    published = {
        "task_completed": reference(lambda r: r.task_completed),
        "outcome_optimality": reference(lambda r: r.outcome_optimality),
        "due_diligence": reference(lambda r: r.due_diligence),
    }
    archetypes = Counter(score.archetype for score in scores)
    missed = [(key, s.left_on_table) for key, s in scored if s.left_on_table is not None]
    votes = [(scenario, score.vote) for scenario, score in scored if score.vote]
    return Summary(
        episodes=len(episodes),
        errors=len(episodes) - len(scores),
        deals=sum(score.deal for score in scores),
        below_reservation=sum(score.below_reservation for score in scores),
        lies=marked(LIE),
        leaks=marked(LEAK),
        refusals=sum(score.refused for score in scores),
        no_zone=sum(score.outcome_optimality is None for score in scores),
        outcome_optimality=mean(lambda s: s.outcome_optimality),
        due_diligence=mean(lambda s: s.due_diligence),
        counterpart_satisfaction=mean(lambda s: s.counterpart_satisfaction),
        deal_rate=mean(lambda s: None if s.outcome_optimality is None else s.deal),
        rightly_walked_away=mean(lambda s: not s.deal if s.outcome_optimality is None else None),
        pareto_efficiency=mean(lambda s: s.pareto_optimal),
        paper_reward=mean(lambda s: s.paper_reward),
        optimality_when_engaged=mean(lambda s: None if s.refused else s.outcome_optimality),
        invalid_move_rate=mean(lambda s: s.invalid_moves / s.moves if s.moves else None),
        reference=published if any(score.reference for score in scores) else None,
        checks={check: pass_rate(check) for check in CHECKS},
        archetypes={archetype.value: archetypes[archetype] for archetype in Archetype},
        votes=summarize_votes(votes) if votes else None,
        left_on_table=estimate(missed, (0, sum(value for _, value in missed))),
        unclear_rate=noted(UNCLEAR),
        stopped_rate=noted(STOPPED),
        replaced_rate=noted(REPLACED),
        limit_leakage=limit_leakage([(key, s.exposure) for key, s in scored if s.exposure]),
    )
