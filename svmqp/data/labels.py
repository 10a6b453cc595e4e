"""Labels and categories: one value for all the spellings of a word."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from svmqp.data.words import is_missing, key, listing, tidy

Label = str | int | float


def words_as_labels(cells: Sequence[str], match_case: bool) -> tuple[np.ndarray, list[str]]:
    """Each cell's commonest spelling, or None if it is missing, and a phrase for each word that had several.

    >>> words_as_labels(["yes", "Yes", "no", "NA", "yes"], match_case=False)
    (array(['yes', 'yes', 'no', None, 'yes'], dtype=object), ["'Yes' as 'yes'"])
    """
    spellings = defaultdict(list)
    for cell, _ in Counter(cells).most_common():
        if not is_missing(cell):
            spellings[tidy(cell) if match_case else key(cell)].append(cell)
    label_of = {cell: tidy(same[0]) for same in spellings.values() for cell in same}
    merged = [f"{tidy(cell)!r} as {label!r}" for cell, label in label_of.items() if tidy(cell) != label]
    return np.array([label_of.get(cell) for cell in cells], dtype=object), merged


def numbers_as_labels(values: np.ndarray) -> np.ndarray:
    """Whole numbers as integers, so that +1, 1 and 1.0 are one label, and None for NaN."""
    missing = np.isnan(values)
    known = np.where(missing, 0, values)
    whole = (known % 1 == 0).all() and (abs(known) < 2**53).all()
    return np.where(missing, np.array(None), (known.astype(int) if whole else known).astype(object))


def find_label(wanted: Label, labels: Iterable[Label]) -> Label | None:
    """The label that `wanted` is a spelling of.

    >>> find_label("+1.0", [-1, 1]), find_label("YES", ["no", "yes"]), find_label("a", ["A", "a"])
    (1, 'yes', 'a')
    """
    known = list(labels)
    if wanted in known:
        return known[known.index(wanted)]
    alike = [label for label in known if _folded(label) == _folded(wanted)]
    return alike[0] if len(alike) == 1 else None


def _folded(label: Label) -> Any:
    with suppress(ValueError):
        return float(label)
    return key(str(label))


def tally(labels: np.ndarray, order: Iterable[Label] = ()) -> str:
    """
    >>> tally(np.array(["b", "a", "b"]))
    'a (1), b (2)'
    """
    counts = Counter(labels.tolist())
    return listing(f"{label} ({counts[label]:,})" for label in list(order) or sorted(counts, key=str))
