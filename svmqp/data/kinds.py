"""Deciding what a column holds: numbers, categories, or nothing to learn from."""

import re
from collections import Counter
from enum import Enum

import numpy as np
import pandas as pd

from svmqp.data.numbers import Numbers, is_gap, is_number
from svmqp.data.words import is_missing, key

MOST_CATEGORIES = 1000

_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d\d|\d{4})|(19|20)\d\d-[01]\d"
    rf"|(\d\d?\.?[- ])?{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}}"
)
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(rf"({_DAY})([ t]{_TIME})?|{_TIME}", re.IGNORECASE)
_WITH_UNIT = re.compile(r"[-+]?[$€£] ?[-\d.,]+|[-+]?[\d.,]+( ?[%$€£]| \D{1,6})|[-+]?\d+[.,]\d+\D{1,6}")
_IDENTIFIER = re.compile(r"(?i:id|unnamed: 0|.*[_ .]id|id[_ ].*)|.*[a-z]I[Dd]")
_COUNTER = re.compile(r"(?i:#|no\.?|nr\.?|lp\.?|index|idx|row|rownames|obs|case|sample)")
_COORDINATE = re.compile(r"[xyt]|[xX]_?\d+")


class Kind(Enum):
    """The values read as the end of "Left out the column, which ..."."""

    NUMBERS = "holds numbers"
    CATEGORIES = "holds categories"
    ROW_NUMBERS = "numbers or identifies the rows"
    DATES = "holds dates or times"
    FREE_TEXT = "holds names or free text"
    ONE_WORD = "says the same in every row"
    EMPTY = "is empty in most rows"


def holds_numbers(numbers: Numbers, column: str) -> bool:
    """Whether numbers are the rule in the column, so that anything else in it is a slip."""
    if numbers.plain(column) is not None:
        return True
    counts = Counter(numbers.table.cells[column].tolist())
    present = {cell: count for cell, count in counts.items() if not is_gap(cell)}
    numeric = sum(count for cell, count in present.items() if is_number(cell) or _WITH_UNIT.fullmatch(cell))
    return 2 * numeric >= sum(present.values()) > 0


def kind_of(numbers: Numbers, column: str) -> Kind:
    table = numbers.table
    if column in table.nominal:
        return Kind.CATEGORIES
    rows = len(table.cells)
    values = numbers.plain(column)
    if values is None:
        cells = table.cells[column].tolist()
        missing = set(filter(is_missing, set(cells)))
        present = [cell for cell in cells if cell not in missing]
        sample = present[:200]
        if 2 * len(present) < rows:
            return Kind.EMPTY
        if 2 * sum(bool(_DATE.fullmatch(cell)) for cell in sample) > len(sample):
            return Kind.DATES
        if not holds_numbers(numbers, column):
            distinct = len({key(cell) for cell in set(present)})
            varied = distinct == len(present) > 3 or distinct > min(max(20, rows / 2), MOST_CATEGORIES)
            return Kind.FREE_TEXT if varied else Kind.CATEGORIES if distinct > 1 else Kind.ONE_WORD
    elif 2 * np.isnan(values).sum() > rows:
        return Kind.EMPTY
    if key(column) in {"date", "datetime", "timestamp"}:
        return Kind.DATES
    return Kind.ROW_NUMBERS if _identifies_rows(numbers, column) else Kind.NUMBERS


def _identifies_rows(numbers: Numbers, column: str) -> bool:
    values = numbers.plain(column)
    if values is None:  # a gap or a slip must not turn row numbers into a feature
        values = pd.to_numeric(numbers.table.cells[column], errors="coerce").to_numpy(dtype=float)
    rows, values = len(values), values[np.isfinite(values)]
    if 2 * len(values) < rows or (values != np.round(values)).any():
        return False
    if _IDENTIFIER.fullmatch(column):
        return True
    if _COUNTER.fullmatch(column) or (numbers.table.has_header and column == "column 1"):
        return len(np.unique(values)) == len(values)
    # In a short example, or under a name like x, the values 1, 2, 3, ... are more likely to be meant.
    in_order = values[0] in (0, 1) and (values[1:] > values[:-1]).all() and values[-1] - values[0] < rows
    return bool(in_order) and rows >= 10 and not _COORDINATE.fullmatch(column)
