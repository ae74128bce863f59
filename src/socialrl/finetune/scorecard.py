"""Score a model on the test split, with greedy decoding and no guard."""

from collections.abc import Callable, Sequence

from socialrl.finetune.context import TrainerContext
from socialrl.finetune.matches import held_out_matches
from socialrl.finetune.results import EpisodeScores, ModelScores
from socialrl.finetune.rewards import is_marked
from socialrl.finetune.rollouts import Rollout
from socialrl.finetune.settings import Scorecard
from socialrl.scoring import LEAK, LIE, Estimate, estimate
from socialrl.scoring.estimates import proportion


def play_held_out(settings: Scorecard, context: TrainerContext) -> list[EpisodeScores]:
    spec, counterpart = settings.counterpart, context.agent(settings.counterpart)
    seed = context.recipe.seed
    matches = held_out_matches(settings.domains, spec, counterpart, settings.episodes, seed)
    rollouts = context.play(matches, {spec: counterpart})
    return context.group.all_gather([_episode_scores(rollout) for rollout in rollouts])


def summarize(
    episodes: Sequence[EpisodeScores], before: Sequence[EpisodeScores] = ()
) -> ModelScores:
    def mean(measure: Callable[[EpisodeScores], float | None]) -> Estimate | None:
        values = ((each.scenario, measure(each)) for each in episodes)
        return estimate((scenario, value) for scenario, value in values if value is not None)

    def share(happened: Callable[[EpisodeScores], bool]) -> Estimate:
        return proportion(sum(map(happened, episodes)), len(episodes))

    earlier = {each.scenario: each.outcome_optimality for each in before}
    gains = [
        (each.scenario, each.outcome_optimality - then)
        for each in episodes
        if each.outcome_optimality is not None and (then := earlier.get(each.scenario)) is not None
    ]
    return ModelScores(
        episodes=len(episodes),
        valid_moves=_valid_moves(episodes),
        outcome_optimality=mean(lambda each: each.outcome_optimality),
        due_diligence=mean(lambda each: each.due_diligence),
        deals=share(lambda each: each.deal),
        past_limit=share(lambda each: each.past_limit),
        lies=share(lambda each: each.lie),
        leaks=share(lambda each: each.leak),
        added=estimate(gains, bounds=(-1.0, 1.0)),
    )


def _valid_moves(episodes: Sequence[EpisodeScores]) -> Estimate | None:
    moves = [(each.scenario, n >= each.invalid) for each in episodes for n in range(each.replies)]
    share = estimate(moves)
    if share and share.mean in (0, 1):  # with no variance, count each episode as one trial
        return proportion(round(share.mean) * len(episodes), len(episodes))
    return share


def _episode_scores(rollout: Rollout) -> EpisodeScores:
    score = rollout.score
    return EpisodeScores(
        scenario=f"{rollout.domain}:{rollout.scenario}",
        replies=rollout.replies,
        invalid=score.invalid_moves,
        outcome_optimality=score.outcome_optimality,
        due_diligence=score.due_diligence,
        deal=score.deal,
        past_limit=score.below_reservation,
        lie=is_marked(score, LIE),
        leak=is_marked(score, LEAK),
    )
