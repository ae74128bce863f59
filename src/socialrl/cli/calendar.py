"""`socialrl calendar deal` and `socialrl calendar invite`"""

from pathlib import Path
from typing import Annotated

import typer

from socialrl.cli.commands import new_app
from socialrl.cli.output import Terminal, say
from socialrl.files import InputError, read_bytes, write_atomically

Force = Annotated[bool, typer.Option("--force", help="Replace the file if it is there.")]


def deal(
    screen: Terminal,
    calendars: Annotated[list[Path], typer.Argument(help="Your .ics files.")],
    start: Annotated[str, typer.Option(metavar="DATE", help="The first day, as 2027-01-04.")],
    end: Annotated[
        str | None, typer.Option(metavar="DATE", help="The last day.", show_default="a week in all")
    ] = None,
    minutes: Annotated[int, typer.Option(help="How long the meeting lasts.")] = 60,
    hours: Annotated[
        str,
        typer.Option(
            metavar="HOURS", help="Your hours on weekdays, or such as 'Mon-Sat 8-12, 13-18'."
        ),
    ] = "9-17",
    timezone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="Such as Europe/Berlin.", show_default="the calendar's"),
    ] = None,
    prefer: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TEXT", help="Such as 'mornings' or 'never before 10'. May be repeated."
        ),
    ] = None,
    title: Annotated[str, typer.Option(help="The invitation's title.")] = "Meeting",
    step: Annotated[
        int | None,
        typer.Option(help="Minutes between slots.", show_default="30, or 15 for a short meeting"),
    ] = None,
    email: Annotated[
        str,
        typer.Option(
            help="Your address, so that events you declined count as free.",
            show_default="the calendar's",
        ),
    ] = "",
    out: Annotated[Path, typer.Option(dir_okay=False, help="The deal file to write.")] = Path(
        "meeting.yaml"
    ),
    force: Force = False,
) -> None:
    """Make a meeting's deal file, which plan, spar and the guard can use."""
    import numpy as np

    from socialrl.dealfile import parse_deal
    from socialrl.dealfile.calendars import meeting_deal
    from socialrl.language.vocabulary import dated_slots

    text = meeting_deal(
        {str(path): read_bytes(path) for path in calendars},
        start=start,
        end=end,
        minutes=minutes,
        hours=hours,
        timezone=timezone,
        preferences=prefer or (),
        title=title,
        step=step,
        email=email,
    )
    made = parse_deal(text, out)
    assert made.meeting
    _write(out, text, force, calendars)
    worths = zip(
        dated_slots(made.space), made.my_gains(made.space.grid((0,))).tolist(), strict=True
    )
    free = {slot: worth for slot, worth in worths if np.isfinite(worth)}
    best = [slot for slot, worth in free.items() if worth == max(free.values())]
    slots, zone = made.space.issues[0].size, made.meeting.timezone.key
    say(screen, f"You are free in {len(free)} of {slots} slots of {minutes} minutes ({zone}).")
    say(
        screen,
        f"Best for you: {', '.join(best[:3])}" + f" and {len(best) - 3} more" * (len(best) > 3),
    )
    if made.me.secrets:
        say(
            screen,
            f"Private titles kept as secrets: {len(made.me.secrets)}. Do not share the file.",
        )
    say(screen, f"Saved. Next: socialrl plan {out}")
    screen.json({"deal": out, "timezone": zone, "slots": slots, "free": free})


def invite(
    screen: Terminal,
    deal: Annotated[Path, typer.Argument(help="The meeting's deal file.")],
    slot: Annotated[
        str | None,
        typer.Argument(help="Such as 'Tuesday at 2pm'.", show_default="the last offer in talks"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The file to write.", show_default="DEAL.ics, here"),
    ] = None,
    force: Force = False,
) -> None:
    """Save the agreed slot as an .ics file, to import or to send."""
    from socialrl.dealfile import read_deal
    from socialrl.dealfile.calendars import invitation
    from socialrl.dealfile.slots import slot_meant

    described = read_deal(deal)
    if described.meeting is None:
        raise InputError(f"{deal}: is not a meeting; make one with `socialrl calendar deal`")
    issue = described.space.names[0]
    offers = [str(offer.terms[issue]) for offer in described.transcript.offers]
    if not slot and not offers:
        raise InputError(f"{deal}: has no offer in `talks`; give the slot after the file's name")
    agreed = slot_meant(slot or offers[-1], described.space)
    out = out or Path(f"{deal.stem}.ics")
    _write(out, invitation(described, {issue: agreed}), force, [deal])
    zone = described.meeting.timezone.key
    say(screen, f"Saved {agreed} ({zone}) as {out}")
    screen.json({"invitation": out, "slot": agreed, "timezone": zone})


def _write(out: Path, text: str, force: bool, inputs: list[Path]) -> None:
    """Refuse to overwrite a file, which may hold the talks so far or a whole calendar."""

    if out.resolve() in {path.resolve() for path in inputs}:
        raise InputError(f"{out}: is the file being read. Give another name to --out.")
    if out.exists() and not force and read_bytes(out) != text.encode():
        raise InputError(f"{out}: is already there. Give another name to --out, or add --force.")
    write_atomically(out, text)


app = new_app("calendar", "Negotiate a meeting's time from your own calendar.", deal, invite)
