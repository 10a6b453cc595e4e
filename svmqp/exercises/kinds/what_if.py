"""Predicting what adding or removing one point does to the hard margin."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product
from random import Random
from typing import Any, Self

import numpy as np

from svmqp.errors import InputError
from svmqp.exercises.exercise import Integers, Points
from svmqp.exercises.kinds.hard_margin import DECISION, LEGEND, Separable
from svmqp.exercises.kinds.planting import two_classes
from svmqp.exercises.notation import listed, table, tex
from svmqp.exercises.parts import Choices, Part

SPAN = range(1, 8)
EFFECTS = ("same s unchanged", "wider w", "narrower n", "inseparable i infeasible")


@dataclass(frozen=True, repr=False)
class WhatIf(Separable):
    """A change is (row,) to remove that row, or (x₁, x₂, y) to add a point."""

    changes: Points

    kind = "what-if"
    title = "One point more or less"

    @classmethod
    def draft(cls, rng: Random) -> Self | None:
        if not (data := two_classes(rng, SPAN, beyond=4)):
            return None
        base = cls(*data, changes=())
        w, b = base.optimum.w.astype(float), float(base.optimum.b)
        support = base.optimum.support.tolist()
        new = {(*x, y): y * (w @ x + b) for x in product(SPAN, SPAN) if x not in base.X for y in (-1, 1)}
        choices: list[list[Integers]] = [
            [(row,) for row in support],
            [(row,) for row in range(len(base.X)) if row not in support],
            [change for change, yf in new.items() if yf > 1.01],
            [change for change, yf in new.items() if 0.01 < yf < 0.99],
            [change for change, yf in new.items() if yf < 0 and any(base.around(change))],
        ]
        if not all(choices):
            return None
        return cls(*data, changes=tuple(rng.choice(each) for each in rng.sample(choices, len(choices))))

    def around(self, change: Integers) -> Iterator[tuple[int, int]]:
        """The pairs of the other class that have this new point as their midpoint."""
        others = [row for row, label in enumerate(self.y) if label != change[2]]
        for i, j in combinations(others, 2):
            if all(self.X[i][k] + self.X[j][k] == 2 * change[k] for k in (0, 1)):
                yield i, j

    def setting(self) -> str:
        changes = "\n".join(f"{k}. {_described(change)}" for k, change in enumerate(self.changes, start=1))
        return (
            f"The points in the figure have whole coordinates. {LEGEND} Their hard-margin classifier is {DECISION} "
            rf"with $\mathbf{{w}} = {tex(self.optimum.w)}$ and $b = {tex(self.optimum.b)}$. Each change below is "
            f"made alone, and the classifier is trained again. What happens to the margin?\n\n{changes}"
        )

    @property
    def parts(self) -> tuple[Part, ...]:
        asks = "for each change in order, `same`, `wider`, `narrower` or `inseparable`."
        rule = (
            "The optimum stands exactly when the KKT conditions still hold: a removed point had αᵢ = 0, or an "
            "added one has y f(x) ≥ 1. No margin is left if the classes' convex hulls meet."
        )
        return (Choices("effects", 5, asks, rule, options=EFFECTS, size=len(self.changes)),)

    def effect(self, change: Integers) -> tuple[str, str]:
        """What the change does, and why."""
        if len(change) == 1 and self.optimum.alpha[change[0]]:
            return (
                "wider",
                "It has $\\alpha > 0$, and no other multipliers give this plane, so its constraint binds.",
            )
        if len(change) == 1:
            return "same", "It has $\\alpha = 0$, so the KKT conditions hold without it."
        yf = change[2] * (self.optimum.w @ np.array(change[:2], dtype=object) + self.optimum.b)
        value = rf"It has $y f(\mathbf{{x}}) = {tex(yf)}$"
        if yf >= 1:
            return "same", f"{value}, so the KKT conditions hold with $\\alpha = 0$ for it."
        if yf > 0:
            return (
                "narrower",
                f"{value}. The old plane still separates the classes, but this point is in its band.",
            )
        for pair in self.around(change):
            return "inseparable", f"It lies midway between points {listed(pair)} of the other class."
        raise InputError(
            f"the new point {change[:2]} is neither on its own side nor midway between two others"
        )

    def solve(self) -> dict[str, Any]:
        return {"effects": tuple(self.effect(change)[0] for change in self.changes)}

    def working(self) -> str:
        best = self.optimum
        effects = enumerate(map(self.effect, self.changes), start=1)
        return (
            rf"Points {listed(best.support)} are on the margins, and $\mathbf{{w}} = \sum_i \alpha_i y_i "
            r"\mathbf{x}_i$ with $\sum_i \alpha_i y_i = 0$ gives their multipliers."
            + table({"y_i f_i": self.y * best.decision_values, r"\alpha_i": best.alpha})
            + "\n".join(f"{k}. **{word.capitalize()}.** {why}" for k, (word, why) in effects)
        )


def _described(change: Integers) -> str:
    if len(change) == 1:
        return f"Remove point {change[0] + 1}."
    return f"Add the point ${tex(change[:2])}$ with $y = {change[2]:+d}$."
