"""A working set whose block of Q is in memory, solved by bursts of SMO with Newton steps between them."""

from dataclasses import dataclass, field

import numpy as np
from scipy.linalg.blas import daxpy

from svmqp.arrays import EPSILON, Array
from svmqp.solvers.smo.budget import Budget
from svmqp.solvers.smo.newton import newton_move
from svmqp.solvers.smo.step import largest, update_pair, violations


@dataclass
class Subproblem:
    """`solve` changes z and v = −(Qz + p) in place."""

    Q: Array
    v: Array
    z: Array
    lo: Array
    hi: Array
    groups: list[Array]
    _reach: dict[int, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.groups:
            # A variable that moves alone is a pair with an unbounded partner that has no effect on the objective.
            self.Q, self.v, self.z = np.pad(self.Q, (0, 1)), np.append(self.v, 0), np.append(self.z, 0)
            self.lo, self.hi = np.append(self.lo, -np.inf), np.append(self.hi, np.inf)
            self.groups = [np.ones(len(self.z), bool)]
        self.diagonal = self.Q.diagonal().copy()
        self.flat = EPSILON * np.abs(self.diagonal).max() or 1e-100  # a curvature that counts as zero

    def solve(self, tol: float, budget: Budget, *, polish: bool = False) -> None:
        """Bring the violation down to `tol`. With `polish`, end on a Newton step where that is cheap."""
        n = len(self.z)
        for _ in range(100):  # then the caller recomputes v, and takes a new look at what rounding allows
            # SMO finds out which variables are at a bound, and Newton solves for the others. Give each equal time.
            free = np.count_nonzero((self.lo < self.z) & (self.z < self.hi))
            newton_microseconds = 150 + 3 * free + free**2 / 100 + free**3 / 5e4
            steps = int(max(newton_microseconds / (4 + n / 500), n / 4))
            for members in self.groups:
                budget.steps += self.burst(members, tol, int(min(steps, budget.max_steps - budget.steps)))
            if budget.exhausted or (self.violation() <= tol and not polish):
                return
            self.newton()
            if self.violation() <= tol:
                return

    def violation(self) -> float:
        return largest(*violations(self.v, self.z, self.lo, self.hi, self.groups))

    def burst(self, members: Array, tol: float, most: int) -> int:
        """Take SMO steps in one group, with second-order selection, and return how many.

        The time goes into calling NumPy, not into arithmetic, so the loop makes as few calls as it can: single
        numbers live in lists, and a variable that cannot move is masked by adding an infinity.
        """
        Q, v, flat = self.Q, self.v, self.flat
        z, lo, hi, diagonal = self.z.tolist(), self.lo.tolist(), self.hi.tolist(), self.diagonal.tolist()
        can_rise = np.where(members & (self.z < self.hi), 0, -np.inf)
        can_fall = np.where(members & (self.z > self.lo), 0, -np.inf)
        work, slopes, n, blocked = np.empty_like(v), np.empty_like(v), len(v), -np.inf
        add, subtract, multiply, reaches = np.add, np.subtract, np.multiply, self._reach
        steps = 0
        while steps < most:
            i = int(add(v, can_rise, work).argmax())
            add(subtract(can_fall, v, slopes), work.item(i), slopes)
            # The gain of a pair is slope² / 2 curvature, so the best partner has the largest slope / √curvature.
            reach = reaches[i] if i in reaches else self.reach(i)
            j = int(multiply(slopes, reach, work).argmax())
            if slopes.item(j) <= tol:
                j = int(slopes.argmax())
                if slopes.item(j) <= tol:
                    break
            curvature = max(diagonal[i] + diagonal[j] - 2 * Q.item(i, j), flat)
            t, z[i], z[j] = update_pair(z[i], z[j], hi[i], lo[j], slopes.item(j), curvature)
            daxpy(Q[i], v, n, -t)
            daxpy(Q[j], v, n, t)
            can_fall[i] = can_rise[j] = 0
            if z[i] >= hi[i]:
                can_rise[i] = blocked
            if z[j] <= lo[j]:
                can_fall[j] = blocked
            steps += 1
        self.z[:] = z
        return steps

    def reach(self, i: int) -> Array:
        """1 / √curvature of the pair (i, j), for each j."""
        curvatures = daxpy(self.Q[i], self.diagonal + self.diagonal.item(i), len(self.z), -2.0)
        self._reach[i] = reach = np.sqrt(np.maximum(curvatures, self.flat, out=curvatures), out=curvatures)
        return np.reciprocal(reach, out=reach)

    def newton(self) -> None:
        free = np.flatnonzero((self.lo < self.z) & (self.z < self.hi))
        if len(free) < 2:
            return
        rows = self.Q[free]
        z, lo, hi = self.z[free], self.lo[free], self.hi[free]
        move = newton_move(
            rows[:, free], self.v[free], lo - z, hi - z, [members[free] for members in self.groups]
        )
        self.z[free] = np.where(move == lo - z, lo, np.where(move == hi - z, hi, np.clip(z + move, lo, hi)))
        self.v -= move @ rows
