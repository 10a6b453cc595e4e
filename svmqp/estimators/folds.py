"""Which rows each round of cross-validation holds out."""

import numbers
from typing import Any

import numpy as np
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, check_cv

from svmqp import inputs
from svmqp.arrays import Array
from svmqp.errors import InputError


def split(
    folds: Any, y: Array, query: Array | None, *, stratify: bool, seed: int
) -> list[tuple[Array, Array]]:
    """The training rows and the held-out rows of each fold.

    A number of folds shuffles the rows first, since files are often sorted. It keeps each query whole, or else
    keeps the shares of the classes if `stratify` is set. Anything else is taken as scikit-learn's `cv` would be.

    Examples
    --------
    >>> query = np.array(["a", "a", "b", "b"])
    >>> sorted(held_out.tolist() for _, held_out in split(2, np.zeros(4), query, stratify=False, seed=0))
    [[0, 1], [2, 3]]
    """
    if not isinstance(folds, numbers.Number):
        return list(check_cv(folds).split(y, y, query))
    units, name = (
        (len(y), "rows") if query is None else (len(inputs.categories("query", query, len(y))[0]), "queries")
    )
    if not 2 <= inputs.real("folds", folds) <= units or folds != int(folds):
        raise InputError(
            f"The number of folds must be from 2 to the number of {name} ({units}), but it is {folds}."
        )
    splitter = KFold
    if query is not None:
        splitter = GroupKFold
    elif stratify and folds <= np.bincount(inputs.categories("y", y, len(y))[1]).max():
        splitter = StratifiedKFold
    return list(splitter(int(folds), shuffle=True, random_state=seed).split(y, y, query))
