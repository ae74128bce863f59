"""`socialrl plan`"""

from __future__ import annotations

import textwrap
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from socialrl.cli import pages
from socialrl.cli.output import Terminal, plain, say
from socialrl.cli.plan_words import polished, show_script
from socialrl.files import InputError, read_bytes, read_yaml, write_atomically
from socialrl.files.numbers import typed_number

if TYPE_CHECKING:
    from collections.abc import Sequence

    from socialrl.dealfile import Deal, GroupDeal
    from socialrl.planner.groups import GroupPlan
    from socialrl.planner.results import Plan
    from socialrl.reports.brief.headlines import Headline

_price_option = partial(typer.Option, rich_help_panel="A price alone, with no deal file")
_EXAMPLE = "socialrl plan --buy --asking 9200 --limit 8500"
_WIDEST = 100
Kind = Literal["listing", "car", "house", "job", "supplier", "rent"]
"""As in `dealfile.kinds`, which is too slow to import for every command."""


def plan(
    screen: Terminal,
    deal: Annotated[
        Path | None, typer.Argument(help="A deal file, for two sides or a group.")
    ] = None,
    history: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of past offers, and whether each was accepted."),
    ] = None,
    seed: Annotated[
        int, typer.Option(min=0, help="A secret number mixes your offers, to hide your limit.")
    ] = 0,
    out: pages.Page = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="SPEC", help="A model to polish the message. It never sees your limit."
        ),
    ] = None,
    buy: Annotated[bool, _price_option("--buy", help="You are buying.")] = False,
    sell: Annotated[bool, _price_option("--sell", help="You are selling.")] = False,
    asking: Annotated[
        str | None, _price_option(metavar="PRICE", help="The advertised price.")
    ] = None,
    limit: Annotated[
        str | None,
        _price_option(metavar="PRICE", help="The most you would pay, or least you would take."),
    ] = None,
    unit: Annotated[str, _price_option(help="The currency, such as EUR.", show_default=False)] = "",
    kind: Annotated[
        Kind | None, _price_option(case_sensitive=False, help="What is being bought or sold.")
    ] = None,
    save: Annotated[
        Path | None,
        _price_option(dir_okay=False, help="Keep the assumptions as a deal file to edit."),
    ] = None,
) -> None:
    """Prepare for a negotiation: what to open with, what to aim for and when to walk away."""
    from socialrl.dealfile import GroupDeal
    from socialrl.dealfile.groups import deal_or_group_from
    from socialrl.files.table_reader import is_table
    from socialrl.service.encoding import as_json as encoded

    source = deal or save
    usual_name = f"{source.stem if source else 'price'}-brief"
    page = pages.page_path(out, usual_name, [source, history], as_json=screen.as_json)
    if deal and is_table(deal):
        raise InputError(
            f"{deal}: is a table, not a deal file. Past offers go beside a deal file, or beside "
            "two prices, as --history FILE. `socialrl examples` writes deal files to start from."
        )
    if deal and (buy or sell or asking or limit or unit or kind or save):
        raise InputError(f"{deal}: give a deal file alone, or two prices without one: {_EXAMPLE}")
    described = (
        deal_or_group_from(read_yaml(deal))
        if deal
        else _from_prices(screen, buy, sell, asking, limit, unit, kind, save)
    )
    result: Plan | GroupPlan
    if not isinstance(described, GroupDeal):
        result = _plan_for_two(screen, described, history, seed, page, model)
    elif history:
        raise InputError(
            f"{deal}: describes a group, and --history is for deals between two sides. "
            "List the group's earlier votes under `talks`."
        )
    else:
        result = _plan_for_group(screen, described, seed, page)
    if screen.as_json:
        screen.json(encoded(result) | {"page": page})


def _plan_for_two(
    screen: Terminal,
    deal: Deal,
    history: Path | None,
    seed: int,
    page: Path | None,
    model: str | None,
) -> Plan:
    from socialrl.cli.plan_tables import show_competition
    from socialrl.dealfile import read_history
    from socialrl.reports import CAVEAT, brief_page, headlines
    from socialrl.service import jobs

    result = jobs.plan(
        deal, history=read_history(history, deal.space) if history else (), seed=seed
    )
    if model and result.advice.script:
        script = polished(deal, result.advice.script, model)
        result = replace(result, advice=replace(result.advice, script=script))
    _show(screen, deal.title, headlines(deal, result))
    show_competition(screen, deal, result)
    if result.advice.script:
        show_script(screen, result.advice.script)
    if not result.advice.ending:
        _footnotes(screen, *result.notes, *(result.rivals.notes if result.rivals else ()), CAVEAT)
    pages.write_page(screen, page, lambda: brief_page(deal, result))
    return result


def _plan_for_group(screen: Terminal, group: GroupDeal, seed: int, page: Path | None) -> GroupPlan:
    from socialrl.cli.plan_tables import show_votes
    from socialrl.reports.brief import GROUP_CAVEAT, GroupFormatter, group_brief_page
    from socialrl.service import jobs

    result = jobs.plan(group, seed=seed)
    fmt = GroupFormatter(group, result)
    _show(screen, group.title, fmt.headlines())
    _footnotes(screen, fmt.rule())
    show_votes(screen, result, fmt)
    _footnotes(screen, *result.notes, GROUP_CAVEAT)
    pages.write_page(screen, page, lambda: group_brief_page(group, result))
    return result


def _from_prices(
    screen: Terminal,
    buy: bool,
    sell: bool,
    asking: str | None,
    limit: str | None,
    unit: str,
    kind: Kind | None,
    save: Path | None,
) -> Deal:
    from socialrl.dealfile import parse_deal, price_assumptions, price_deal

    if asking is None and limit is None:
        raise InputError(
            f"give a deal file, or two prices: {_EXAMPLE}\n"
            "`socialrl examples` writes deal files to start from."
        )
    if buy == sell:
        raise InputError(f"say which side you are on, with one of --buy and --sell: {_EXAMPLE}")
    if asking is None:
        raise InputError(f"add --asking, the advertised price: {_EXAMPLE}")
    if limit is None:
        meaning = "most you would pay" if buy else "least you would take"
        raise InputError(f"add --limit, the {meaning}")
    asked, worst = typed_number("--asking", asking), typed_number("--limit", limit)
    text = price_deal(buying=buy, asking=asked, limit=worst, unit=unit, kind=kind)
    deal = parse_deal(text, save or Path("--asking and --limit"))
    if save:
        _save(save, text)
    screen.print("Assumptions", style="bold")
    for assumption in price_assumptions(
        buying=buy, asking=asked, limit=worst, unit=unit, kind=kind
    ):
        _paragraph(screen, assumption, "- ")
    how = (
        f"edit {save} and run: socialrl plan {save}"
        if save
        else "add --save deal.yaml and edit that file."
    )
    say(screen, f"To change them, {how}\n")
    return deal


def _save(path: Path, text: str) -> None:

    if path.exists() and read_bytes(path) != text.encode():
        raise InputError(
            f"{path}: already holds something else. Give another name to --save, or remove it."
        )
    write_atomically(path, text)


def _show(screen: Terminal, title: str, headlines: Sequence[Headline]) -> None:
    screen.print(plain(title), style="bold", end="\n\n")
    for line in headlines:
        _paragraph(screen, f"{line.label}: {line.text}", style="bold")
        _paragraph(screen, line.detail, "  ")


def _footnotes(screen: Terminal, *notes: str) -> None:
    screen.print()
    for note in notes:
        _paragraph(screen, note)


def _paragraph(screen: Terminal, text: str, lead: str = "", *, style: str = "") -> None:
    width, indent = min(screen.width, _WIDEST), " " * len(lead)
    wrapped = textwrap.fill(plain(text), width, initial_indent=lead, subsequent_indent=indent)
    screen.print(wrapped, style=style, soft_wrap=True)
