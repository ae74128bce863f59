title: Job offer, and I have no other
unit: USD a year
opens: them
rounds:
- 3
- 5
issues:
  salary:
    min: 160000
    max: 220000
    step: 1000
    me: 1
    them: -1
  signing bonus:
    min: 0
    max: 40000
    step: 5000
    me: 0.35
    them:
    - -0.35
    - -0.15
  remote:
    options:
      office:
        me: 0
        them: 0
      hybrid:
        me: 5000
        them:
        - -2000
        - 0
      full:
        me: 9000
        them:
        - -15000
        - -2000
walk_away:
  me:
    worth: 60000
  them:
    salary:
    - 185000
    - 210000
    signing bonus: 10000
    remote: hybrid
talks:
- them:
    salary: 175000
    signing bonus: 0
    remote: hybrid
