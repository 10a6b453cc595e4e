"""Reading a later file, to test or to predict, in the way that the training file was read."""

from collections import defaultdict
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from svmqp import inputs
from svmqp.data.classes import against_rest, among
from svmqp.data.columns import all_present, assemble, open_data, read_labels, respell
from svmqp.data.dataset import Dataset, Schema
from svmqp.data.labels import numbers_as_labels
from svmqp.data.libsvm import SparseRows, queries_beside
from svmqp.data.numbers import Numbers, named
from svmqp.data.selection import Selection, by_name
from svmqp.data.table import Table
from svmqp.data.training import LABELLED_TASKS
from svmqp.data.words import counted, key, listing, on_lines
from svmqp.errors import InputError


def read_like(
    path: str | PathLike[str],
    schema: Schema,
    *,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a file with the features of `schema`, which is a training `Dataset`'s or a model's.

    Columns match by name, in any order and case. In a file with no header they match by position. The target
    may be absent, or missing in some rows, where `y` then holds None or NaN.
    """
    path = Path(path)
    names = [name for name in schema.columns if not name.startswith("column ") and not name.isdecimal()]
    selection = Selection(header=header, sheet=sheet, encoding=encoding)
    source = open_data(path, selection, expected=names)
    if header is None and isinstance(source, Table) and _starts_with_numeric_names(source, schema):
        source = open_data(path, replace(selection, header=True), expected=names)
    data, present = (
        _from_sparse_rows(source, schema) if isinstance(source, SparseRows) else _from_table(source, schema)
    )
    notices = list(data.notices)
    if schema.task == "ranking" and data.query is None:
        query, found = queries_beside(path, len(data.lines))
        data = replace(data, query=query)
        notices += found
    y = None if data.y is None or pd.isna(data.y).all() else data.y
    if y is not None and schema.task in LABELLED_TASKS:
        y = respell(y, schema.only or schema.classes)
        if schema.against_rest:
            chosen = np.array([not schema.only or label in schema.only for label in y])
            y = np.where(chosen, against_rest(y, *schema.classes), y)
    incomplete = data.lines[~present]
    if len(incomplete):
        notices.append(
            f"No prediction for {counted(len(incomplete), 'row')} with missing cells: {on_lines(incomplete)}."
        )
    data = replace(data, y=y, incomplete=incomplete, notices=tuple(notices)).take(np.flatnonzero(present))
    return replace(data, X=inputs.matrix(data.X)) if present.any() else data


def _starts_with_numeric_names(table: Table, schema: Schema) -> bool:
    """Whether the first row is the training file's header, such as 2019, 2020, 2021, taken for data."""
    first = table.cells.iloc[0].tolist()
    without_target = [name for name in schema.columns if name != schema.target]
    return not table.has_header and (
        first == list(schema.columns) or (first == without_target and len(first) > 2)
    )


def _from_sparse_rows(source: SparseRows, schema: Schema) -> tuple[Dataset, np.ndarray]:
    if schema.columns:
        raise InputError(
            f"{source.name} is in LIBSVM format, but the model was trained on a table. "
            f"Give a table with the columns {listing(schema.features)}."
        )
    X, present = source.features(list(schema.features))
    unseen = sorted(set(map(str, np.unique(source.X.indices))) - set(schema.features), key=int)
    notices = (f"Left out indices that the model does not use: {listing(unseen)}.",) if unseen else ()
    y = numbers_as_labels(source.y) if schema.task in LABELLED_TASKS else source.y
    query = source.query if schema.task == "ranking" else None
    return Dataset(source.name, "LIBSVM", X, y, query, source.lines, np.empty(0), schema, notices), present


def _from_table(table: Table, schema: Schema) -> tuple[Dataset, np.ndarray]:
    numbers, notices = Numbers(table), list(table.notices)
    here = _match_columns(table, schema, notices)

    def labels(name: str) -> np.ndarray:
        return read_labels(numbers, here[name], notices, as_words=True, match_case=True)

    columns = {}
    for name in schema.features:
        if name not in schema.categories:
            columns[name] = numbers.read(here[name])
            continue
        columns[name] = respell(labels(name), schema.categories[name])
        if unseen := set(columns[name]) - {None, *schema.categories[name]}:
            where = on_lines(table.cells.index[among(columns[name], list(unseen))])
            notices.append(
                f"In {named(here[name])}, training never saw {listing(sorted(map(repr, unseen)))} ({where}), "
                "which counts as none of the known categories."
            )
    y = None
    if schema.target in here:
        y = labels(schema.target) if schema.task in LABELLED_TASKS else numbers.read(here[schema.target])
    query = labels(schema.query) if schema.query in here else None
    X, lines = assemble(columns, schema.categories, table.name), table.cells.index.to_numpy()
    data = Dataset(table.name, table.format, X, y, query, lines, np.empty(0), schema, tuple(notices))
    return data, all_present(columns)


def _match_columns(table: Table, schema: Schema, notices: list[str]) -> dict[str, str]:
    """The table's column for each of the training file's that it has."""
    trained_with_names = any(not name.startswith("column ") for name in schema.columns)
    if table.has_header and trained_with_names:
        exact = set(table.columns)
        wanted = [name for name in (*schema.features, schema.target, schema.query) if name is not None]
        spare = defaultdict(list)
        for column in exact - set(schema.columns):
            spare[key(column)].append(column)
        found = {name: name if name in exact else by_name(name, spare[key(name)]) for name in wanted}
        if absent := [name for name in schema.features if found[name] is None]:
            raise InputError(
                f"{table.name} lacks {listing(map(named, absent))}, which the model needs. "
                f"Its columns are: {listing(table.columns, most=20)}."
            )
        return {name: column for name, column in found.items() if column is not None}

    features = set(schema.features)
    in_file_order = [name for name in schema.columns if name in features] or list(schema.features)
    layouts = [
        list(schema.columns),
        [name for name in schema.columns if name != schema.target],
        in_file_order,
    ]
    layout = next((layout for layout in layouts if len(layout) == len(table.columns)), None)
    if layout is None:
        widths = " or ".join(map(str, sorted({len(layout) for layout in layouts if layout})))
        raise InputError(
            f"{table.name} has {counted(len(table.columns), 'column')}, and they cannot be matched by name. "
            f"Give {widths}, in the training file's order, with or without the target."
        )
    if table.has_header or trained_with_names:
        notices.append(
            f"Only one of the two files names its columns, so took them by position as {listing(layout)}."
        )
    return dict(zip(layout, table.columns, strict=True))
