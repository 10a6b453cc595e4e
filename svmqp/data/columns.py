"""Opening a data file, and turning its columns into labels and a matrix."""

from pathlib import Path

import numpy as np
import pandas as pd

from svmqp.data.kinds import holds_numbers
from svmqp.data.labels import Label, find_label, numbers_as_labels, words_as_labels
from svmqp.data.libsvm import SparseRows, is_libsvm, read_libsvm
from svmqp.data.numbers import Numbers, is_number, named
from svmqp.data.selection import Selection
from svmqp.data.source import check_cells
from svmqp.data.table import Table, load, parse_table
from svmqp.data.words import is_missing, listing
from svmqp.errors import InputError

LIBSVM_TARGET = "each row's first field"


def open_data(path: Path, selection: Selection, expected: list[str]) -> Table | SparseRows:
    content = load(path, selection.encoding)
    if isinstance(content, str) and is_libsvm(content):
        for option in ("target", "query", "categories", "header", "sheet"):
            if getattr(selection, option) not in (None, (), []):
                raise InputError(
                    f"--{option} is for tables, and {path.name} is in LIBSVM format. Leave it out."
                )
        return read_libsvm(content, path.name)
    return parse_table(content, path.name, expected=expected, header=selection.header, sheet=selection.sheet)


def read_labels(
    numbers: Numbers, column: str, notices: list[str], *, as_words: bool = False, match_case: bool = False
) -> np.ndarray:
    """The column as labels, with None for a missing one. Spellings that were merged go into `notices`."""
    cells = numbers.table.cells[column].tolist()
    only_numbers = numbers.plain(column) is not None or all(is_number(c) or is_missing(c) for c in set(cells))
    if only_numbers or (not as_words and holds_numbers(numbers, column)):
        return numbers_as_labels(numbers.read(column, ", or name the column in --categories"))
    labels, merged = words_as_labels(cells, match_case)
    if merged:
        notices.append(f"In {named(column)}, read {listing(merged)}. --match-case keeps them apart.")
    return labels


def respell(labels: np.ndarray, known: tuple[Label, ...]) -> np.ndarray:
    """The labels in the spelling of `known`. Those that are not among them stay as they are."""
    exact = set(known)
    found = {label: find_label(label, known) for label in set(labels) - exact - {None}}
    return np.array([label if found.get(label) is None else found[label] for label in labels], dtype=object)


def assemble(
    columns: dict[str, np.ndarray], categories: dict[str, tuple[Label, ...]], file: str
) -> np.ndarray:
    """The matrix X: a column of numbers as it is, and a column of 0 and 1 for each category."""
    rows = len(next(iter(columns.values())))
    check_cells(rows, len(columns) + sum(len(values) - 1 for values in categories.values()), file)
    blocks = [
        pd.Index(categories[name], dtype=object).get_indexer(values)
        == np.arange(len(categories[name]))[:, None]
        if name in categories
        else values[None, :]
        for name, values in columns.items()
    ]
    return np.ascontiguousarray(np.concatenate(blocks, dtype=float).T)


def all_present(columns: dict[str, np.ndarray]) -> np.ndarray:
    """Which rows have no missing cell."""
    return ~np.any([pd.isna(values) for values in columns.values()], axis=0)
