"""The benchmark problems: public data from the folder SVMQP_DATA, or generated data without it."""

import gzip
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.io import arff
from sklearn import datasets
from sklearn.preprocessing import minmax_scale, scale

import svmqp

DATA = Path(os.environ["SVMQP_DATA"]) if os.environ.get("SVMQP_DATA") else None


class Case(NamedTuple):
    name: str
    X: np.ndarray
    y: np.ndarray
    C: float
    gamma: float | None  # None for the linear kernel
    regression: bool = False

    def problem(self):
        kernel = svmqp.RBF(self.gamma) if self.gamma else svmqp.Linear()
        return (svmqp.EpsilonSVR if self.regression else svmqp.SoftMargin)(
            self.X, self.y, self.C, kernel=kernel
        )

    def peer(self, module, **options):
        """The same problem for scikit-learn's `svm` module, or for one like it."""
        kernel = {"gamma": self.gamma} if self.gamma else {"kernel": "linear"}
        return (module.SVR if self.regression else module.SVC)(C=self.C, cache_size=1000, **kernel, **options)


def sparse_file(name, features=None):
    X, y = datasets.load_svmlight_file(str(DATA / name), n_features=features)
    return X.toarray(), y


def table(name):
    """Features, and the last column."""
    if ".arff" in name:
        with gzip.open(DATA / name, "rt") as file:
            frame = pd.DataFrame(arff.loadarff(file)[0])
    else:
        frame = pd.read_csv(DATA / name, header=None, skipinitialspace=True)
    return pd.get_dummies(frame.iloc[:, :-1]).to_numpy(float), frame.iloc[:, -1].to_numpy()


def classification(name, file, C, gamma):
    X, y = table(f"classification/{file}")
    return Case(name, scale(X), y == y[0], C, gamma)


def regression(name, file, C, gamma):
    X, y = table(f"regression/{file}")
    return Case(name, scale(X), scale(y.astype(float)), C, gamma, regression=True)


def generated(rows, features=20):
    X, y = datasets.make_classification(rows, features, n_informative=features // 2, random_state=rows)
    return Case(f"generated, {features} features", scale(X), y, 1, 1 / features)


def large():
    X, y = sparse_file("classification/svmguide1")
    yield Case("svmguide1", minmax_scale(X, (-1, 1)), y, 2, 2)
    yield classification("spambase", "spambase.dat.gz", 10, 1 / 57)
    X, y = table("classification/mnist_5k.csv.gz")
    yield Case("mnist_5k", X / 255, y % 2, 10, 0.02)
    yield classification("banana", "banana.dat", 10, 1)
    yield classification("phoneme", "phoneme.dat", 10, 1)
    yield regression("cpu.small", "cpu.small.arff.gz", 10, 1 / 12)
    yield classification("magic", "magic.dat.gz", 10, 0.1)
    X, y = table("classification/letter.arff.gz")
    yield Case("letter", scale(X), y <= b"M", 10, 0.25)
    yield regression("cal.housing", "cal.housing.arff.gz", 1, 1 / 8)
    yield Case("a9a", *sparse_file("classification/a9a.gz", 123), 1, 0.05)


def held_out():
    """Data that the solver's constants were not chosen on."""
    if DATA:
        yield Case("w8a", *sparse_file("classification/w8a.gz", 300), 1, 0.05)
        yield regression("abalone", "abalone.csv", 10, 0.1)
    yield generated(10_000)
    yield generated(6_000, 200)
    X, y = datasets.make_friedman1(8_000, noise=1, random_state=0)
    yield Case("generated regression", scale(X), scale(y), 3, 0.1, regression=True)


def hard():
    for C in (1, 10, 100):
        yield Case(
            f"breast cancer unscaled, linear, C = {C}", *datasets.load_breast_cancer(return_X_y=True), C, None
        )
    yield Case("300 moons, C = 1e6", *datasets.make_moons(300, noise=0.3, random_state=0), 1e6, 1)
    if DATA:
        yield Case("heart_scale, linear, C = 1,000", *sparse_file("classification/heart_scale"), 1e3, None)
        X, y = table("classification/banana.dat")
        yield Case("banana's first 1,000, C = 1e5", scale(X)[:1000], y[:1000], 1e5, 1)


def outliers():
    return scale(table("outlier/mammography.csv.gz")[0]) if DATA else generated(10_000, 6).X


def queries():
    """Features, relevance and query of each item."""
    if DATA:
        sizes = np.loadtxt(DATA / "ranking/rank.train.query", dtype=int)
        return *sparse_file("ranking/rank.train.gz", 300), np.repeat(np.arange(len(sizes)), sizes)
    X, y = datasets.make_friedman1(3_000, 50, noise=3, random_state=0)
    return X, y // 6, np.arange(len(X)) // 12
