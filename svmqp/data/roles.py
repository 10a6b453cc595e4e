"""Which of a table's columns are the target, the query and the features."""

import numpy as np

from svmqp.data.kinds import Kind, holds_numbers, kind_of
from svmqp.data.numbers import Numbers, named
from svmqp.data.selection import Selection, find_column, find_columns
from svmqp.data.words import LABEL_NAMES, key, listing
from svmqp.errors import InputError

_QUERY_NAMES = {"qid", "query", "query_id", "queryid"}


def assign_roles(
    numbers: Numbers, task: str, selection: Selection, notices: list[str]
) -> tuple[str | None, str | None, dict[str, Kind]]:
    """The target, the query, and each feature's kind. Columns that are left out go into `notices`."""
    name, columns = numbers.table.name, numbers.table.columns
    asked, dropped, categorical = (
        find_columns(entries, columns, name)
        for entries in (selection.features, selection.drop, selection.categories)
    )
    query = None
    if selection.query is not None:
        query = find_column(selection.query, columns, name)
    elif task == "ranking":
        query = next((column for column in columns if key(column) in _QUERY_NAMES), None)

    others = [column for column in columns if column != query and column not in dropped]
    if selection.target is not None:
        target: str | None = find_column(selection.target, columns, name)
    elif task == "novelty":
        labelled = others and others[-1] not in asked + categorical and _ends_in_labels(numbers, others)
        target = others[-1] if labelled else None
    else:
        target = others[-1] if others else None
        kind = kind_of(numbers, target) if target and numbers.table.has_header else None
        if kind in (Kind.ROW_NUMBERS, Kind.DATES):
            raise InputError(f"In {name}, the last column, {target!r}, {kind.value}. Name the --target.")
    if target in asked:
        raise InputError(
            f"In {name}, {named(target)} is the target, so it cannot be a feature. See --target."
        )

    candidates = [column for column in asked or others if column not in (target, query, *dropped)]
    kinds = {c: Kind.CATEGORIES if c in categorical else kind_of(numbers, c) for c in candidates}
    useful: dict[str, Kind] = {
        column: kind for column, kind in kinds.items() if kind in (Kind.NUMBERS, Kind.CATEGORIES)
    }
    if asked or (not useful and list(kinds.values()) == [Kind.ROW_NUMBERS]):
        useful = {c: useful.get(c) or _forced_kind(numbers, c) for c in candidates}
    left_out = [
        f"{named(column)}, which {kind.value}" for column, kind in kinds.items() if column not in useful
    ]
    if not useful and len(numbers.table.cells) == 1:
        raise InputError(f"{name} has one line of words and no rows of data. Save or export it again.")
    if not useful:
        reasons = f" Left out: {'; '.join(left_out)}." if left_out else ""
        raise InputError(
            f"{name} has no column to learn from; it was read as {numbers.table.format}, with the columns "
            f"{listing(columns)}.{reasons} Check its separators, or name the columns with --features."
        )
    notices += [f"Left out {reason}." for reason in left_out]
    return target, query, useful


def _forced_kind(numbers: Numbers, column: str) -> Kind:
    return Kind.NUMBERS if holds_numbers(numbers, column) else Kind.CATEGORIES


def _ends_in_labels(numbers: Numbers, columns: list[str]) -> bool:
    """Whether the last column labels the rows, in a file that need not have labels at all."""
    last = columns[-1]
    if len(columns) == 1:
        return False
    if key(last) in LABEL_NAMES or kind_of(numbers, last) is Kind.CATEGORIES:
        return True
    if len(columns) == 2:
        return False  # far more likely to be points in the plane than labelled points on a line
    # A name that is not a label's suggests a measurement, such as a year, unless there are just two values.
    most = 2 if numbers.table.has_header else 10
    return _looks_coded(numbers, last, most) and not all(_looks_coded(numbers, c, most) for c in columns[:-1])


def _looks_coded(numbers: Numbers, column: str, most: int) -> bool:
    """Whether the column holds signs, or a few whole numbers that each come many times."""
    if not holds_numbers(numbers, column):
        return False
    values = numbers.read(column)
    codes = set(values[~np.isnan(values)])
    return codes == {-1, 1} or (
        len(codes) <= min(most, len(values) / 5) and all(code % 1 == 0 for code in codes)
    )


def label_hint(numbers: Numbers, target: str | None) -> str:
    """A sentence that names the columns that could be labels instead of `target`."""
    cells = numbers.table.cells.head(2000)
    few = [
        column for column in cells.columns[:200] if column != target and 2 <= cells[column].nunique() <= 30
    ]
    return f" Columns with few values: {listing(few, most=6)}." if few else ""
