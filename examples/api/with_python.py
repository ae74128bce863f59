"""The adviser and the guard, in your own process.

python examples/api/with_python.py
"""

from socialrl import ME, THEM, Guard, Talk, advise, read_deal

deal = read_deal("examples/deals/used-car.yaml")
talks = [Talk(ME, {"price": 7200}), Talk(THEM, {"price": 9200})]

advice = advise(deal, talks=talks)
print(advice.action, advice.package and advice.package.terms)

verdict = Guard(deal).check(Talk(ME, {"price": 8800}, text="I can do 8,800."), talks)
print(verdict.decision, verdict.counter and verdict.counter.terms)
