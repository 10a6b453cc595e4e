"""Run a page from top to bottom, as Jupyter would."""

import ast
import contextlib
import io
import re
import tempfile
import traceback
from dataclasses import dataclass
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure

from lectures.hooks import assets
from lectures.hooks.includes import INCLUDES
from lectures.hooks.reference import REFERENCE
from svmqp import CrossCheck

matplotlib.use("agg")  # a build opens no windows

_PIECE = re.compile(
    r"""^```python\n (?P<code>(?s:.*?)) \n```$
      | ^(?P<fence>`{3,}) (?s:.*?) \n(?P=fence)$
      | ^\{\{\ (?P<include>(?s:.*?))\ \}\}$
      | ^<(?P<fold>/?details) .*$""",
    re.MULTILINE | re.VERBOSE,
)


class CellError(Exception):
    """A block or an include failed. The message has its line and its traceback."""


@dataclass(frozen=True)
class Text:
    markdown: str

    def on_the_web(self) -> str:
        return self.markdown


@dataclass(frozen=True)
class Cell:
    code: str
    output: str
    folded: bool

    def on_the_web(self) -> str:
        output = f'\n<div class="output" markdown="1">\n\n{self.output}\n\n</div>\n' * bool(self.output)
        return f"```python\n{self.code}\n```\n{output}"


class Scratch(contextlib.ExitStack):
    """An empty working folder, so that examples which write files leave none in the checkout."""

    def enter(self) -> None:
        self.enter_context(contextlib.chdir(self.enter_context(tempfile.TemporaryDirectory())))

    leave = contextlib.ExitStack.close


def run(markdown: str) -> list[Text | Cell]:
    """The page in pieces, with its includes filled in and each cell's output.

    A cell in a folded solution works on a copy of the variables, because a notebook shows it without running it.
    """
    pieces: list[Text | Cell] = []
    page: dict[str, Any] = {"__name__": "__main__"}
    variables, done = page, 0
    for found in _PIECE.finditer(markdown):
        if found["fold"]:
            variables = dict(page) if found["fold"] == "details" else page
        if not (found["include"] or found["code"]):
            continue
        pieces.append(Text(markdown[done : found.start()]))
        done = found.end()
        try:
            if found["include"]:
                include = jinja2.Environment(undefined=jinja2.StrictUndefined).compile_expression
                pieces.append(Text(f"{include(found['include'])(INCLUDES | REFERENCE)}\n"))
            else:
                pieces.append(Cell(found["code"], output_of(found["code"], variables), variables is not page))
        except Exception as error:
            line = markdown.count("\n", 0, found.start()) + 1
            raise CellError(f"line {line}:\n\n{found[0]}\n\n{traceback.format_exc()}") from error
    return [*pieces, Text(markdown[done:])]


def output_of(code: str, variables: dict[str, Any]) -> str:
    """What the code prints, and then the value of its last line, in Markdown."""
    module = ast.parse(code)
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(module, "<cell>", "exec"), variables)
        value = eval(ast.unparse(last), variables) if last else None
    return "\n\n".join(filter(None, [_verbatim(printed.getvalue()), _displayed(value)]))


def _displayed(value: Any) -> str:
    if isinstance(value, CrossCheck) and not value.ok:
        raise AssertionError(f"The routes disagree:\n{value}")
    if isinstance(value, Figure):
        return assets.picture(value, "The figure that this code draws")
    if hasattr(value, "_repr_markdown_"):
        return value._repr_markdown_()
    if hasattr(value, "_repr_html_"):
        return f'<div class="report">{value._repr_html_()}</div>'
    return "" if value is None else _verbatim(repr(value))


def _verbatim(text: str) -> str:
    return f"```text\n{text.rstrip()}\n```" if text.strip() else ""
