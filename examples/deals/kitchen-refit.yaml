title: Kitchen refit
unit: EUR
opens: them

# For a date, "me" and "them" say what one day later is worth. Each day of waiting
# costs me 40 in meals out, and the fitter is busy in March.
issues:
  price: {min: 14000, max: 22000, step: 100, me: -1, them: 1, aliases: quote}
  start date: {min: 2027-03-01, max: 2027-04-26, step: 7, me: -40, them: [10, 90]}
  warranty: {min: 12, max: 60, step: 12, unit: months, aliases: [guarantee, cover], me: 25, them: [-25, -5]}

walk_away:
  me: {price: 19000, start date: 2027-03-29, warranty: 24}
  them: {price: [15500, 19000], start date: [2027-03-15, 2027-04-12], warranty: 12}

must_have:
  start date: {max: 2027-04-19}
