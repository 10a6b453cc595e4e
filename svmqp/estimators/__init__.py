"""The core behind scikit-learn's interface, with many classes and cross-validation.

>>> from svmqp.estimators import SVC
>>> model = SVC(kernel="linear", C=10).fit([[0, 0], [1, 0], [2, 2], [3, 1]], ["no", "no", "yes", "yes"])
>>> model.predict([[3, 3]]).tolist(), model.certificate_.ok
(['yes'], True)
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmqp.estimators.classifier import SVC
    from svmqp.estimators.cross_validation import cross_validate
    from svmqp.estimators.grid_scores import GridScores
    from svmqp.estimators.novelty import SVDD
    from svmqp.estimators.ranker import RankSVM
    from svmqp.estimators.regressor import SVR

# These load on first use, so that predicting from a stored model can count votes without waiting for scikit-learn.
_MODULES = {
    "GridScores": "grid_scores",
    "RankSVM": "ranker",
    "SVC": "classifier",
    "SVDD": "novelty",
    "SVR": "regressor",
    "cross_validate": "cross_validation",
}

__all__ = ["SVC", "SVDD", "SVR", "GridScores", "RankSVM", "cross_validate"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
