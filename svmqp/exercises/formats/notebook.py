"""Sheets as Jupyter notebooks that check themselves, and reading the answers back from them."""

import ast
import base64
import json
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from svmqp.exercises.exercise import Exercise
from svmqp.exercises.formats import common, markdown
from svmqp.exercises.formats.common import HANDOUTS, Files
from svmqp.exercises.kinds import from_dict
from svmqp.exercises.marks import Marks
from svmqp.exercises.sheets import Sheet

HOW = "Type each answer between its quotes, and run the cell to check it. Save the notebook before you hand it in."
MAX_CELL = 100_000  # characters


def self_check(problem: dict[str, Any], /, **answers: Any) -> Marks:
    """Mark answers to the problem in a notebook's cell. It needs no key, and its feedback tells no answer.

    Examples
    --------
    >>> problem = {"kind": "dual", "X": [[0, 0], [2, 0]], "y": [-1, 1]}
    >>> self_check(problem, alpha="(1/2, 1)")["alpha"].feedback
    'The support vectors are right. Not optimal: stationarity, Σ αᵢyᵢ = 0, fails.'
    """
    return from_dict(problem).mark(answers, corrections=False)


def files(title: str, sheets: Iterable[Sheet]) -> Files:
    for sheet in sheets:
        drawn = common.images(sheet, "png")
        cells = [
            _text(f"{markdown.heading(title, sheet)}\n{common.INSTRUCTIONS} {HOW}"),
            _code("from svmqp.exercises import self_check"),
        ]
        for number, exercise in enumerate(sheet.exercises, start=1):
            text = markdown.section(number, exercise, "attachment:points.png" if number in drawn else None)
            cells += [_text(text, drawn.get(number)), _code(_check(exercise))]
        document = {
            "cells": [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)],
            "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        yield f"{HANDOUTS}/{sheet.stem}.ipynb", json.dumps(document, indent=1, ensure_ascii=False) + "\n"
        yield from markdown.solutions(title, sheet, drawn)


def _text(source: str, png: bytes | None = None) -> dict[str, Any]:
    attachments = (
        {"attachments": {"points.png": {"image/png": base64.b64encode(png).decode()}}} if png else {}
    )
    return {"cell_type": "markdown", "metadata": {}, "source": source, **attachments}


def _code(source: str) -> dict[str, Any]:
    return {"cell_type": "code", "metadata": {}, "source": source, "execution_count": None, "outputs": []}


def _check(exercise: Exercise) -> str:
    blanks = "".join(f'    {part.name}=r"",\n' for part in exercise.parts)
    return f"self_check(\n    {json.dumps(exercise.as_dict())},  # do not change\n{blanks})"


def checks_in(content: bytes) -> Iterator[tuple[str, dict[str, str]]]:
    """Each self-check's problem, as sorted JSON, and its answers. The cells are parsed, and never run."""
    for cell in json.loads(content)["cells"]:
        source = "".join(cell["source"])
        if cell["cell_type"] != "code" or "self_check" not in source or len(source) > MAX_CELL:
            continue
        # A broken cell leaves its answers missing, which is flagged.
        with (
            suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError),
            warnings.catch_warnings(action="ignore"),
        ):
            for call in ast.walk(ast.parse(source)):
                if isinstance(call, ast.Call) and ast.unparse(call.func).endswith("self_check") and call.args:
                    problem = json.dumps(ast.literal_eval(call.args[0]), sort_keys=True)
                    yield problem, {str(word.arg): _as_text(word.value) for word in call.keywords}


def _as_text(node: ast.expr) -> str:
    return str(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)
