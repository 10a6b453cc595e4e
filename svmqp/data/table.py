"""Any table file as named columns of untouched text."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from svmqp.data import arff, delimited, workbook
from svmqp.data.header import find_start
from svmqp.data.source import Record, check_cells, decode, read_bytes
from svmqp.data.words import key, on_lines, tidy
from svmqp.errors import InputError

_SUMMARIES = {"total", "totals", "grandtotal", "sum", "mean", "average"}


@dataclass(frozen=True, eq=False)
class Table:
    """The cells of a file, before any is taken for a number.

    Attributes
    ----------
    name, format
        The file's name, and how it was written, such as "semicolon-separated".
    cells
        A data frame of strings, with "" for an empty cell. Only the spaces around a cell are removed. The
        index is each row's line in the file, from 1. A column with no name is called like "column 3".
    has_header
        Whether the file names its columns.
    notices
        Sentences about lines that were passed over.
    nominal
        The columns that the file itself declares to be categories.
    """

    name: str
    format: str
    cells: pd.DataFrame
    has_header: bool
    notices: tuple[str, ...] = ()
    nominal: frozenset[str] = frozenset()

    @property
    def columns(self) -> list[str]:
        return list(self.cells.columns)


def read_table(
    path: str | PathLike[str],
    *,
    expected: Iterable[str] = (),
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a CSV, tab- or space-separated, xlsx or ARFF file, gzipped or not.

    Parameters
    ----------
    path
        The file. Its content, not its name, decides the format.
    expected
        Names that its header may hold, in any case. They settle the header of a table that is all text.
    header
        Whether the table has a header. By default this is worked out.
    sheet
        A workbook's sheet. By default, the first that holds numbers.
    encoding
        By default UTF-8, UTF-16 or Windows-1252, whichever the file is.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "answers.csv")
    ...     _ = path.write_text("Quiz 1\\n\\nstudent;b\\n007;1/4\\nNA;0,25\\n")
    ...     table = read_table(path)
    >>> table.cells.to_dict("index")
    {4: {'student': '007', 'b': '1/4'}, 5: {'student': 'NA', 'b': '0,25'}}
    """
    name = Path(path).name
    return parse_table(load(Path(path), encoding), name, expected=expected, header=header, sheet=sheet)


def load(path: Path, encoding: str | None) -> str | bytes:
    """A workbook's bytes, or any other file's text."""
    content = read_bytes(path)
    return content if workbook.is_workbook(content) else decode(content, path.name, encoding)


def parse_table(
    content: str | bytes, name: str, *, expected: Iterable[str], header: bool | None, sheet: str | None
) -> Table:
    known = {key(word) for word in expected}
    if isinstance(content, bytes):
        records, form = workbook.read_sheet(content, name, sheet)
    elif sheet is not None:
        raise InputError(f"{name} is not a workbook, so it has no sheet {sheet!r}. Leave the sheet out.")
    elif arff.is_arff(content):
        names, nominal, records = arff.read_arff(content, name)
        cells = _frame(records, names, name)
        return Table(name, "ARFF", cells, True, nominal=frozenset(cells.columns[sorted(nominal)]))
    else:
        records, form = delimited.split(content, name, known)
    if not records:
        raise InputError(f"{name} is empty. Save or export it again.")

    start, has_header = find_start(records, known, header)
    body = records[start + has_header :]
    notices = (
        [f"Passed over {on_lines(line for line, _ in records[:start])}, above the table."] if start else []
    )
    if _ends_in_summary(body):
        notices.append(f"Passed over line {body.pop()[0]}, which sums up the rows above it.")
    if has_header:
        names = _names(records[start][1], body, form)
    else:
        # The commonest width, so that it is the odd row that gets reported.
        widths = np.bincount([len(cells) if form[:4] != "xlsx" else 0 for _, cells in body], minlength=1)
        longest = max((_extent(cells) for _, cells in body), default=0)
        names = [""] * min(longest, int(np.flatnonzero(widths == widths.max())[-1]) or longest)
    return Table(name, form, _frame(body, names, name), has_header, tuple(notices))


def _extent(cells: list[str]) -> int:
    """The number of cells, not counting empty ones at the end."""
    extent = len(cells)
    while extent and not cells[extent - 1]:
        extent -= 1
    return extent


def _ends_in_summary(body: list[Record]) -> bool:
    if len(body) < 3:
        return False
    column, word = next((column, cell) for column, cell in enumerate(body[-1][1]) if cell)
    return key(word).rstrip(":") in _SUMMARIES and all(
        word not in cells[column:][:1] for _, cells in body[:-1]
    )


def _names(header: list[str], body: list[Record], form: str) -> list[str]:
    """One name, or "", for each column that is in use."""
    longest = max((_extent(cells) for _, cells in body), default=0)
    if header[0] == "#" and len(header) > longest:
        header = header[1:]
    elif header[0].startswith("# "):
        header = [header[0][2:], *header[1:]]
    if form.startswith("xlsx"):
        header = header + [""] * (longest - len(header))
    one_short = longest == len(header) + 1 and all(len(cells) == longest for _, cells in body)
    if one_short and len({cells[0] for _, cells in body}) == len(body) > 1:
        return ["", *header]  # R's write.table gives its row names no heading
    return header[: max(_extent(header), longest)]


def _frame(body: list[Record], names: list[str], name: str) -> pd.DataFrame:
    if not body:
        raise InputError(f"{name} has a header but no rows of data. Save or export it again.")
    width = len(names)
    check_cells(len(body), width, name)
    grid = np.full((len(body), width), "", dtype=object)
    for row, (line, cells) in enumerate(body):
        if any(cells[width:]):
            raise InputError(
                f"{name}, line {line}: {_extent(cells)} cells, where the table has {width} columns. "
                "Remove the extra ones, or put quotation marks around a cell that holds the separator."
            )
        grid[row, : len(cells)] = cells[:width]
    columns: dict[str, None] = {}
    for position, heading in enumerate(map(tidy, names), start=1):
        heading = heading or f"column {position}"
        while heading in columns:
            heading += f" (column {position})"
        columns[heading] = None
    return pd.DataFrame(
        grid, index=[line for line, _ in body], columns=list(columns), dtype=object, copy=False
    )
