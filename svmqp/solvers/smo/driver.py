"""The default solver, from a cold or warm start to a point whose freshly computed gradient passes."""

import math
from dataclasses import replace

import numpy as np

from svmqp.arrays import Array
from svmqp.box_qp import BoxQP
from svmqp.solvers.smo.budget import Budget
from svmqp.solvers.smo.decomposition import WHOLE, Decomposition
from svmqp.solvers.smo.low_rank import low_rank_start
from svmqp.solvers.smo.newton import newton_move
from svmqp.solvers.smo.step import largest, violations

EASY = 300  # a problem is easy while a multiplier at its cap moves f by at most this many units
GROWTH = 4
MAX_RANK = 1000


def minimise(
    box: BoxQP, start: Array | None, tol: float, unit: float, budget: Budget, memory: float
) -> Array:
    """A z whose violation is at most `tol`, or as small as rounding or the budget allows.

    `unit` is the size of a gradient that matters, and `memory` the megabytes that blocks of Q may take.
    """
    solver, n = Decomposition(budget, memory), len(box.p)
    easy_cap = EASY * unit / box.Q.typical
    stiffness = box.size / easy_cap
    stiff = stiffness > GROWTH
    # With no caps there is no long way to creep, so a small problem needs no help.
    if start is None and (n > WHOLE or stiffness < math.inf):
        if box.Q.rank <= min(MAX_RANK, n / 2) and n * max(10 * stiffness, 1) > 300:
            start = low_rank_start(box, tol, unit, budget)
        elif stiff:
            start = _continuation(box, solver, easy_cap, max(tol, unit / 20))
            stiff = bool(np.abs(start).max() > GROWTH * easy_cap)
    z = box.feasible(start)

    for attempt in range(12):
        v = -box.gradient(z)
        violation, rounding = largest(*violations(v, z, box.lo, box.hi, box.members)), box.rounding(z)
        # Try twice to get well below the rounding. Then settle for it, or give up if it swamps the gradient.
        if violation <= max(tol, rounding / 4) or budget.exhausted:
            break
        if attempt >= 2 and (violation <= rounding or rounding >= unit):
            break
        # Single precision is enough for the first digits. The next attempt checks them in double precision.
        rough = attempt == 0 and not stiff and n > WHOLE and box.Q.rank == math.inf
        aim = max(0.9 * tol, rounding / 16, 9e-4 * unit * rough)
        solver.run(box, z, v, aim, rough=rough, stiff=stiff, polish=aim < 1e-7 * unit)
        z = box.feasible(z)
    return z


def _continuation(box: BoxQP, solver: Decomposition, cap: float, tol: float) -> Array:
    """A start for a large C: solve loosely with a small one, multiply C and z by 4, and repeat.

    Otherwise each variable that ends at its cap would creep there in steps far smaller than C.
    """
    top, z = box.typical_cap, None
    while True:
        if top < math.inf:
            cap = top / GROWTH ** math.ceil(math.log(top / cap, GROWTH) - 1e-9)
        caps = box.caps * (cap / top) if top < math.inf else np.full(len(box.p), cap)
        stage = replace(box, caps=caps, totals=tuple(total * cap / top for total in box.totals))
        z = stage.feasible(z)
        solver.run(stage, z, -stage.gradient(z), tol, rough=False, stiff=True, polish=len(z) <= WHOLE)
        capped = (np.abs(z) >= caps) & (caps > 0)
        few = np.count_nonzero(capped) <= np.count_nonzero(z) / 10
        if few or solver.budget.exhausted or stage.rounding(z) > tol:
            return z
        z, cap = GROWTH * z, GROWTH * cap
        if cap >= top * (1 - 1e-9):
            return z


def sharpened(box: BoxQP, z: Array) -> tuple[Array, Array]:
    """z and w = Σ zₜψₜ under an explicit Φ, after one more Newton step that is added to each separately.

    Multipliers near 1e10 are spaced 1e-6 apart as floats, so they alone cannot give w to more digits than that.
    """
    Phi = box.Q.space.explicit
    assert Phi is not None
    w = Phi.T @ box.Q.coefficients(z)
    free = np.flatnonzero((box.lo < z) & (z < box.hi))
    if not 0 < len(free) <= 2000:
        return z, w
    v = -(box.Q.from_scores(Phi @ w, z) + box.p)[free]
    groups = [members[free] for members in box.members]
    move = newton_move(box.Q.block(free), v, (box.lo - z)[free], (box.hi - z)[free], groups)
    z = z.copy()
    z[free] += move
    return np.clip(z, box.lo, box.hi), w + Phi.T @ box.Q.coefficients(move, free)
