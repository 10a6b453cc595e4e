"""The problems that `svmqp demo` solves."""

import numpy as np

from svmqp.formulations import EnclosingSphere, EpsilonSVR, HardMargin, Ranking, SoftMargin
from svmqp.kernels import RBF
from svmqp.problem import Problem


def examples() -> list[Problem]:
    rng = np.random.default_rng(4)
    y = np.repeat([-1, 1], 20)
    apart = rng.normal(size=(40, 2)) * [0.9, 0.6] + np.outer(y, [1.8, 1.2])

    angle = rng.uniform(0, np.pi, 40)
    moons = np.c_[np.cos(angle) + 0.5 * y, y * (0.25 - np.sin(angle))] + rng.normal(scale=0.2, size=(40, 2))

    x = np.sort(rng.uniform(0, 7, 40))
    wave = np.sin(x) + rng.normal(scale=0.2, size=40)

    cloud = rng.normal(size=(40, 2))

    items = rng.uniform(0, 5, size=(12, 2))
    grades = np.digitize(items @ [1, 0.5] + rng.normal(scale=0.1, size=12), [3, 4.5])
    return [
        HardMargin(apart, y),
        SoftMargin(moons, y, C=5, kernel=RBF(gamma=1)),
        EpsilonSVR(x[:, None], wave, C=2, epsilon=0.25, kernel=RBF(gamma=0.5)),
        EnclosingSphere(cloud, C=0.18),
        Ranking.from_relevance(items, grades, C=1),
    ]
