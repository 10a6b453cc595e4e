"""Two exercises on the hard margin: reading it from a picture, and solving its dual."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from svmqp.exercises.exercise import Given, Integers, Points, own
from svmqp.exercises.kinds.planting import two_classes
from svmqp.exercises.notation import combination, display, labelled, listed, table, tex
from svmqp.exercises.optimality import Optimisation
from svmqp.exercises.parts import Judgement, Numbers, Part, Slip, follows
from svmqp.formulations import HardMargin

if TYPE_CHECKING:
    from matplotlib.figure import Figure

LEGEND = "Filled circles have $y = +1$, and open squares have $y = -1$."
DECISION = r"$f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x} + b$"
EXPANSION = "Stationarity fails: w = Σ αᵢyᵢxᵢ at the optimum."


@dataclass(frozen=True, repr=False)
class Separable(Optimisation):
    """Points in the plane that a line separates."""

    X: Points
    y: Integers

    def pose(self) -> HardMargin:
        return HardMargin(self.X, np.array(self.y))

    def figure(self) -> "Figure":
        from svmqp.exercises.figures import squared_paper

        return squared_paper(self.X, self.y)


@dataclass(frozen=True, repr=False)
class Picture(Separable):
    kind = "picture"
    title = "A margin from a picture"

    @classmethod
    def draft(cls, rng: Random) -> Self | None:
        data = two_classes(rng, range(1, 8), beyond=5)
        return cls(*data) if data else None

    def setting(self) -> str:
        return (
            f"The points in the figure have whole coordinates. {LEGEND} Find the hard-margin classifier "
            f"{DECISION}, in the canonical scale: the closest points have $y f(\\mathbf{{x}}) = 1$."
        )

    @property
    def parts(self) -> tuple[Part, ...]:
        return (
            Numbers("w", 2, "the vector $(w_1, w_2)$.", "This is not the w of the widest margin.", size=2),
            Numbers("b", 1, "the offset $b$.", "Every support vector must have yᵢf(xᵢ) = 1."),
            Numbers("margin", 2, "the whole width of the margin.", "The margin is 2/‖w‖."),
        )

    def solve(self) -> dict[str, Any]:
        return {"w": self.optimum.w, "b": self.optimum.b, "margin": float(self.optimum.margin)}

    def slips(self, given: Given) -> Iterator[Slip]:
        w, b, margin = self.expected.values()
        yield Slip(
            "margin", margin / 2, "This is half the margin, 1/‖w‖. The margin is the whole width, 2/‖w‖."
        )
        yield Slip("w", -w, "The sign is reversed: f must be positive for the class y = +1.")
        if (mine := own(given, "w")) is not None:
            scale = (mine @ w) / (w @ w)
            if scale and not self.parts[0].compare(given["w"], w).credit:
                words = (
                    "The direction is right, but the plane is not in canonical scale, where min yᵢf(xᵢ) = 1."
                )
                yield Slip("w", scale * w, words)
                yield Slip("b", scale * b, "This fits your w, but the plane is not in canonical scale.")
            yield follows("margin", 2 / math.hypot(*mine), "w")

    def judge(self, part: Part, given: Given) -> Judgement:
        judgement, w = super().judge(part, given), own(given, "w")
        if judgement.credit or part.name == "margin" or w is None or "b" not in given:
            return judgement
        room = self.y * (np.array(self.X) @ w + given["b"][0].meant) - 1
        if room.min() < 0:
            return Judgement(0, f"Primal feasibility, yᵢf(xᵢ) ≥ 1, fails at point {room.argmin() + 1}.")
        return Judgement(0, "Your plane meets yᵢf(xᵢ) ≥ 1 everywhere, but a smaller ‖w‖ does too.")

    def working(self) -> str:
        best = self.optimum
        equations = r" \\ ".join(
            f"{combination([*zip(self.X[i], ['w_1', 'w_2'], strict=True), (1, 'b')])} &= {self.y[i]:+d}"
            for i in best.support
        )
        return (
            f"The widest band between the classes touches points {listed(best.support)}. Each has "
            r"$f(\mathbf{x}_i) = y_i$:"
            + display(rf"\begin{{aligned}} {equations} \end{{aligned}}")
            + rf"So $\mathbf{{w}} = {tex(best.w)}$ and $b = {tex(best.b)}$. No point is inside the band, and "
            r"multipliers $\alpha_i \ge 0$ with $\mathbf{w} = \sum_i \alpha_i y_i \mathbf{x}_i$ and "
            r"$\sum_i \alpha_i y_i = 0$ prove that none is wider:"
            + table(
                labelled(self.X, self.y) | {"y_i f_i": self.y * best.decision_values, r"\alpha_i": best.alpha}
            )
            + rf"The margin is $2/\|\mathbf{{w}}\| = \sqrt{{{tex(4 / (best.w @ best.w))}}} "
            rf"\approx {self.expected['margin']:.3f}$."
        )


@dataclass(frozen=True, repr=False)
class Dual(Separable):
    kind = "dual"
    title = "A dual by hand"

    @classmethod
    def draft(cls, rng: Random) -> Self | None:
        data = two_classes(rng, range(-3, 4), beyond=1)
        return cls(*data) if data else None

    def setting(self) -> str:
        return (
            "For these points, solve the dual of the hard margin."
            + table(labelled(self.X, self.y))
            + r"That is, maximise $\sum_i \alpha_i - \tfrac{1}{2} \sum_{i,j} \alpha_i \alpha_j y_i y_j \, "
            r"\mathbf{x}_i \cdot \mathbf{x}_j$ subject to $\alpha_i \ge 0$ and $\sum_i \alpha_i y_i = 0$. "
            f"Then find the classifier {DECISION}. The figure may help you to guess the support vectors. {LEGEND}"
        )

    @property
    def parts(self) -> tuple[Part, ...]:
        return (
            multipliers(len(self.X)),
            Numbers("w", 1, "the vector $(w_1, w_2)$.", EXPANSION, size=2),
            Numbers("b", 1, "the offset $b$.", "Complementary slackness fails: αᵢ > 0 needs yᵢf(xᵢ) = 1."),
            Numbers("objective", 1, "the dual's greatest value.", "At the optimum the dual equals ½‖w‖²."),
        )

    def solve(self) -> dict[str, Any]:
        best = self.optimum
        return {"alpha": best.alpha, "w": best.w, "b": best.b, "objective": best.objective}

    def slips(self, given: Given) -> Iterator[Slip]:
        best, X, y = self.optimum, np.array(self.X), np.array(self.y)
        yield Slip("w", best.alpha @ X, "The labels are missing from w = Σ αᵢyᵢxᵢ.")
        yield Slip(
            "objective", -best.objective, "The sign is reversed: the dual is maximised, and equals ½‖w‖²."
        )
        yield Slip(
            "objective", 2 * best.objective, "This is Σ αᵢ = ‖w‖². The quadratic term takes half of it away."
        )
        if (alpha := own(given, "alpha")) is not None:
            w = (alpha * y) @ X
            yield follows("w", w, "α")
            yield follows("objective", alpha.sum() - Fraction(1, 2) * (w @ w), "α")
        if (mine := own(given, "w")) is not None:
            yield from (follows("b", y[i] - X[i] @ mine, "w") for i in best.support)

    def working(self) -> str:
        return self.worked()


def multipliers(size: int, marks: int = 2, name: str = "alpha", symbol: str = r"\alpha") -> Numbers:
    """The part that asks for a vector of multipliers."""
    return Numbers(name, marks, rf"the multipliers $({symbol}_1, \dots, {symbol}_{size})$.", size=size)
