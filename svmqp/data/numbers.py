"""Reading a column of text as numbers, with decimal points or decimal commas."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

import numpy as np
import pandas as pd

from svmqp.data.table import Table
from svmqp.data.words import is_missing, tidy
from svmqp.errors import InputError

_NO_NUMBER = {"-", "--", "–", "—", ".", "none", "missing"}  # these could be categories in a column of words
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} '’]\d{{3}})+)([{mark}]\d*)?([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


def _plain(cell: str) -> str:
    return tidy(cell).replace("−", "-")


def _marks(cell: str) -> set[str]:
    """The decimal marks under which the cell is a number."""
    return {mark for mark, pattern in _WRITTEN_WITH.items() if pattern.fullmatch(cell)}


def _certain_marks(cells: Iterable[str]) -> set[str]:
    return {min(marks) for cell in cells if len(marks := _marks(_plain(cell))) == 1}


def is_number(cell: str) -> bool:
    return bool(_marks(_plain(cell)))


def is_gap(cell: str) -> bool:
    """Whether the cell stands for a missing number."""
    return is_missing(cell) or cell.casefold() in _NO_NUMBER


def plain_numbers(cells: np.ndarray) -> np.ndarray | None:
    """The cells as floats if Python reads them all, which is the usual case and a fast one."""
    with suppress(ValueError):
        values = cells.astype(float)
        if not np.isinf(values).any() and "_" not in "".join(cells.flat):  # Python takes 18_24 for 1824
            return values
    return None


class Numbers:
    """A table's columns as floats, with NaN for a missing cell."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._plain: dict[str, np.ndarray | None] = {}
        # The cells lie in memory row by row, so converting many columns together is several times faster.
        cells = table.cells.to_numpy()
        likely = np.array([plain_numbers(top) is not None for top in cells[:20].T])
        if self._mark != "," and (block := plain_numbers(cells.compress(likely, axis=1))) is not None:
            self._plain.update(zip(table.cells.columns[likely], np.ascontiguousarray(block.T), strict=True))

    def plain(self, column: str) -> np.ndarray | None:
        """The column, if it can be read without a look at each cell."""
        if column not in self._plain:
            cells = self.table.cells[column].to_numpy()
            if self._mark == ",":  # a point may then separate thousands, so make it stop the quick way
                cells = np.array([cell.replace(".", "?").replace(",", ".") for cell in cells], dtype=object)
            self._plain[column] = plain_numbers(cells)
        return self._plain[column]

    def read(self, column: str, advice: str = "") -> np.ndarray:
        """The column, or an `InputError` that names the first cell that is no number and ends in `advice`."""
        if (values := self.plain(column)) is not None:
            return values
        cells = self.table.cells[column]
        codes, spellings = pd.factorize(cells.to_numpy())
        certain = _certain_marks(spellings)
        mark = min(certain) if len(certain) == 1 else None if certain else self._mark
        values = np.empty(len(spellings))
        for code, cell in enumerate(spellings):
            try:
                values[code] = _number(cell, mark, advice)
            except ValueError as error:
                line = cells.index[np.argmax(codes == code)]
                raise InputError(f"{self.table.name}, line {line}, {named(column)}: {error}") from None
        return values[codes]

    @cached_property
    def _mark(self) -> str | None:
        """The file's decimal mark, which settles a column in which every cell could be read in two ways."""
        cells = self.table.cells.to_numpy()
        sample = set(cells[:: max(1, cells.size // 20_000)].flat)
        if "," not in "".join(sample):
            return None
        certain = _certain_marks(sample)
        return min(certain) if len(certain) == 1 else None


def named(column: str) -> str:
    """
    >>> named("age"), named("column 3")
    ("column 'age'", 'column 3')
    """
    return column if re.fullmatch(r"column \d+", column) else f"column {column!r}"


def _number(cell: str, usual_mark: str | None, advice: str) -> float:
    if is_gap(cell):
        return math.nan
    text = _plain(cell)
    marks = _marks(text)
    if len(marks) == 2 and "," in text and usual_mark is None:
        raise ValueError(
            f"{cell!r} could be {text.replace(',', '')} or {text.replace(',', '.')}. "
            "Save the file with decimal points and no separator between thousands."
        )
    if marks:
        mark = min(marks) if len(marks) == 1 else usual_mark or "."
        value = float(re.sub(rf"[^\d{mark}eE+-]", "", text).replace(mark, "."))
        if math.isfinite(value):
            return value
    raise ValueError(f"{cell[:60]!r} is not a finite number. Correct the cell or empty it{advice}.")
