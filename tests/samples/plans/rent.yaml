title: Rent renewal
unit: USD a month
opens: them
issues:
  rent: {min: 1800, max: 2500, step: 25, me: -1, them: 1}
walk_away:
  me: {rent: 2450}
  them: {rent: [1950, 2250]}
talks:
  - them: 2300
rounds: 4
