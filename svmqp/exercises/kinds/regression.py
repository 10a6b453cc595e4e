"""A small support vector regression on the line."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from svmqp.exercises.exercise import Given, Integers, own
from svmqp.exercises.kinds.hard_margin import multipliers
from svmqp.exercises.notation import display, factor, table, tex
from svmqp.exercises.optimality import Optimisation
from svmqp.exercises.parts import Numbers, Part, Slip, follows
from svmqp.formulations import EpsilonSVR

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SIGN = "The SVR sign is reversed: w = Σ (αᵢ* − αᵢ)xᵢ, where αᵢ* belongs to points above the tube."


@dataclass(frozen=True, repr=False)
class Regression(Optimisation):
    """Four points: one on each edge of the tube, and two inside it."""

    x: Integers
    y: Integers
    C: int
    epsilon: int
    query: int

    kind = "svr"
    title = "A small regression"

    @classmethod
    def draft(cls, rng: Random) -> Self | None:
        sign = rng.choice((-1, 1))
        w = sign * Fraction(*rng.choice([(1, 2), (1, 1), (3, 2), (1, 3), (2, 3)]))
        b, epsilon = rng.randint(1, 8), 1
        *x, query = rng.sample(range(8), 5)
        # The tube is as flat as it can be, so its two support vectors pull it towards a steeper slope.
        left, right = sorted(x[:2])
        y = {left: w * left + b - sign * epsilon, right: w * right + b + sign * epsilon}
        y |= {each: Fraction(round(w * each + b + rng.uniform(-0.4, 0.4))) for each in x[2:]}
        if any(value.denominator > 1 or not 0 <= value <= 9 for value in y.values()) or not w * query + b:
            return None
        return cls(tuple(sorted(x)), tuple(int(y[each]) for each in sorted(x)), 5, epsilon, query)

    def pose(self) -> EpsilonSVR:
        return EpsilonSVR(np.reshape(self.x, (-1, 1)), np.array(self.y), C=self.C, epsilon=self.epsilon)

    def figure(self) -> "Figure":
        from svmqp.exercises.figures import squared_paper

        return squared_paper(list(zip(self.x, self.y, strict=True)), axes=("$x$", "$y$"))

    def setting(self) -> str:
        return (
            rf"Fit $f(x) = wx + b$ to these points by support vector regression, with $\varepsilon = {self.epsilon}$ "
            f"and $C = {self.C}$."
            + table({"x_i": self.x, "y_i": self.y})
            + r"That is, minimise $\tfrac{1}{2} w^2 + C \sum_i (\xi_i + \xi_i^*)$ over slacks that are not negative. "
            r"The multiplier $\alpha_i$ belongs to the constraint $f(x_i) - y_i \le \varepsilon + \xi_i$, and "
            r"$\alpha_i^*$ to $y_i - f(x_i) \le \varepsilon + \xi_i^*$."
        )

    @property
    def parts(self) -> tuple[Part, ...]:
        edge = (
            "Complementary slackness fails: a free support vector lies on the tube's edge, |yᵢ − f(xᵢ)| = ε."
        )
        return (
            multipliers(len(self.x), 1),
            multipliers(len(self.x), 1, "alpha_star", r"\alpha^*"),
            Numbers("w", 1, "the slope $w$.", "Stationarity fails: w = Σ (αᵢ* − αᵢ)xᵢ at the optimum."),
            Numbers("b", 1, "the offset $b$.", edge),
            Numbers("prediction", 1, f"the value of $f({self.query})$.", "The prediction is wx + b."),
        )

    def solve(self) -> dict[str, Any]:
        best = self.optimum
        w, b = best.w[0], best.b
        return {
            "alpha": best.alpha,
            "alpha_star": best.alpha_star,
            "w": w,
            "b": b,
            "prediction": w * self.query + b,
        }

    def slips(self, given: Given) -> Iterator[Slip]:
        alpha, alpha_star, w, b, _ = self.expected.values()
        yield from (Slip("alpha", alpha_star, SIGN), Slip("alpha_star", alpha, SIGN), Slip("w", -w, SIGN))
        yield Slip("prediction", b - w * self.query, SIGN)
        for shift in (-1, 1):
            yield Slip(
                "b",
                b + shift * self.epsilon,
                "ε is missing: a support vector lies on the tube's edge, not on f.",
            )
            yield Slip(
                "b", b + 2 * shift * self.epsilon, "ε has the wrong sign: this puts a point on the far edge."
            )
        if (mine := own(given, "w")) is not None and "b" in given:
            yield follows("prediction", mine[0] * self.query + given["b"][0].meant, "w and b")

    def working(self) -> str:
        _, _, w, b, prediction = self.expected.values()
        last = rf"f({self.query}) = {tex(w)} \cdot {self.query} + {factor(b)} = {tex(prediction)}."
        return f"{self.worked()}\n\nThe prediction is{display(last)}"
