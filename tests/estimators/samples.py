"""Small seeded data sets, already scaled."""

import numpy as np

TIGHT = 1e-9


def blobs(classes=2, rows=60, features=3, seed=0):
    """Overlapping classes, whose labels are words that do not appear in sorted order."""
    rng = np.random.default_rng(seed)
    position = np.arange(rows) % classes
    X = 0.8 * rng.normal(size=(classes, features))[position] + 0.7 * rng.normal(size=(rows, features))
    return X, np.array(["pear", "apple", "plum", "fig", "lime"])[position]


def corners(classes=3):
    """Classes that each have a side of their own. Where w is near 0, LIBSVM is too slow and rough a reference."""
    X, y = blobs(classes)
    rng = np.random.default_rng(0)
    return 1.5 * np.eye(3)[np.arange(len(X)) % classes] + 0.6 * rng.normal(size=X.shape), y


def wave(rows=60, features=3, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features))
    return X, np.sin(2 * X[:, 0]) + X[:, 1] / 2 + 0.2 * rng.normal(size=rows)


def graded(queries=6, rows=8, seed=0):
    """Relevance rises with the first feature within a query, and falls with it from one query to the next."""
    rng = np.random.default_rng(seed)
    query = np.repeat(np.arange(queries), rows)
    X = rng.normal(size=(len(query), 3))
    relevance = np.digitize(X[:, 0] + 0.3 * rng.normal(size=len(X)), [-0.5, 0.5]) + 3 * query
    X[:, 0] -= 3 * query
    return X, relevance, query


def new_points(features=3):
    return np.random.default_rng(99).normal(size=(25, features))
