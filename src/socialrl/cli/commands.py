"""Turns functions into commands, with shared groups of options, plain help and plain errors."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import partial, wraps
from typing import Any, get_type_hints

import typer
from typer.core import TyperCommand, TyperGroup

from socialrl.cli.output import console, say
from socialrl.files.errors import InputError

_PLACEHOLDERS = {"int": "N", "float": "X", "str": "TEXT", "directory": "DIR"}


def new_app(name: str, help: str, *functions: Callable[..., None], **settings: Any) -> typer.Typer:
    app = typer.Typer(name=name, help=help, cls=_Group, no_args_is_help=True, **settings)
    for function in functions:
        add_command(app, function)
    return app


def add_command(app: typer.Typer, function: Callable[..., None], panel: str | None = None) -> None:
    """Add `function` to `app`. A parameter that is a dataclass gives an option for each field."""
    own = _parameters(function)
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    flat = [
        parameter
        for name, each in own.items()
        for parameter in (_parameters(groups[name]).values() if name in groups else [each])
    ]

    flat.sort(key=lambda parameter: parameter.name == "as_json")  # so that help lists it last

    @wraps(function)
    def command(**values: object) -> None:
        for name, group in groups.items():
            values[name] = group(**{field: values.pop(field) for field in _parameters(group)})
        try:
            function(**values)
        except InputError as error:
            say(console(stderr=True), f"error: {error}")
            raise typer.Exit(2) from None

    command.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in flat}
    app.command(cls=_Command, rich_help_panel=panel)(command)


def _parameters(function: Callable[..., object]) -> dict[str, inspect.Parameter]:
    hints = get_type_hints(function, include_extras=True)
    return {
        name: each.replace(annotation=hints[name], kind=each.KEYWORD_ONLY)
        for name, each in inspect.signature(function).parameters.items()
    }


class _PlainHelp:
    def format_help(self, ctx: Any, formatter: Any) -> None:
        """Show placeholders such as FILE. Typer has no setting to hide `<bool>` and `<str>`."""
        for parameter in ctx.command.get_params(ctx):
            parameter.display_type_rich = partial(_placeholder, parameter)
        super().format_help(ctx, formatter)  # type: ignore[misc]


class _Command(_PlainHelp, TyperCommand): ...


class _Group(_PlainHelp, TyperGroup): ...


def _placeholder(parameter: Any, ctx: Any) -> str:
    if parameter.param_type_name == "argument" or parameter.is_flag:
        return ""
    kind = parameter.display_type(ctx).strip("<>").removesuffix(" range")
    return str(parameter.metavar or _PLACEHOLDERS.get(kind, kind if "|" in kind else kind.upper()))
