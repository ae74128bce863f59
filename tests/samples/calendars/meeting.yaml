# Keep this file to yourself: it shows when you are free, and names your private events.
version: 1
title: "Meeting"
unit: points
meeting:
  timezone: Europe/Berlin
  minutes: 60
  free:  # to judge an offer that is not among the slots below
    - Tue 5 Jan 2027 11:45-14:00
# Preference (prefer): "lunch"
# Their worths are guesses. Where you know that they are busy, write `them: -100`.
issues:
  time:
    options:
      Tue 5 Jan 2027 11:00: {me: busy, them: [-50, 100]}
      Tue 5 Jan 2027 12:00: {me: 70, them: [-50, 100]}
      Tue 5 Jan 2027 13:00: {me: 50, them: [-50, 100]}
walk_away: {me: {worth: 0}, them: {worth: 0}}
secrets:
  - "Cardiology check-up"
talks:  # add a line for each offer, such as `- them: Tue 5 Jan 2027 11:00`
