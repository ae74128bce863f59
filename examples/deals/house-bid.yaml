# Others will bid too, so the list price is not an offer that you can simply accept.
title: House on Mill Lane
unit: USD
kind: house
list_price: 600000
issues:
  price: {min: 550000, max: 700000, step: 1000, me: -1, them: 1}
walk_away:
  me: {price: 660000}
  them: {price: [570000, 600000]}
bidders:
  count: [2, 4]
  bids: [590000, 650000]
