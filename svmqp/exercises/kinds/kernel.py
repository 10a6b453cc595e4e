"""Proving that one function is a kernel, and that its near twin is not.

Every variant has one of each, so that none is easier for needing only a proof or only a counterexample.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any, Self

from svmqp.exercises.exercise import Exercise, Given, Integers
from svmqp.exercises.notation import combination, display, tex
from svmqp.exercises.parts import RIGHT, Between, Choices, Judgement, Numbers, Part, Slip


@dataclass(frozen=True, repr=False)
class KernelOrNot(Exercise):
    """A function (a, b, c) is a + b (x + z) + c xz. It is a kernel exactly when a, c ≥ 0 and b² ≤ ac."""

    A: Integers
    B: Integers
    points: Integers

    kind = "kernel"
    title = "Kernel or not?"

    @classmethod
    def draft(cls, rng: Random) -> Self | None:
        def function(sign: int) -> Integers:
            p, q, r = rng.randint(1, 3), rng.choice((-4, -3, -2, 2, 3, 4)), rng.randint(1, 3)
            return p * p, p * q, q * q + sign * r * r

        functions = rng.sample([function(1), function(-1)], 2)
        exercise = cls(functions[0], functions[1], tuple(sorted(rng.sample((-2, -1, 1, 2, 3), 2))))
        k11, _, k22 = exercise.gram
        if min(k11, k22, *exercise.invalid[::2]) <= 0 or max(k11, k22) > 50:
            return None  # a negative diagonal would give it away
        t = exercise.expected["t"]
        guessable = any(exercise.form(guess) < 0 for guess in (-1, 1))
        return None if guessable or t.reach < 0.2 else exercise

    @property
    def verdict(self) -> str:
        a, b, c = self.A
        return "A" if b * b <= a * c else "B"

    @property
    def valid(self) -> Integers:
        return self.A if self.verdict == "A" else self.B

    @property
    def invalid(self) -> Integers:
        return self.B if self.verdict == "A" else self.A

    @property
    def gram(self) -> Integers:
        return _gram(self.invalid, self.points)

    def form(self, t: Any) -> Any:
        """vᵀKv for v = (1, t)."""
        k11, k12, k22 = self.gram
        return k11 + 2 * k12 * t + k22 * t * t

    def setting(self) -> str:
        return (
            "Just one of these functions of two real numbers is a kernel."
            + display(rf"A(x, z) = {_formula(self.A)}, \qquad B(x, z) = {_formula(self.B)}")
            + r"Prove that it is, with a feature map $\Phi(x) = (p + qx, \; rx)$ where $p, r > 0$. Refute the other, "
            f"with its Gram matrix $K$ on the points $x_1 = {self.points[0]}$ and $x_2 = {self.points[1]}$."
        )

    @property
    def parts(self) -> tuple[Part, ...]:
        mercer = "That one has a Gram matrix that is not positive semidefinite."
        product = "Φ(x)·Φ(z) = p² + pq (x + z) + (q² + r²) xz must equal the kernel."
        return (
            Choices("which", 1, "the kernel, `A` or `B`.", mercer, options=("A", "B")),
            Numbers("map", 2, "the numbers $(p, q, r)$.", product, size=3),
            Numbers(
                "gram",
                1,
                "the entries $(K_{11}, K_{12}, K_{22})$.",
                "Kᵢⱼ is the function at (xᵢ, xⱼ).",
                size=3,
            ),
            Numbers("t", 1, r"any $t$ with $(1, t) K (1, t)^\top < 0$."),
        )

    def solve(self) -> dict[str, Any]:
        (a, b, c), (k11, k12, k22) = self.valid, self.gram
        p = math.isqrt(a)
        t = Between(Fraction(-k12, k22), math.sqrt(k12 * k12 - k11 * k22) / k22)
        return {
            "which": (self.verdict,),
            "map": (p, b // p, math.isqrt(c - b * b // a)),
            "gram": self.gram,
            "t": t,
        }

    def slips(self, given: Given) -> Iterator[Slip]:
        p, q, r = self.expected["map"]
        for signed in [(-p, -q, r), (p, q, -r), (-p, -q, -r)]:
            yield Slip("map", signed, "Right, though p and r were to be positive.", 1)
        yield Slip("map", (p, q, r * r), "This gives r² in place of r.")
        yield Slip(
            "gram", _gram(self.valid, self.points), "This is the kernel's Gram matrix, which refutes nothing."
        )

    def judge(self, part: Part, given: Given) -> Judgement:
        if part.name == "t":
            value = self.form(given["t"][0].value)
            return (
                RIGHT
                if value < 0
                else Judgement(0, "vᵀKv is not negative for this t, so it refutes nothing.")
            )
        judgement = super().judge(part, given)
        if part.name == "which" and judgement.credit:
            proofs = (each for each in self.parts if each.name in ("map", "t") and each.name in given)
            if not any(self.judge(proof, given).credit for proof in proofs):
                return Judgement(0, "The choice counts only with a feature map or a t that supports it.")
        return judgement

    def working(self) -> str:
        (a, b, c), (k11, k12, k22), t = self.valid, self.gram, self.expected["t"]
        other = "B" if self.verdict == "A" else "A"
        return (
            r"The map gives $\Phi(x) \cdot \Phi(z) = p^2 + pq(x + z) + (q^2 + r^2) xz$. For $"
            rf"{self.verdict}$ this needs $p^2 = {a}$, $pq = {b}$ and $q^2 + r^2 = {c}$, so $(p, q, r) = "
            rf"{tex(self.expected['map'])}$. An inner product of features is a kernel."
            f"\n\nFor ${other}$ the same equations would need $r^2 < 0$. On the two points,"
            + display(
                rf"K = \begin{{pmatrix}} {k11} & {k12} \\ {k12} & {k22} \end{{pmatrix}}, \qquad \mathbf{{v}}^\top K "
                rf"\mathbf{{v}} = {combination([(k11, ''), (2 * k12, 't'), (k22, 't^2')])}"
            )
            + rf"for $\mathbf{{v}} = (1, t)$. This is least at $t = {tex(t.middle)}$, "
            rf"where it is ${tex(self.form(t.middle))}$. So $K$ is "
            rf"not positive semidefinite, and ${other}$ is no kernel. Any $t$ between about "
            f"${t.middle - t.reach:.2f}$ and ${t.middle + t.reach:.2f}$ shows it."
        )


def _gram(function: Integers, points: Integers) -> Integers:
    (a, b, c), (first, second) = function, points
    return tuple(a + b * (x + z) + c * x * z for x, z in [(first, first), (first, second), (second, second)])


def _formula(function: Integers) -> str:
    return combination(zip(function, ["", "(x + z)", "xz"], strict=True))
