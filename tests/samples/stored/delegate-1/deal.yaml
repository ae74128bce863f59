title: Used car
unit: EUR
kind: car
rounds: 5
opens: me
issues:
  price: {min: 6000, max: 10000, step: 50, me: -1, them: 1}
walk_away:
  me: {price: 8500}
  them: {price: [7000, 9000]}
# The seller's limit is under 8,500 with probability 0.75.
