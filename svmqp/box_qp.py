"""The one form that SMO and the exact solver take. Every dual is an instance of it.

minimise    ½ zᵀQz + pᵀz
subject to  lo ≤ z ≤ hi, and the z in group k sum to totals[k]

Each z is a multiplier with a sign, such as yᵢαᵢ, so the solvers need no cases for labels.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svmqp.arrays import EPSILON, Array, Number, like, sums_by
from svmqp.space import FeatureSpace


@dataclass(frozen=True, eq=False)
class Hessian:
    """Q, served by blocks and products and never stored.

    Variable t stands for the vector ψₜ = Φ(x[plus[t]]), less Φ(x[minus[t]]) if `minus` is given, and
    Q[s, t] = factor ψₛᵀψₜ + constant, with `ridge` added on the diagonal.
    """

    space: FeatureSpace
    plus: Array
    minus: Array | None = None
    factor: int = 1
    constant: int = 0
    ridge: Number = 0

    def block(self, variables: Array) -> Array:
        """The square block of Q for these variables."""
        if self.minus is None:
            Q = self.space.matrix.block(self.plus[variables], self.plus[variables])
        else:
            points, (plus, minus) = self._points(variables)
            K = self.space.matrix.block(points, points)
            differences = np.ascontiguousarray((K[plus] - K[minus]).T)
            Q = differences[plus] - differences[minus]
        if self.factor != 1 or self.constant or self.ridge:
            Q = self.factor * Q + self.constant
            Q[np.diag_indices(len(Q))] += self.ridge
        return Q

    def times(self, z: Array) -> Array:
        """Qz, computed afresh."""
        scores = self.space.scores(self.coefficients(z))
        return self.from_scores(scores, z)

    def from_scores(self, scores: Array, z: Array) -> Array:
        """Qz, given wᵀΦ(xᵢ) for w = Σₜ zₜψₜ."""
        products = scores[self.plus] if self.minus is None else scores[self.plus] - scores[self.minus]
        return self.factor * products + self.constant * z.sum() + self.ridge * z

    def updater(self, variables: Array, *, rough: bool = False) -> Callable[[Array, Array], Array]:
        """A function from a change in a few of these variables (positions, amounts) to the change in their Qz."""
        points, ends = self._points(variables)
        scorer = self.space.scorer(points, rough=rough)

        def update(positions: Array, amounts: Array) -> Array:
            c = self.coefficients(amounts, variables[positions])
            moved = np.flatnonzero(c)
            scores = scorer(moved, c[moved])
            products = scores[ends[0]] if self.minus is None else scores[ends[0]] - scores[ends[1]]
            change = self.factor * products + self.constant * amounts.sum()
            change[positions] += self.ridge * amounts
            return change

        return update

    def coefficients(self, z: Array, variables: Any = slice(None)) -> Array:
        """The c with Σₜ zₜψₜ = Σᵢ cᵢΦ(xᵢ)."""
        c = sums_by(self.plus[variables], z, self.space.m)
        return c if self.minus is None else c - sums_by(self.minus[variables], z, self.space.m)

    @cached_property
    def lengths(self) -> Array:
        """Numbers with |Q[s, t]| ≤ lengthₛ lengthₜ, the ridge aside."""
        lengths = sum(self.space.lengths[end] for end in (self.plus, self.minus) if end is not None)
        return np.sqrt(self.factor * lengths**2 + self.constant)

    def _points(self, variables: Array) -> tuple[Array, Array]:
        """The distinct points behind these variables, and where each variable's ends are among them."""
        ends = np.array([end[variables] for end in (self.plus, self.minus) if end is not None])
        used = np.zeros(self.space.m, bool)
        used[ends] = True
        return np.flatnonzero(used), (np.cumsum(used) - 1)[ends]


@dataclass(frozen=True, eq=False)
class BoxQP:
    """The problem above, with z = signs × multipliers and 0 ≤ multipliers ≤ caps.

    With no `totals` there is no equality. With one, all variables form one group. With more, `group` says
    which variable belongs to which.
    """

    Q: Hessian
    p: Array
    signs: Array
    caps: Array
    totals: tuple[Number, ...] = ()
    group: Array | None = None

    @cached_property
    def lo(self) -> Array:
        return np.where(self.signs > 0, like(self.p, 0), -self.caps)

    @cached_property
    def hi(self) -> Array:
        return np.where(self.signs > 0, self.caps, like(self.p, 0))

    @cached_property
    def members(self) -> list[Array]:
        """For each group, a mask of its variables."""
        group = np.zeros(len(self.p), int) if self.group is None else self.group
        return [group == k for k in range(len(self.totals))]

    def multipliers(self, z: Array) -> Array:
        return np.abs(z)

    def gradient(self, z: Array) -> Array:
        return self.Q.times(z) + self.p

    def rounding(self, z: Array) -> float:
        """About how far rounding can move an entry of the gradient."""
        lengths = self.Q.lengths
        return EPSILON * float(lengths.max() * (lengths @ np.abs(z)) + np.abs(self.p).max())

    def feasible(self, guess: Array | None = None) -> Array:
        """A feasible z near the guess, or near zero: clip, then move variables in turn until the sums are right."""
        z = self.p - self.p if guess is None else np.minimum(np.maximum(guess, self.lo), self.hi)
        for members, total in zip(self.members, self.totals, strict=True):
            missing = total - z[members].sum()
            limit = self.hi if missing > 0 else self.lo
            at_bound = (z == self.lo) | (z == self.hi)
            order = np.r_[np.flatnonzero(members & ~at_bound), np.flatnonzero(members & at_bound)]
            dust = 0 if z.dtype == object else 4 * EPSILON * (np.abs(z).sum() + abs(total))
            for t in order[z[order] != limit[order]]:
                if abs(missing) <= dust:
                    break
                moved = limit[t] if abs(limit[t] - z[t]) <= abs(missing) + dust else z[t] + missing
                z[t], missing = moved, missing - (moved - z[t])
        return z
