"""The simplex method in fractions, from any feasible point."""

import math
from dataclasses import dataclass

import numpy as np

from svmqp.arrays import Array, Number
from svmqp.solvers.exact.tableau import Tableau


class UnboundedError(ArithmeticError):
    """The objective falls for ever along `ray`."""

    def __init__(self, ray: Array) -> None:
        super().__init__("The objective has no minimum.")
        self.ray = ray


def first_bound(z: Array, direction: Array, lo: Array, hi: Array) -> tuple[Number, int]:
    """How far z can go in this direction, and the first variable that stops it there."""
    limits = ((t, hi[t] if direction[t] > 0 else lo[t]) for t in np.flatnonzero(direction).tolist())
    steps = (((limit - z[t]) / direction[t], t) for t, limit in limits if abs(limit) != math.inf)
    return min(steps, default=(math.inf, -1))


@dataclass
class Polytope:
    """The points between `lo` and `hi` that z can reach by moves that satisfy the tableau's equations.

    Its methods move z.
    """

    moves: Tableau
    z: Array
    lo: Array
    hi: Array

    def to_vertex(self, cost: Array) -> None:
        """Send each variable outside the basis to a bound, without raising costᵀz."""
        for t in range(len(self.z)):
            if t not in self.moves.basis and self.lo[t] < self.z[t] < self.hi[t]:
                direction = self.moves.direction(t)
                # Where the cost is level, go the way that shrinks the multipliers. A zero must stop that.
                uphill = _dot(cost, direction) or _dot(np.sign(self.z), direction) or self.z[t]
                self._advance(t, -direction if uphill > 0 else direction)

    def movable(self) -> list[int]:
        """The variables that the equations alone do not fix."""
        basis, rows = self.moves.basis, self.moves.rows
        return [t for t in range(len(self.z)) if t not in basis or np.count_nonzero(rows[basis[t]]) > 1]

    def minimise(self, cost: Array) -> None:
        """Go to the least costᵀz. Always taking the first variable that helps (Bland's rule) prevents cycling."""
        while True:
            slopes = self._slopes(cost)
            helpful = np.flatnonzero(
                np.where(slopes < 0, self.z < self.hi, (slopes > 0) & (self.z > self.lo))
            )
            if not len(helpful):
                return
            t = int(helpful[0])
            self._advance(t, self.moves.direction(t) * (1 if slopes[t] < 0 else -1))

    def _slopes(self, cost: Array) -> Array:
        """A positive multiple of how the cost changes as each variable rises and the basis follows."""
        slopes = cost
        for variable, row in self.moves.basis.items():
            if slopes[variable]:
                slopes = slopes * self.moves.rows[row, variable] - self.moves.rows[row] * slopes[variable]
        return slopes

    def _advance(self, t: int, direction: Array) -> None:
        step, stopped = first_bound(self.z, direction, self.lo, self.hi)
        if step == math.inf:
            raise UnboundedError(direction)
        moving = np.flatnonzero(direction)
        self.z[moving] += step * direction[moving]
        if stopped != t:
            self.moves.pivot(self.moves.basis[stopped], t)


def _dot(values: Array, sparse: Array) -> Number:
    used = np.flatnonzero(sparse)
    return values[used] @ sparse[used]
