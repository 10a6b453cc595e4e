"""Numbers and tables in the LaTeX that pdflatex, KaTeX and MathJax all read."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np


def tex(value: Any) -> str:
    r"""A rational number, or a vector of them. Text is taken to be LaTeX already.

    >>> print(tex([2, Fraction(-1, 3)]))
    (2, -\tfrac{1}{3})
    """
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | np.ndarray):
        return f"({', '.join(map(tex, value))})"
    top, bottom = Fraction(value).as_integer_ratio()
    return str(top) if bottom == 1 else rf"{'-' * (top < 0)}\tfrac{{{abs(top)}}}{{{bottom}}}"


def factor(value: Any) -> str:
    """A number that is safe to put after a sign or a dot."""
    return f"({tex(value)})" if value < 0 else tex(value)


def combination(terms: Iterable[tuple[Any, str]]) -> str:
    """A sum of coefficients times symbols, with no zero terms and no needless ones.

    >>> combination([(-1, "x"), (0, "y"), (3, "z"), (-1, "")])
    '-x + 3z - 1'
    """
    text = " ".join(
        f"{'-' if c < 0 else '+'} {'' if abs(c) == 1 and symbol else tex(abs(c))}{symbol}"
        for c, symbol in terms
        if c
    )
    return ("-" * (text[0] == "-") + text[2:]) if text else "0"


def display(formula: str) -> str:
    return f"\n\n$$\n{formula}\n$$\n\n"


def table(rows: Mapping[str, Iterable[Any]], index: str = "i") -> str:
    """A display with one numbered column for each point."""
    lines = [[name, *map(tex, values)] for name, values in rows.items()]
    count = len(lines[0]) - 1
    head = " & ".join([index, *map(str, range(1, count + 1))])
    body = " \\\\[0.5ex]\n".join(" & ".join(line) for line in lines)
    return display(f"\\begin{{array}}{{c|{'c' * count}}}\n{head} \\\\ \\hline\n{body}\n\\end{{array}}")


def labelled(X: Iterable[Any], y: Iterable[int]) -> dict[str, Iterable[Any]]:
    """The rows of a table of points and their classes."""
    return {r"\mathbf{x}_i": X, "y_i": [f"{label:+d}" for label in y]}


def listed(rows: Iterable[int]) -> str:
    """Rows, counted from 0, in the words of a sheet, which counts from 1.

    >>> listed([0, 2, 3])
    '1, 3 and 4'
    """
    *first, last = (str(row + 1) for row in rows)
    return f"{', '.join(first)} and {last}" if first else last
