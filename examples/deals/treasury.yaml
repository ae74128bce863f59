title: Next quarter's treasury budget
unit: USD
rounds: [4, 8]
breakdown: 5%

# Parties propose in this order. A weight is the tokens held, here in millions.
parties:
  me: {weight: 18}
  Foundation: {weight: 24, veto: yes}
  Venture fund: {weight: 22, style: tough}
  Market maker: {weight: 14}
  Core team: {weight: 12}
  Small holders: {weight: 10, turnout: 60%}
voting: {threshold: 60%, quorum: 50%}

# The shares add up to the total. Each figure is what one dollar there is worth to
# a party, and "them" speaks for anyone who is not named. [low, high] is a guess.
budget:
  total: 1000000
  step: 100000
  shares:
    grants: {me: 1, Foundation: [0.4, 0.9], Small holders: [0.5, 1], them: [0, 0.4]}
    development: {me: 0.5, Core team: 1, Foundation: [0.6, 1], them: [0.2, 0.6]}
    liquidity: {me: 0.1, Market maker: 1, Venture fund: [0.6, 1], them: [0.1, 0.5]}
    marketing: {me: 0.2, Venture fund: [0.5, 1], them: [0.1, 0.6]}
    reserve: {min: 100000, me: 0.3, Foundation: [0.4, 0.8], them: [0.1, 0.4]}

# What it is worth to each if nothing passes, and this quarter's budget rolls over.
walk_away:
  me: {worth: 420000}
  Foundation: {worth: [450000, 620000]}
  them: {worth: [280000, 480000]}
