"""The smallest enclosing sphere

Free support vectors lie on the sphere and fix its radius. An outlier pays $\\xi$, the amount by which its squared
distance from the centre exceeds $R^2$.
"""

import numpy as np
from matplotlib.figure import Figure

import svmqp
from svmqp.plotting import canvas


def draw(theme: str = "slides", notation: str = "svmqp") -> Figure:
    X = np.vstack(
        [
            np.random.default_rng(1).normal(0, 0.6, (16, 2)),
            [[1.2, 1.1], [-1.7, 0.5], [0.6, -1.5], [2.6, 0.3], [-2.2, -1.5]],
        ]
    )

    with canvas(theme, notation) as (figure, ax):
        svmqp.plot(svmqp.solve(svmqp.EnclosingSphere(X, C=0.3)), ax, layers=["default", "slack", "xi"])
    return figure
