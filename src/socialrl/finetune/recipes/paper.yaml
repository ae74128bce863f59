# UNTESTED: the SocialRL paper's 4B set-up (arXiv 2608.13787), which has not been run with this file.
#
# The paper gives the models, the PPO and distillation rates, the batch sizes, the gradient norm, the
# warm-up, the step counts and the cascade's order. The rest is our choice. It does not mention LoRA,
# which often needs a rate about ten times higher than these. Set gamma to 0 for its own reward.
version: 1
model: Qwen/Qwen3-4B-Instruct-2507
protocol: {traces: true, words: true}
lora: {rank: 64, alpha: 128}
reward: {value: paper, gamma: 1}
episode_tokens: 8192
pass_tokens: 8192
played_at_once: 24  # the cache of 48 full episodes would be 54 GiB

stages:
  - kind: sft
    domains: &games [calendar, casino, dealornodeal, craigslist, marketplace, job]
    steps: 200
    batch: 36
    learning_rate: 0.0001

  # One specialist for each game.
  - &specialist
    kind: ppo
    name: calendar
    start: sft
    domains: calendar
    steps: 200
    batch: 144
    minibatch: 36
    learning_rate: 0.000002
    gradient_norm: 5
    critic: {model: Qwen/Qwen3-1.7B, learning_rate: 0.00001, warm_up: 30}
  - {<<: *specialist, name: casino, domains: casino}
  - {<<: *specialist, name: dealornodeal, domains: dealornodeal}
  - {<<: *specialist, name: craigslist, domains: craigslist}
  - {<<: *specialist, name: marketplace, domains: marketplace}
  - {<<: *specialist, name: job, domains: job}

  # Two ways to one model for all six. The paper's cascade scored higher, so it comes last.
  - kind: distill
    start: sft
    teachers:
      calendar: calendar
      casino: casino
      dealornodeal: dealornodeal
      craigslist: craigslist
      marketplace: marketplace
      job: job
    steps: 60
    batch: 144
    learning_rate: 0.00001
    gradient_norm: 5
    check_episodes: 150

  - {<<: *specialist, kind: cascade, name: cascade, domains: *games, check_every: 20}

scorecard:
  domains: *games
  episodes: 150
