"""Train a strategist, load it, play an episode, run a benchmark and read the run back."""

from pathlib import Path

from socialrl.agents import load_agent
from socialrl.bench import Benchmark, read_runs, run_benchmark
from socialrl.domains import Split, generate
from socialrl.games import Bargaining, play
from socialrl.training import Recipe, Training, train

out, recipe = Path("runs/research"), Recipe(learning_rate=5e-3, gae_lambda=0.9)
training = Training(domains=["job"], iterations=20, scenarios=200, test_scenarios=20, recipe=recipe)
spec = f"strategist:{train(training, out / 'train').checkpoint}"

(scenario,) = generate("job", Split.TEST, 1)
print(play(Bargaining(scenario), [load_agent(spec), load_agent("scripted:boulware")]).deal)

run_benchmark(Benchmark(tasks=["job"], agent=spec, limit=50), out / "bench")
(run,) = read_runs([out / "bench"])
print(len(run.records), "episodes:", run.summary.outcome_optimality)
