"""`socialrl transfer`"""

from socialrl.cli import options
from socialrl.cli.output import console, print_json, say
from socialrl.cli.study_options import StudyOptions
from socialrl.cli.tables import cost_line, interval, new_table


def transfer(
    study: StudyOptions,
    run: options.Run,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Train a strategist on each domain alone, and test it on all of them."""
    from socialrl import reports, training
    from socialrl.files import write_atomically
    from socialrl.runs import Meter

    settings = training.Study(**study.settings())
    with run.start("transfer") as (out, move):
        result = training.run_transfer(
            settings, out, cluster=cluster, meter=Meter(run.watts), on_progress=move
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
