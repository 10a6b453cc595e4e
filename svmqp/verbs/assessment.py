"""From anybody's answer to a solution with its certificate, using only the data and the kernel."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.arrays import EPSILON, Array, is_exact
from svmqp.certificate import CASES, Certificate, Condition, Scale
from svmqp.kkt import KKT, Claim, Interval, Point
from svmqp.predictor import Predictor
from svmqp.problem import Problem
from svmqp.solution import Answer, Solution
from svmqp.tables import Table

# Large multipliers cancel in f, so some error is unavoidable. Past this much, floats can prove nothing.
MAX_ROUNDING = 1e-4
GAP_FACTOR = 10  # the gap sums the violations of many points


def assess(problem: Problem, answer: Answer, tol: float, *, convex: bool = True) -> Solution:
    """Judge an answer to `problem.centred`, and report it for `problem` itself."""
    with np.errstate(all="ignore"):  # a wild answer fails its conditions, and needs no warning too
        return _Assessment(problem, answer, tol, convex).solution()


@dataclass
class _Assessment:
    original: Problem
    answer: Answer
    tol: float
    convex: bool

    def __post_init__(self) -> None:
        self.problem = problem = self.original.centred
        self.space = space = problem.space
        self.at = at = Point(**self.answer.multipliers)
        self.c = problem.coefficients(at)
        if space.explicit is None:
            self.w = self.w_of_alpha = None
            at.scores = space.scores(self.c)
            at.w_squared = at.cKc = self.c @ at.scores
        else:
            self.w_of_alpha = space.explicit.T @ self.c
            self.w = self.w_of_alpha if self.answer.w is None else self.answer.w
            at.scores = space.explicit @ self.w
            at.w_squared, at.cKc = self.w @ self.w, self.w_of_alpha @ self.w_of_alpha
        self.intervals: dict[str, Interval] = problem.best_offsets(at)
        vars(at).update({name: best.value for name, best in self.intervals.items()} | self.answer.offsets)
        self.kkt: KKT = problem.kkt(at)
        self.rule = problem.rule(at)
        self.f = self.rule.own * space.diagonal + self.rule.scale * at.scores + self.rule.offset
        self.total_alpha = float(sum(np.abs(side.alpha).sum() for side in self.kkt.sides))

    @cached_property
    def rounding(self) -> float:
        """How far rounding alone can move a decision value."""
        if is_exact(self.c):
            return 0.0
        lengths = self.space.lengths
        # Multipliers can cancel inside a coefficient too, as they do in ranking.
        terms = lengths @ np.abs(self.c) + lengths.mean() * max(self.total_alpha - np.abs(self.c).sum(), 0)
        return 16 * EPSILON * float(lengths.max() * terms + np.abs(self.f).max())

    @cached_property
    def rounding_of_f(self) -> float:
        """The same, but for a claimed w. That gives f directly, without multipliers that cancel."""
        if self.answer.w is None or not self.rounding:
            return self.rounding
        terms = abs(self.space.features) @ abs(self.answer.w)
        return min(self.rounding, 16 * EPSILON * float(terms.max() + np.abs(self.f).max()))

    @cached_property
    def blur(self) -> float:
        """How much error in f is put down to rounding."""
        return min(self.rounding, MAX_ROUNDING * (self.kkt.unit or self.problem.unit))

    @cached_property
    def scale(self) -> Scale:
        unit, reach = self.problem.unit, float(self.space.lengths.max()) ** 2
        # A multiplier is large if it can move f by a unit, or if it fills its box.
        cap = min(self.kkt.alpha_unit, max(float(np.max(side.cap)) for side in self.kkt.sides))
        multiplier = min(unit / reach if reach else math.inf, cap)
        multiplier = multiplier if multiplier < math.inf else 1.0
        value = self.kkt.unit or unit
        tolerance = self.tol + self.blur / value
        in_sums = 0.0 if is_exact(self.c) else 8 * EPSILON * self.total_alpha / multiplier
        return Scale(value, multiplier, 1e-6 * unit * multiplier, tolerance, in_sums)

    def conditions(self) -> tuple[list[Condition], float]:
        """Every condition, and the relative duality gap."""
        kkt, scale = self.kkt, self.scale
        drift = 0.0 if self.w is None else math.sqrt(((self.w - self.w_of_alpha) ** 2).sum())
        # The other conditions test a claimed w directly, so here it need only be right relative to its own size.
        leverage = min(self.space.lengths.max(), scale.value / (math.sqrt(abs(self.at.w_squared)) or 1e-300))
        expansion = Claim(
            "stationarity",
            self.problem.expansion,
            in_values=drift * leverage,
            by_construction=self.answer.w is None,
        )
        conditions = [scale.judge(claim) for claim in [expansion, *kkt.claims]]

        size = scale.size_of(kkt.primal, kkt.dual)
        relative_gap = abs(float(kkt.primal - kkt.dual)) / size
        # Each unit of rounding in f is multiplied by α in the dual, and by C wherever the primal pays for slack.
        paid = sum(
            np.sum(side.cap * np.minimum(side.slack, self.blur))
            for side in kkt.sides
            if np.max(side.cap) < math.inf
        )
        allowed = GAP_FACTOR * self.tol + float(self.blur * self.total_alpha + paid) / size
        conditions.append(Condition("duality gap", "primal = dual", relative_gap, allowed))
        if self.answer.objective is not None:
            error = abs(float(self.answer.objective - kkt.dual)) / size
            allowed = GAP_FACTOR * self.tol + min(self.rounding * self.total_alpha / size, 1e-7)
            conditions.append(Condition("objective", "as claimed", error, allowed))
        precision = Condition("precision", "rounding ≪ f", self.rounding_of_f / scale.value, 0.1)
        if not precision.ok:
            conditions.insert(0, precision)
        if not self.convex:
            conditions.append(Condition("convexity", "K is PSD", math.inf, 0.0))
        return conditions, relative_gap

    def solution(self) -> Solution:
        problem, kkt, at, scale = self.problem, self.kkt, self.at, self.scale
        dust = min(1e-9 + self.rounding / scale.value, scale.tolerance)
        cases = np.max([scale.cases(side, dust) for side in kkt.sides], axis=0)

        values: dict[str, Any] = dict(self.answer.multipliers)
        columns = problem.described()
        for side, (suffix, star) in zip(kkt.sides, [("", ""), ("_star", "*")], strict=False):
            values[f"slack{suffix}"] = side.slack
            columns |= {f"α{star}": side.alpha, f"ξ{star}": side.slack}
        columns |= problem.evaluated(self.f) | {"case": CASES[cases]}
        for name, (low, high, _) in self.intervals.items():
            value = values[name] = getattr(at, name)
            wide = high - low > scale.tolerance * scale.value
            values[f"{name}_interval"] = (low, high) if wide else (value, value)
        if self.w is not None:
            values[problem.vector] = self.w
        at.w_norm = self._norm_of_w()
        values |= problem.quantities(at)
        if self.original.origin is not None:
            values = problem.shifted(values, self.original.origin)

        conditions, relative_gap = self.conditions()
        certificate = Certificate(
            tuple(conditions), kkt.primal, kkt.dual, relative_gap, scale, Table(columns), problem.item
        )
        # Near the optimum the dual's error is of second order, and the primal's of first.
        objective = kkt.dual if self.answer.objective is None else self.answer.objective
        return Solution(
            self.original, objective, certificate, self._predictor(), self.c, self.f, cases, values
        )

    def _norm_of_w(self) -> float:
        """‖w‖, which is zero if rounding could account for all of it."""
        norm = math.sqrt(max(self.at.w_squared, 0))
        if self.w is None:
            return norm if self.at.w_squared > self.rounding * np.abs(self.c).sum() else 0.0
        return norm if norm * self.space.lengths.max() > self.blur else 0.0

    def _predictor(self) -> Predictor:
        space, rule = self.space, self.rule
        support = np.flatnonzero(self.c)
        vectors = space.kernel.anchors(space.X, support) if self.w is None else None
        weights: Array = self.c[support] if self.w is None else self.w
        # A novelty detector's free support vectors lie on its boundary, and they are no outliers.
        threshold = (
            self.scale.tolerance * self.scale.value
            if self.problem.task == "novelty"
            else min(self.rounding_of_f, self.blur)
        )
        return Predictor(
            space.kernel,
            space.X.shape[1],
            vectors,
            rule.scale * weights,
            rule.offset,
            rule.own,
            self.original.origin,
            self.problem.outputs,
            threshold,
        )
