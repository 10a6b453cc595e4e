"""Large problems, a working set at a time, without ever holding Q.

Each round takes the worst violators, solves them loosely with all others fixed, and then updates v for everyone
in one product. Variables that have settled at a bound are shrunk away, so that the product gets cheaper.
"""

from dataclasses import dataclass

import numpy as np

from svmqp.arrays import Array
from svmqp.box_qp import BoxQP
from svmqp.solvers.smo.budget import Budget
from svmqp.solvers.smo.step import largest, violations, worst_violators
from svmqp.solvers.smo.subproblem import Subproblem

WORKING_SET = 400
WHOLE = 640  # up to this many variables, one working set holds them all
PATIENCE = 12  # visits to each free variable, after which they are worth solving all at once


@dataclass
class Decomposition:
    """`run` changes z in place."""

    budget: Budget
    max_working_set: int
    _block: tuple[Array, Array] | None = None

    def run(
        self, box: BoxQP, z: Array, v: Array, tol: float, *, rough: bool, stiff: bool, polish: bool
    ) -> None:
        """Bring the violation down to `tol` among the variables that are not shrunk away.

        `rough` allows single precision in v. `stiff` says that the free variables must be solved together.
        """
        if len(z) <= min(WHOLE, self.max_working_set):
            whole = Subproblem(self.block(box, np.arange(len(z))), v, z, box.lo, box.hi, box.members)
            whole.solve(tol, self.budget, polish=polish)
            z[:] = whole.z[: len(z)]
            return

        active, lo, hi, groups = np.arange(len(z)), box.lo, box.hi, box.members
        update = box.Q.updater(active, rough=rough)
        recent, visits = np.zeros(0, int), 0
        while not self.budget.exhausted:
            now = z[active]
            up, down = violations(v, now, lo, hi, groups)
            violation = largest(up, down)
            self.budget.report(violation, tol)
            if violation <= max(tol, box.rounding(z) / 16):
                return
            free = (lo < now) & (now < hi)
            size, together = WORKING_SET, bool(stiff or visits > PATIENCE * np.count_nonzero(free))
            if together and np.count_nonzero(free) + size <= self.max_working_set:
                chosen = worst_violators(up, down, groups, np.flatnonzero(free), size)
            else:
                together, size = False, min(size, self.max_working_set)
                kept = recent[free[recent]][: size // 2]
                chosen = worst_violators(up, down, groups, kept, size - len(kept))

            variables = active[chosen]
            part = Subproblem(
                self.block(box, variables),
                v[chosen],
                now[chosen],
                lo[chosen],
                hi[chosen],
                [g[chosen] for g in groups],
            )
            part.solve(
                max(tol / 2, violation / (1000 if together else 5)), self.budget, polish=polish and together
            )
            z[variables] = part.z[: len(chosen)]
            change = z[variables] - now[chosen]
            moved = np.flatnonzero(change)
            if not len(moved):  # the steps are too small for floats to take
                return
            visits += int(free[chosen[moved]].sum())
            recent = chosen[moved[np.argsort(-np.abs(change[moved]), kind="stable")]]
            v = v - update(recent, z[active[recent]] - now[recent])

            # A variable is settled if it is at a bound and every pair with it runs clearly uphill.
            keep = free | (np.maximum(up, down) > -violation / 2)
            keep[chosen] = True
            if np.count_nonzero(keep) < 0.8 * len(keep):
                recent = (np.cumsum(keep) - 1)[recent]
                active, v, lo, hi, groups = (
                    active[keep],
                    v[keep],
                    lo[keep],
                    hi[keep],
                    [g[keep] for g in groups],
                )
                update = box.Q.updater(active, rough=rough)

    def block(self, box: BoxQP, variables: Array) -> Array:
        if self._block is None or not np.array_equal(self._block[0], variables):
            self._block = None  # free the old one first
            self._block = variables, np.ascontiguousarray(box.Q.block(variables))
        return self._block[1]
