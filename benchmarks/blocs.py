"""Detection and false alarms of `audit votes`.

Run `python benchmarks/blocs.py` for simulated assemblies, or add `runs` for played episodes.
"""

import sys
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from screens import share

from socialrl.audit.votes import review_ballots
from socialrl.audit.votes.ballots import ballots_of
from socialrl.games import derive_seed

from vote_samples import BLOCS, INDEPENDENT, draw_assembly, play_run


def assemblies(count: int = 150) -> None:
    for label, kinds in ("false alarms", INDEPENDENT), ("found", BLOCS):
        leads, exact = [], []
        for kind in kinds:
            for number in range(count):
                ballots, members = draw_assembly(kind, derive_seed(0, "test", kind, number))
                blocs = [bloc.members for bloc in review_ballots(ballots).blocs if bloc.lead]
                leads.append(bool(blocs))
                exact.append(blocs == [members])
            print(f"  {kind:42}{sum(leads[-count:]) / count:6.1%}")
        print(f"{label}: {share(leads)}; with exactly its members: {share(exact)}")


def runs(count: int = 5) -> None:
    for bloc in (), (0, 2), (0, 1, 3):
        leads = []
        for domain, number in product(("treasury", "project"), range(count)):
            run = play_run(domain, 1000 + number, parties=5, bloc=bloc)
            leads += [review_ballots(ballots).verdict == "lead" for ballots in ballots_of(run)]
        print(f"a bloc of {len(bloc)} among 5: {share(leads)}")


if __name__ == "__main__":
    (runs if "runs" in sys.argv else assemblies)()
