"""Reading a file to train on."""

from collections.abc import Callable
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from svmqp import inputs
from svmqp.data.classes import against_rest, among, find_classes, objection, order_classes
from svmqp.data.columns import LIBSVM_TARGET, all_present, assemble, open_data, read_labels
from svmqp.data.dataset import Dataset, Schema
from svmqp.data.kinds import Kind
from svmqp.data.labels import numbers_as_labels
from svmqp.data.libsvm import SparseRows, queries_beside
from svmqp.data.numbers import Numbers, named
from svmqp.data.roles import assign_roles, label_hint
from svmqp.data.selection import Selection, find_columns
from svmqp.data.table import Table
from svmqp.data.words import counted, on_lines
from svmqp.errors import InputError

LABELLED_TASKS = ("classification", "novelty")
_TASKS_OF_OPTION = {
    "classes": LABELLED_TASKS,
    "positive": ("classification",),
    "query": ("ranking",),
    "queries": ("ranking",),
}


def read_dataset(
    path: str | PathLike[str], task: str = "classification", selection: Selection | None = None
) -> Dataset:
    """Read a table or a LIBSVM file as numbers to train on.

    Parameters
    ----------
    path
        Any file that `read_table` reads, or one in LIBSVM format.
    task
        "classification", "regression", "novelty" or "ranking": a formulation's `task`.
    selection
        The target, and the columns and rows to use.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "fruit.csv")
    ...     _ = path.write_text("mass;skin;fruit\\n1,5;red;apple\\n;red;apple\\n0,2;blue;plum\\n")
    ...     data = read_dataset(path)
    >>> print(data)
    Read fruit.csv (semicolon-separated): 2 rows, 3 features
      Features: mass, skin (one-hot, 2)
      Target:   fruit
      Classes:  apple (1), plum (1); plum is the +1 side
      Notice:   Left out 1 row with missing cells: line 3.
    >>> data.X
    array([[1.5, 0. , 1. ],
           [0.2, 1. , 0. ]])
    """
    path, selection = Path(path), selection or Selection()
    _check_options(task, selection)
    source = open_data(path, selection, expected=[])
    if isinstance(source, SparseRows):
        return _from_sparse_rows(source, path, task, selection)
    return _from_table(source, path, task, selection)


def _check_options(task: str, selection: Selection) -> None:
    if task not in (*LABELLED_TASKS, "regression", "ranking"):
        raise InputError(f"There is no task {task!r}. Use classification, regression, novelty or ranking.")
    for option, tasks in _TASKS_OF_OPTION.items():
        if getattr(selection, option) not in (None, (), []) and task not in tasks:
            raise InputError(f"--{option} is for {' and '.join(tasks)}, not for {task}. Leave it out.")
    for option in ("rows", "queries"):
        if (count := getattr(selection, option)) is not None and count < 1:
            raise InputError(f"--{option} must be at least 1, not {count}.")


def _from_sparse_rows(source: SparseRows, path: Path, task: str, selection: Selection) -> Dataset:
    columns = source.columns
    dropped = set(find_columns(selection.drop, columns, source.name))
    features = [
        c for c in find_columns(selection.features, columns, source.name) or columns if c not in dropped
    ]
    if not features:
        raise InputError(f"{source.name} has no feature left to learn from. Drop fewer.")
    X, present = source.features(features)
    y = numbers_as_labels(source.y) if task in LABELLED_TASKS else source.y
    unlabelled = task == "novelty" and np.isnan(source.y).all()
    schema = Schema(task, tuple(features), target=None if unlabelled else LIBSVM_TARGET)
    query = source.query if task == "ranking" else None
    data = Dataset(
        source.name, "LIBSVM", X, None if unlabelled else y, query, source.lines, np.empty(0), schema, ()
    )
    data = _choose_classes(_choose_rows(data, present, path, selection), selection)
    return replace(data, X=inputs.matrix(data.X))


def _from_table(table: Table, path: Path, task: str, selection: Selection) -> Dataset:
    numbers, notices = Numbers(table), list(table.notices)
    target, query, kinds = assign_roles(numbers, task, selection, notices)
    words = {*table.nominal, *find_columns(selection.categories, table.columns, table.name)}

    def labels(column: str, as_words: bool = True) -> np.ndarray:
        return read_labels(numbers, column, notices, as_words=as_words, match_case=selection.match_case)

    advice = ", or name the column in --categories or --drop"
    columns = {c: numbers.read(c, advice) if kind is Kind.NUMBERS else labels(c) for c, kind in kinds.items()}
    y = None
    if target is not None and task in LABELLED_TASKS:
        y = labels(target, as_words=target in words)
    elif target is not None:
        y = numbers.read(target, f", or choose a numeric --target, which {task} needs")
    if y is not None and task != "novelty" and pd.isna(y).all():
        raise InputError(
            f"In {table.name}, the target, {named(str(target))}, is empty. Choose one with --target."
        )

    # Until the rows are chosen, X holds their positions: only categories in those rows get a column.
    positions, lines = np.arange(len(table.cells)), table.cells.index.to_numpy()
    schema = Schema(task, tuple(kinds), target=target, query=query, columns=tuple(table.columns))
    queries = None if query is None else labels(query)
    data = Dataset(
        table.name, table.format, positions, y, queries, lines, np.empty(0), schema, tuple(notices)
    )
    data = _choose_rows(data, all_present(columns), path, selection)
    data = _choose_classes(data, selection, hint=lambda: label_hint(numbers, target))
    columns = {column: values[data.X] for column, values in columns.items()}
    categories = {c: tuple(sorted(set(columns[c]))) for c, kind in kinds.items() if kind is Kind.CATEGORIES}
    X = assemble(columns, categories, table.name)
    return replace(data, X=X, schema=replace(data.schema, categories=categories))


def _choose_rows(data: Dataset, complete: np.ndarray, path: Path, selection: Selection) -> Dataset:
    """The complete rows of the chosen classes, up to the chosen number of queries and rows."""
    notices, task = list(data.notices), data.schema.task
    if task == "ranking" and data.query is None:
        query, found = queries_beside(path, len(data.lines))
        data = replace(data, query=query)
        notices += found or ["There are no queries, so every row is compared with every other."]
    for needed in (data.query, None if task == "novelty" else data.y):
        complete = complete if needed is None else complete & ~pd.isna(needed)

    wanted, only = np.ones(len(data.lines), dtype=bool), data.schema.only
    if selection.classes:
        if data.y is None:
            raise InputError(
                f"{data.name} has no labels for --classes to choose from. Name them with --target."
            )
        only = find_classes(selection.classes, data.y, data.name)
        wanted = among(data.y, only) | (pd.isna(data.y) & ~complete)
    if selection.queries is not None:
        if data.query is None:
            raise InputError(
                f"{data.name} has no queries to count. Name their column with --query, or use --rows."
            )
        wanted &= pd.factorize(data.query)[0] < selection.queries
    if selection.rows is not None:
        usable = wanted & complete
        wanted &= np.cumsum(usable) - usable < selection.rows

    incomplete, used = data.lines[wanted & ~complete], np.flatnonzero(wanted & complete)
    if not len(used):
        raise InputError(
            f"Every row of {data.name} has a missing cell. Fill them in, or --drop those columns."
        )
    if len(incomplete):
        notices.append(
            f"Left out {counted(len(incomplete), 'row')} with missing cells: {on_lines(incomplete)}."
        )
    if not wanted.all():
        notices.append(f"Used {len(used):,} of the file's {len(wanted):,} rows, as asked.")
    schema = replace(data.schema, only=only)
    return replace(data.take(used), incomplete=incomplete, schema=schema, notices=tuple(notices))


def _choose_classes(data: Dataset, selection: Selection, hint: Callable[[], str] = str) -> Dataset:
    if data.schema.task != "classification":
        return data
    positive = None
    if selection.positive is not None:
        positive, *others = find_classes([selection.positive], data.y, data.name)
        if others:
            raise InputError(
                f"--positive takes one class, not {selection.positive!r}. For several, see --classes."
            )
    classes, merged = order_classes(data.y, positive)
    if reason := objection(classes, len(data.y)):
        raise InputError(
            f"In {data.name}, the target ({data.schema.target}) {reason}, or see --target.{hint()}"
        )
    y = against_rest(data.y, *classes) if merged else data.y
    return replace(data, y=y, schema=replace(data.schema, classes=classes, against_rest=merged))
