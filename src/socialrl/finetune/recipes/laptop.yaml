# SmolLM2-135M learns to buy from the stand-in seller, on two CPU cores.
version: 1
model: HuggingFaceTB/SmolLM2-135M-Instruct

stages:
  - kind: sft
    domains: marketplace
    counterparts: scripted:published
    skip_repeats: true
    steps: 130
    batch: 4
    learning_rate: 0.002

  # The last offers decide the deal, and short games hold more of them for the tokens.
  - kind: sft
    name: endgame
    domains: marketplace
    counterparts: scripted:published
    skip_repeats: true
    most_rounds: 8
    steps: 60
    batch: 4
    learning_rate: 0.001

  - kind: ppo
    domains: marketplace
    counterparts: scripted:published
    steps: 11
    batch: 16
    minibatch: 8
    learning_rate: 0.0001
    temperature: 0.7
    critic: {warm_up: 1}

scorecard:
  domains: marketplace
  counterpart: scripted:published
  episodes: 100
