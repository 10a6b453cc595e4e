"""The proof that an answer is optimal, or the condition and the point where it is not."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from svmqp.arrays import Array, Number
from svmqp.kkt import Claim, Side
from svmqp.tables import Report, Table, show

CASES = np.array(["not a support vector", "free support vector", "bound support vector"])


@dataclass(frozen=True)
class Condition:
    """One optimality condition, judged.

    Attributes
    ----------
    residual
        Its largest violation, relative to the problem's scale.
    worst
        The row (or pair) where that is, if the condition is one per point and is violated at all.
    by_construction
        Whether it holds merely because of how the values were computed, and so proves nothing alone.
    """

    name: str
    formula: str
    residual: float
    tolerance: float
    worst: int | None = None
    by_construction: bool = False

    @property
    def ok(self) -> bool:
        return bool(self.residual <= self.tolerance)


@dataclass(frozen=True)
class Scale:
    """The sizes that matter in one problem, and the tolerance relative to them."""

    value: float
    multiplier: float
    least_objective: float
    tolerance: float
    rounding_of_sums: float  # a sum of multipliers can be no more exact than this

    def size_of(self, *objectives: Number) -> float:
        """What an error in these objectives is relative to. An objective of zero has no size of its own."""
        return max(*(abs(float(objective)) for objective in objectives), self.least_objective)

    def judge(self, claim: Claim) -> Condition:
        in_multipliers = np.asarray(claim.in_multipliers, dtype=float) / self.multiplier
        violations = np.minimum(in_multipliers, np.asarray(claim.in_values, dtype=float) / self.value)
        residual = float(np.maximum(violations.max(), 0)) + 0.0
        worst = int(violations.argmax()) if violations.ndim and residual else None
        is_sum = violations.ndim == 0 and np.isfinite(in_multipliers)
        tolerance = self.tolerance + (self.rounding_of_sums if is_sum else 0)
        return Condition(claim.name, claim.formula, residual, tolerance, worst, claim.by_construction)

    def cases(self, side: Side, dust: float) -> Array:
        """0 where α = 0, 2 where α is at its cap, and 1 between.

        No fixed threshold tells these apart. A multiplier counts as at a bound if it is there to rounding, or
        if it is there to the tolerance and its point is clearly off the boundary on the matching side.
        """
        room = (side.room / self.value).astype(float)

        def reaches(distance: Array, clearance: Array) -> Array:
            distance = (distance / self.multiplier).astype(float)
            return (distance <= dust) | ((distance <= self.tolerance) & (clearance > self.tolerance))

        zero, capped = reaches(side.alpha, room), reaches(side.cap - side.alpha, -room)
        return np.where(zero & (side.alpha <= side.cap / 2), 0, np.where(capped, 2, 1))


@dataclass(frozen=True, eq=False, repr=False)
class Certificate(Report):
    """Every KKT condition and the duality gap, recomputed from the data and the kernel.

    Attributes
    ----------
    ok
        Whether all conditions hold, which proves the answer optimal to the tolerance.
    conditions
        Each has a `name`, a `formula`, a `residual` and its `worst` point.
    gap, relative_gap
        The primal objective minus the dual one, and its size relative to them.
    table
        For each point: α, ξ, f(x) and which of the three cases it is in.
    """

    conditions: tuple[Condition, ...]
    primal_objective: Number
    dual_objective: Number
    relative_gap: float
    scale: Scale
    table: Table
    item: str

    @property
    def ok(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.ok

    @property
    def failures(self) -> list[Condition]:
        return [condition for condition in self.conditions if not condition.ok]

    @property
    def gap(self) -> Number:
        return self.primal_objective - self.dual_objective

    @property
    def verdict(self) -> str:
        if self.ok:
            within = f"to a relative {self.scale.tolerance:.1g}" if self.scale.tolerance else "exactly"
            return f"Optimal: every condition holds {within}."
        if [failure.name for failure in self.failures] == ["convexity"]:
            return (
                "A stationary point, but no proven optimum: the kernel is not known to be PSD on this data."
            )
        first = self.failures[0]
        where = "" if first.worst is None else f" at {self.item} {first.worst}"
        return f"Not optimal: {first.name}, {first.formula}, fails{where} by a relative {first.residual:.2g}."

    def parts(self) -> Sequence[str | Table]:
        def row(c: Condition) -> list[Any]:
            result = "FAILS" if not c.ok else "by construction" if c.by_construction else "holds"
            return [
                c.name,
                c.formula,
                float(f"{c.residual:.1e}"),
                float(f"{c.tolerance:.0e}"),
                c.worst,
                result,
            ]

        header = ["condition", "formula", "residual", "allowed", f"worst {self.item}", "result"]
        objectives = f"Primal {show(self.primal_objective)}, dual {show(self.dual_objective)}"
        table = Table.from_rows(header, map(row, self.conditions))
        return [self.verdict, "", table, "", f"{objectives}, gap {float(self.gap):.2g}."]

    def as_dict(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        return {
            "ok": self.ok,
            "gap": float(self.gap),
            "relative_gap": self.relative_gap,
            "conditions": [asdict(condition) | {"ok": condition.ok} for condition in self.conditions],
        }
