import numpy as np

from socialrl.agents import Strategist, load_agent
from socialrl.agents.seat_state import SeatState
from socialrl.domains import Split, generate
from socialrl.games import Bargaining
from socialrl.strategy import features
from socialrl.strategy.arrays import softmax
from socialrl.strategy.memory import frequency_belief
from socialrl.strategy.shortlist import value_space
from socialrl.strategy.theory_of_mind import believe, priority_logits


def test_beliefs_follow_the_other_sides_true_preferences():
    weights, agents = Strategist().weights, [load_agent("scripted:boulware")] * 2
    learned, counted = [], []
    for scenario in generate("job", Split.TEST, 30):
        game = Bargaining(scenario)
        while (view := game.view()).round < 4:
            game.apply(agents[view.seat](view))
        if game.episode is None:
            shortlist, memory, clock = SeatState(view, 128).observe(view)
            truth = scenario.parties[1 - view.seat].utility(value_space(view.space, view.me).points)
            shares, by_issue = shortlist.issue_shares, features.issue_features(shortlist, memory)
            priorities = softmax(priority_logits(weights, by_issue, shares))
            belief = believe(weights, features.policy_context(shortlist, memory, clock, np.False_))
            believed = belief.gains(features.evidence(shortlist, memory, priorities))
            learned.append(np.corrcoef(believed, truth)[0, 1])
            counted.append(np.corrcoef(frequency_belief(shortlist, memory, shares), truth)[0, 1])
    assert min(np.mean(learned), np.mean(counted)) > 0.7
