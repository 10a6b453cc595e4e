"""What the estimators add to a large solve, and many classes and a grid beside scikit-learn.

python -m tests.benchmarks.estimators
"""

from functools import partial

import numpy as np
from sklearn import svm
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

import svmqp
from svmqp.estimators import SVC, SVDD, SVR, cross_validate
from tests.benchmarks.suites import DATA, table
from tests.benchmarks.timing import best_time, best_times, print_table

MOST_OVERHEAD = 0.10
CACHE = {"cache_size": 1000}


def read(name):
    """The features, standardised, and the last column."""
    X, y = table(name)
    return scale(X), y


def overheads():
    X, y = read("classification/magic.dat.gz")
    cases = [("SVC, magic", SVC(C=10, gamma=0.1), (X, y), partial(svmqp.SoftMargin, X, y, C=10), 1e-3)]
    # SVDD's tolerance is on LIBSVM's scale, which is νm/2 times the sphere's.
    total = 0.3 * len(X)
    sphere = partial(svmqp.EnclosingSphere, X, C=1 / total)
    cases.append(("SVDD, magic", SVDD(nu=0.3, gamma=0.1), (X,), sphere, 2e-3 / total))
    X, y = read("regression/cal.housing.arff.gz")
    cases.append(
        ("SVR, cal.housing", SVR(gamma=1 / 8), (X, scale(y)), partial(svmqp.EpsilonSVR, X, scale(y)), 1e-3)
    )

    def core(problem, gamma, tol):
        return svmqp.solve(problem(kernel=svmqp.RBF(gamma)), tol=tol, memory=200, progress=False)

    for name, estimator, data, problem, tol in cases:
        works = partial(core, problem, estimator.gamma, tol), partial(estimator.fit, *data)
        (bare, _), (wrapped, _) = best_times(*works, repeats=5, patience=10)
        extra = wrapped / bare - 1
        yield name, bare, wrapped, f"{extra:+.0%}", "yes" if extra < MOST_OVERHEAD else "NO"


def many_classes():
    X, y = read("classification/letter.arff.gz")
    y, options = y.astype(str), {"C": 10, "gamma": 0.25, **CACHE}
    for strategy, peer in [("ovr", OneVsRestClassifier(svm.SVC(**options))), ("ovo", svm.SVC(**options))]:
        for name, model in [("svmqp", SVC(**options, multi_class=strategy)), ("scikit-learn", peer)]:
            fitting, _ = best_time(partial(model.fit, X[:16_000], y[:16_000]))
            predicting, accuracy = best_time(partial(model.score, X[16_000:], y[16_000:]))
            yield strategy, name, fitting, predicting, f"{accuracy:.2%}"


def grids():
    X, y = read("classification/spambase.dat.gz")
    grid, folds = (
        {"C": [1, 10, 100], "gamma": [0.001, 0.01, 0.1]},
        StratifiedKFold(5, shuffle=True, random_state=0),
    )
    for jobs in (1, 2):
        seconds, scores = best_time(
            partial(cross_validate, SVC(**CACHE), X, y, grid, folds=folds, n_jobs=jobs)
        )
        yield "svmqp", jobs, seconds, list(scores.best_params.values()), f"{scores.best_score:.2%}"
        named = {f"svc__{name}": values for name, values in grid.items()}
        search = GridSearchCV(make_pipeline(StandardScaler(), svm.SVC(**CACHE)), named, cv=folds, n_jobs=jobs)
        seconds, _ = best_time(partial(search.fit, X, y))
        yield "scikit-learn", jobs, seconds, list(search.best_params_.values()), f"{search.best_score_:.2%}"


def main():
    if DATA is None:
        print("Skipped: SVMQP_DATA does not name the folder of public data sets.")
        return
    SVC().fit(np.eye(2), [0, 1])  # start-up is not what is measured
    print_table(["Large solve", "solve, s", "fit, s", "Added", f"Under {MOST_OVERHEAD:.0%}"], overheads())
    print_table(
        ["26 classes of letter", "Library", "Fit 16,000, s", "Predict 4,000, s", "Accuracy"], many_classes()
    )
    print_table(["5 folds × 9 points on spambase", "Jobs", "Seconds", "Best C, γ", "Accuracy"], grids())


if __name__ == "__main__":
    main()
