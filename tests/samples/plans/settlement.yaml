title: Settlement, I am the plaintiff
unit: USD
opens: me
rounds: [6, 10]
issues:
  payment: {min: 0, max: 600000, step: 5000, me: 1, them: -1}
walk_away:
  me:
    worth: 320000
    chance: 55%
    otherwise: {worth: -80000}
  them: {payment: [180000, 340000]}
