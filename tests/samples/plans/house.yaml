title: House
unit: USD
opens: them
rounds: [3,5]
breakdown: 25%
issues:
  price: {min: 550000, max: 700000, step: 1000, me: -1, them: 1}
walk_away:
  me: {price: 660000}
  them: {price: [620000, 670000]}
talks:
  - them: 600000
    claim: outside offer
