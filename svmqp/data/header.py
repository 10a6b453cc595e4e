"""Finding where a table starts: past any title, at its header if it has one."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from statistics import median_high

from svmqp.data.source import Record
from svmqp.data.words import LABEL_NAMES, is_figures, is_missing, key

_USUAL_NAMES = LABEL_NAMES | {"id", "name", "student", "email"}
_LONGEST_TITLE = 50


def find_start(records: list[Record], expected: Collection[str], header: bool | None) -> tuple[int, bool]:
    """The position of the table's first record, and whether that record is a header."""
    top = _Top(records[:250])
    candidates = range(min(len(records), _LONGEST_TITLE))
    if header is not False and expected:
        matches = [sum(key(cell) in expected for cell in records[row][1]) for row in candidates]
        best = max(candidates, key=lambda row: (not top.is_title(row), matches[row]))
        if matches[best] and (matches[best] > 1 or not (top.recurs(best) or top.holds_numbers(best))):
            return best, True
    start = next((row for row in candidates if not top.is_title(row)), 0)
    if top.is_header(start) if header is None else header:
        return start, True
    # With no header, a first row that merely has gaps is data.
    return next(
        (row for row in range(start) if top.holds_numbers(row) and not top.is_remark(row)), start
    ), False


@dataclass(frozen=True)
class _Top:
    """The first rows of a file, which are enough to tell its layout."""

    records: list[Record]

    def cell(self, row: int, column: int) -> str:
        cells = self.records[row][1]
        return cells[column] if column < len(cells) else ""

    def below(self, row: int, column: int) -> list[str]:
        cells = (self.cell(later, column) for later in range(row + 1, len(self.records)))
        return [cell for cell in cells if cell]

    def filled(self, row: int) -> int:
        return sum(map(bool, self.records[row][1]))

    @cached_property
    def width(self) -> int:
        """How many cells a row of data usually fills."""
        return median_high(self.filled(row) for row in range(len(self.records) // 2, len(self.records)))

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that hold mostly numbers, judged well below any title."""
        middle = max(len(self.records) // 2 - 1, len(self.records) - 30)
        columns = {column: self.below(middle, column) for column in range(len(self.records[-1][1]))}
        present = {column: [c for c in cells if not is_missing(c)] for column, cells in columns.items()}
        return [
            column for column, cells in present.items() if 2 * sum(map(is_figures, cells)) >= len(cells) > 0
        ]

    def holds_numbers(self, row: int) -> bool:
        return any(is_figures(self.cell(row, column)) for column in self.numeric)

    def holds_words(self, row: int) -> bool:
        """Whether the row has words, and no numbers, in the columns of numbers."""
        cells = (self.cell(row, column) for column in self.numeric)
        return not self.holds_numbers(row) and not all(map(is_missing, cells))

    def recurs(self, row: int) -> bool:
        """Whether any word of the row comes again in its column, as values do and names do not."""
        words = ((column, cell) for column, cell in enumerate(self.records[row][1]) if not is_figures(cell))
        return any(cell in self.below(row, column) for column, cell in words)

    def is_remark(self, row: int) -> bool:
        """Whether the row is like "# made on Monday" or "Rows:, 150", and not like Excel's "#DIV/0!"."""
        return bool(re.fullmatch(r"#(?!N/A|[A-Z/0]+[!?]$).*|.*:", self.cell(row, 0), re.DOTALL))

    def is_title(self, row: int) -> bool:
        if row + 1 == len(self.records):
            return False
        (line, cells), (next_line, _) = self.records[row : row + 2]
        names_follow = self.holds_words(row + 1) and self.filled(row + 1) >= self.width
        if self.is_remark(row):  # but NumPy writes its header as a remark, and "#" may head row numbers
            named = self.filled(row) - self.width in (0, cells[0] == "#")
            return not named or names_follow or self.is_remark(row + 1) or not self.holds_words(row)
        if names_follow and (next_line > line + 1 or (self.filled(row) < self.width and cells[0] != "")):
            return True
        if self.filled(row) == 1 and self.width == 2:
            return cells[0] != ""
        return 2 * self.filled(row) <= self.width

    def is_header(self, row: int) -> bool:
        cells = self.records[row][1]
        if self.holds_words(row) or (
            any(key(cell) in _USUAL_NAMES for cell in cells) and not self.recurs(row)
        ):
            return True
        if self.numeric:
            return self._counts_columns(row)
        columns = (self.below(row, column) for column in range(len(cells)))
        return not self.recurs(row) and all(2 * len(set(values)) <= len(values) > 0 for values in columns)

    def _counts_columns(self, row: int) -> bool:
        """Whether the row is the 0, 1, 2, ... that pandas writes above columns that have no names."""
        cells = self.records[row][1]
        names = cells[1:] if cells[0] == "" else cells
        if len(cells) < 3 or names != [str(number) for number in range(len(names))]:
            return False
        return len(names) > 5 or cells[0] == "" or any("." in cell for cell in self.below(row, 0))
