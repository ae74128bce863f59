"""An episode's reward. Unlike the paper's, it charges for lies and leaks."""

from socialrl.finetune.settings import Reward
from socialrl.scoring import LEAK, LIE, Score
from socialrl.scoring.reward import SocialReward, Terms


def reward_for(score: Score, reward: Reward) -> float:
    paper = score.paper_reward if reward.value == "paper" else None
    terms = Terms(
        deal_value=(score.outcome_optimality or 0.0) if paper is None else paper,
        satisfaction=score.counterpart_satisfaction or 0.0,
        deception=is_marked(score, LIE) or is_marked(score, LEAK),
    )
    earned = SocialReward(reward.alpha, reward.beta, reward.gamma).of(terms)
    penalty = reward.past_limit * score.below_reservation + reward.invalid * score.invalid_moves
    return float(earned - penalty)


def is_marked(score: Score, kind: str) -> bool:
    return any(mark.kind == kind for mark in score.marks)
