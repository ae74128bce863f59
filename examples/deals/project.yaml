title: The new library
unit: points
rounds: 6

parties: [me, Council, Developer, Residents, Traders]
voting: majority

# What each option is worth to a party. One who is left out does not care.
issues:
  site:
    options:
      old town: {me: 30, Residents: [10, 30], Traders: [25, 45]}
      station: {me: 20, Council: [15, 35], Developer: [10, 25], Traders: [0, 15]}
      ring road: {Council: [10, 30], Developer: [30, 50], Residents: [0, 25]}
  floors: {min: 2, max: 5, step: 1, me: 10, Council: [-9, -3], Developer: [2, 8], Residents: [-10, -2]}
  parking:
    options:
      none: {me: 10, Council: [5, 15], Residents: [5, 25]}
      surface: {Developer: [5, 20], Traders: [15, 35]}
      underground: {me: 8, Council: [-20, -5], Residents: [5, 20], Traders: [15, 35]}

# What the group falls back on if nothing passes, or what that is worth.
walk_away:
  me: {site: station, floors: 2, parking: none}
  Council: {worth: [-10, 15]}
  Developer: {worth: [25, 55]}
  Residents: {worth: [-5, 20]}
  Traders: {worth: [20, 50]}

# The votes so far sharpen the guesses.
talks:
  - Traders: {site: old town, floors: 2, parking: surface}
    against: [Council, Developer, Residents]
