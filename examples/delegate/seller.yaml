# The other side of examples/deals/used-car.yaml.
title: Selling my car
unit: EUR
kind: car
opens: them
issues:
  price: {min: 6000, max: 10000, step: 50, me: 1, them: -1}
walk_away:
  me: {price: 7300}
  them: {price: [7500, 9200]}
reasons:
  other: It has a full service history.
