"""The reference pages, written from the commands and the modules themselves."""

import html
import importlib
import inspect
import re
from collections.abc import Callable
from itertools import groupby
from typing import Any

import typer.main

from svmqp.cli.app import app


def commands() -> str:
    """Each command's help, with tables of its arguments and options."""
    group: Any = typer.main.get_command(app)
    summaries = (
        f"| [`{name}`](#svmqp-{name}) | {_text(command.help.partition(chr(10) * 2)[0])} |"
        for name, command in group.commands.items()
    )
    overview = "\n".join(["| Command | What it does |", "|---|---|", *summaries])
    return "\n\n".join([overview, *(_command(*each) for each in group.commands.items())])


def _command(name: str, command: Any) -> str:
    usage = " ".join(["svmqp", name, *command.collect_usage_pieces(typer.Context(command))])
    parts = [f"## svmqp {name}", f"```text\n{usage}\n```"]
    parts += map(_paragraph, inspect.cleandoc(command.help).replace("\b\n", "").split("\n\n"))
    shown = [each for each in command.params if not each.hidden]
    panels = list(dict.fromkeys(map(_panel, shown)))
    for panel, parameters in groupby(sorted(shown, key=lambda each: panels.index(_panel(each))), _panel):
        parts.append("\n".join([f"| {panel} | Meaning |", "|---|---|", *map(_row, parameters)]))
    return "\n\n".join(parts)


def _paragraph(text: str) -> str:
    is_example = re.search(r"(?m)^\s+\S|^svmqp ", text)
    return f"```text\n{text}\n```" if is_example else _text(text)


def _panel(parameter: Any) -> str:
    return parameter.rich_help_panel or f"{parameter.param_type_name.capitalize()}s"


def _row(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        names = [parameter.metavar or parameter.name.upper()]
    else:
        names = [*parameter.opts, *parameter.secondary_opts]
        names[-1] += f" {parameter.metavar}" * bool(parameter.metavar)
    default = parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    has_default = parameter.show_default and default not in (None, "") and not isinstance(default, bool)
    notes = f" Default: {default}." * bool(has_default) + " Required." * parameter.required
    codes = ", ".join(f"<code>{_text(name)}</code>" for name in names)
    return f"| {codes} | {_text((parameter.help or '') + notes)} |"


def _text(words: str) -> str:
    """Plain text on one line, which Markdown will leave as it is."""
    return re.sub(r"[*_|$\[\]\\]", lambda c: f"&#{ord(c[0])};", html.escape(" ".join(words.split()), False))


def api(module: str, names: str = "", only: list[str] | None = None) -> str:
    """The docstrings of these names, or else of every class and function that the module exports.

    A class shows the members in `only`, or else all that have a docstring.
    """
    found = importlib.import_module(module)
    chosen = names.split() or [name for name in found.__all__ if callable(getattr(found, name))]
    options = "" if only is None else f"\n    options: {{members: {only}}}"
    return "\n\n".join(f"::: {module}.{name}{options}" for name in chosen)


REFERENCE: dict[str, Callable[..., str]] = {"commands": commands, "api": api}
