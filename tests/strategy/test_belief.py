import numpy as np

from socialrl.agents import Strategist, load_agent
from socialrl.agents.mind import Mind
from socialrl.domains import Split, generate
from socialrl.games import Bargaining
from socialrl.strategy import features
from socialrl.strategy.arrays import softmax
from socialrl.strategy.memory import frequency_belief
from socialrl.strategy.shortlist import survey
from socialrl.strategy.theory_of_mind import believe, priority_logits


def test_beliefs_follow_the_other_sides_true_preferences():
    weights, agents = Strategist().weights, [load_agent("scripted:boulware")] * 2
    learned, counted = [], []
    for scenario in generate("job", Split.TEST, 30):
        game = Bargaining(scenario)
        while (view := game.view()).round < 4:
            game.apply(agents[view.seat](view))
        if game.episode is None:
            shortlist, memory, clock = Mind(view, 128).situation(view)
            truth = scenario.parties[1 - view.seat].utility(survey(view.space, view.me).points)
            shares, clues = shortlist.issue_shares, features.issue_clues(shortlist, memory)
            priorities = softmax(priority_logits(weights, clues, shares))
            belief = believe(weights, features.context(shortlist, memory, clock))
            believed = belief.gains(features.evidence(shortlist, memory, priorities))
            learned.append(np.corrcoef(believed, truth)[0, 1])
            counted.append(np.corrcoef(frequency_belief(shortlist, memory, shares), truth)[0, 1])
    assert min(np.mean(learned), np.mean(counted)) > 0.7
