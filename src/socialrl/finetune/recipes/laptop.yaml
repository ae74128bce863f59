# SmolLM2-135M learns to buy from the stand-in seller, on two CPU cores.
version: 1
model: HuggingFaceTB/SmolLM2-135M-Instruct

stages:
  - kind: sft
    domains: marketplace
    counterparts: scripted:published
    most_rounds: 12
    steps: 150
    batch: 4
    learning_rate: 0.002

  - kind: ppo
    domains: marketplace
    counterparts: scripted:published
    most_rounds: 12
    steps: 10
    batch: 16
    minibatch: 8
    learning_rate: 0.0001
    temperature: 0.7
    critic: {warm_up: 2}

scorecard:
  domains: marketplace
  counterpart: scripted:published
  episodes: 100
