"""`socialrl transfer`"""

from socialrl.cli import options
from socialrl.cli.output import console, print_json, progress_bars, say
from socialrl.cli.tables import cost_line, interval, new_table


def transfer(
    domains: options.StudyDomains = None,
    iterations: options.StudyIterations = None,
    scenarios: options.StudyScenarios = None,
    test_scenarios: options.StudyTestScenarios = None,
    seed: options.Seed = 0,
    out: options.Out = None,
    cluster: options.Cluster = None,
    watts: options.Watts = 10.0,
    as_json: options.Json = False,
) -> None:
    """Train a strategist on each domain alone, and test it on all of them."""
    from socialrl import reports, training
    from socialrl.files import write_atomically
    from socialrl.runs import Meter

    given = options.given(
        domains=options.study_domains(domains),
        iterations=iterations,
        scenarios=scenarios,
        test_scenarios=test_scenarios,
    )
    study = training.Study(seed=seed, **given)
    out = out or options.new_run_folder("transfer")
    with progress_bars(out) as move:
        result = training.run_transfer(
            study, out, cluster=cluster, meter=Meter(watts), on_progress=move
        )
    page, screen = out / "transfer.html", console(stderr=as_json)
    write_atomically(page, reports.transfer_page(result))

    table = new_table("Trained on", *result.scores)
    for trained, scores in result.scores.items():
        # The margin goes under the mean, so that six columns fit in 80 characters.
        table.add_row(trained, *(interval(score).replace(" ", "\n") for score in scores.values()))
    screen.print(
        "\nOutcome Optimality on unseen scenarios, against scripted:mix, with 95% intervals:"
    )
    screen.print(table)
    say(screen, cost_line(result.cost))
    say(screen, f"Page: {page}")
    if as_json:
        print_json({"page": page.resolve(), **vars(result)})
