"""LIBSVM's sparse format, with `qid:`, and LightGBM's side file of query sizes."""

import io
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from svmqp.data.source import decode, read_bytes
from svmqp.errors import InputError

MAX_INDEX = 5_000_000

_ROW = re.compile(r"\s*([^\s:;]+\s+)?(qid:\S+\s*)?(\d+:[^\s:,;]+(\s|$))")


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Column j of the CSR matrix `X` is the feature with index j. A row with no label has NaN in `y`."""

    name: str
    X: Any
    y: np.ndarray
    query: np.ndarray | None
    lines: np.ndarray

    @property
    def columns(self) -> list[str]:
        first = 0 if (self.X.indices == 0).any() else 1
        return [str(index) for index in range(first, self.X.shape[1])]

    def features(self, columns: list[str]) -> tuple[Any, np.ndarray]:
        """Those columns, which may lie past the file's last, and which rows have no NaN in them."""
        indices = [int(column) for column in columns]
        X = self.X.copy()
        X.resize(len(self.y), max(X.shape[1], max(indices) + 1))
        X = X[:, indices]
        return X, ~np.isnan(X @ np.zeros(X.shape[1]))


def is_libsvm(text: str) -> bool:
    lines = (line.partition("#")[0] for line in io.StringIO(text[:1_000_000]) if line[0] not in "%@")
    rows = list(islice((line for line in lines if len(line.split()) > 1 or ":" in line), 50))
    sparse = [row for row in rows if _ROW.match(row) and all(":" in word for word in row.split()[1:])]
    return 2 * len(sparse) >= len(rows) > 0


def read_libsvm(text: str, name: str) -> SparseRows:
    numbered = enumerate((line.partition("#")[0].strip() for line in text.split("\n")), start=1)
    kept = {number: line for number, line in numbered if line}
    lines = np.array(list(kept))
    rows = [f"nan {row}" if ":" in row.split(maxsplit=1)[0] else row for row in kept.values()]
    parsed = _parse(rows)
    if isinstance(parsed, str):
        bad = _first_bad_row(rows)
        raise InputError(
            f"{name}, line {lines[bad]}: {_parse([rows[bad]])}. "
            "A row is a numeric label, then index:value pairs with rising indices, like '+1 1:0.5 3:-2'."
        )
    X, y = parsed
    infinite = np.isinf(y)
    infinite[np.searchsorted(X.indptr, np.flatnonzero(np.isinf(X.data)), side="right") - 1] = True
    if infinite.any():
        raise InputError(
            f"{name}, line {lines[infinite.argmax()]}: a value is infinite. Correct or remove it."
        )
    if X.shape[1] > MAX_INDEX + 1:
        raise InputError(
            f"{name} has index {X.shape[1] - 1:,}; the limit is {MAX_INDEX:,}. Renumber the features."
        )
    return SparseRows(name, X, y, _query_ids(rows, lines, name) if "qid:" in text else None, lines)


def _parse(rows: list[str]) -> tuple[Any, np.ndarray] | str:
    """The matrix and the labels, or else scikit-learn's complaint."""
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO("\n".join(rows).encode()), zero_based=True)
    except (ValueError, OverflowError) as error:
        complaint = str(error).rstrip(".").replace(": b'", ": '")[:200]
        return "a value has no index" if "unpack" in complaint else complaint


def _first_bad_row(rows: list[str]) -> int:
    """Scikit-learn does not say where it failed, so halve the rows until one is left."""
    low, high = 0, len(rows)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if isinstance(_parse(rows[low:middle]), str) else (middle, high)
    return low


def _query_ids(rows: list[str], lines: np.ndarray, name: str) -> np.ndarray | None:
    # Scikit-learn can return these too, but takes time that grows with the square of the number of rows.
    ids = [found[1] if (found := re.match(r"\S+\s+qid:(\S+)", row)) else "" for row in rows]
    if any(ids) and not all(ids):
        raise InputError(f"{name}, line {lines[ids.index('')]}: no qid:, though other rows have one. Add it.")
    return np.array(ids, dtype=object) if any(ids) else None


def queries_beside(path: Path, rows: int) -> tuple[np.ndarray | None, list[str]]:
    """Each row's query from FILE.query or FILE.group, which list the queries' sizes, and a notice."""
    stems = dict.fromkeys([path.name, path.name.removesuffix(".gz")])
    beside = (path.with_name(stem + suffix) for stem in stems for suffix in (".query", ".group"))
    side = next(filter(Path.is_file, beside), None)
    if side is None:
        return None, []
    words = decode(read_bytes(side), side.name).split()
    if not all(re.fullmatch(r"[0-9]{1,9}", word) for word in words) or sum(map(int, words)) != rows:
        raise InputError(
            f"{side.name} must list the number of rows in each query, and these must add up to the {rows:,} "
            f"rows of {path.name}. Correct it, or move it away."
        )
    query = np.repeat(np.arange(1, len(words) + 1), list(map(int, words)))
    return query.astype(object), [f"Took the queries from {side.name}."]
