"""`socialrl transfer`: train on one domain, and test on each."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

from socialrl.runs import Cost, Meter, Run
from socialrl.scoring import Estimate
from socialrl.training.job import OnStage
from socialrl.training.study import Study, Trainer, train_on_cluster


@dataclass(frozen=True)
class TransferResult:
    """Both tables are keyed by the domain trained on, then by the domain tested on."""

    settings: Study
    scores: dict[str, dict[str, Estimate]]
    """Outcome Optimality against the scripted mix."""
    gaps: dict[str, dict[str, Estimate]]
    """The score minus that of the policy trained on the tested domain, paired by scenario."""
    cost: Cost


def run_transfer(
    study: Study,
    out: Path,
    *,
    cluster: str | None = None,
    meter: Meter | None = None,
    on_progress: OnStage = lambda stage, done, total: None,
) -> TransferResult:
    """Run the study into the folder `out`, resuming any unfinished run there."""

    def report(domain: str, done: int) -> None:
        run.save_cost()
        on_progress(f"Training on {domain}", done, study.iterations)

    with Run.resume(out, {"job": "transfer", **asdict(study)}, meter or Meter()) as run:
        trainings = {
            out / domain: replace(study.training, domains=(domain,), season=1)
            for domain in study.domains
        }
        if cluster is not None:
            train_on_cluster(trainings, cluster, run, on_progress)
        report(study.domains[0], 0)
        from socialrl.training.evaluation import evaluate, unseen_league  # imports JAX

        trainer, policies = Trainer(), {}
        for domain in study.domains:
            folder = out / domain
            policies[domain] = trainer.policy(trainings[folder], folder, partial(report, domain))

        scores: dict[str, dict[str, Estimate]] = {domain: {} for domain in policies}
        gaps: dict[str, dict[str, Estimate]] = {domain: {} for domain in policies}
        for number, tested in enumerate(study.domains, start=1):
            unseen = unseen_league([tested], study.test_scenarios, study.seed)
            played = {name: evaluate(p, unseen, study.seed) for name, p in policies.items()}
            for trained, meetings in played.items():
                scores[trained][tested] = meetings.performance.deal_value
                gaps[trained][tested] = meetings.gain_over(played[tested])
            on_progress("Testing", number, len(study.domains))
        return TransferResult(study, scores, gaps, run.cost)
