# Three firms have quoted for one job. Each is your alternative to the others.
title: Office cleaning, one year
unit: USD
kind: supplier
counterpart: Alder
issues:
  price: {min: 36000, max: 56000, step: 100, me: -1, them: 1}
walk_away:
  me: {price: 52000}              # renewing the present contract
  them: {price: [40000, 46000]}
talks:
  - them: 48000
rivals:
  Birch: {quote: 46500, extra: -1000}   # changing to Birch would cost 1,000 in lost time
  Cedar: {quote: 50500, walk_away: [44000, 49000]}
reasons:
  other: We can sign this week.
