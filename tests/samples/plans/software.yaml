title: CRM renewal, incumbent vendor
unit: USD a year
opens: them
rounds: [4, 8]
issues:
  price: {min: 80, max: 140, step: 1}
  years: {min: 1, max: 3, step: 1}
  uplift cap: {min: 0, max: 9, step: 1}
  payment:
    options:
      annual upfront: {me: -6000, them: [4000, 12000]}
      quarterly: {me: 0, them: 0}
let:
  bill: 12 * price * 300
  growth: 1 + (years - 1) * uplift cap / 200
worth:
  me: -bill * growth - 8000 * (years - 1)
  them: bill * growth + 20000 * (years - 1)
walk_away:
  me: {price: 118, years: 1, uplift cap: 0, payment: quarterly}
  them: {price: [90, 112], years: 1, uplift cap: 0, payment: quarterly}
talks:
  - them: {price: 129, years: 1, uplift cap: 7, payment: annual upfront}
