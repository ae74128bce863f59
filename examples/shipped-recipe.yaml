# With this, the command in docs/research/strategist.md trains the shipped strategist.
learning_rate: 0.001
num_steps: 64
num_minibatches: 4
ent_coef: 0.012
self_play_envs: 9
num_snapshots: 2
snapshot_every: 100
exploiter_every: 200
fitted_share: 0.2
people_share: 0.11
concession_penalty: 0.15
