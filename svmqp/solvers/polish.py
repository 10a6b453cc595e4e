"""Polishing for Clarabel, as OSQP has built in.

An interior-point method stops near the optimum, with every multiplier slightly positive. Guess from that which
constraints are active, and solve the optimality equations with those as equalities. This works on CVXPY's own
standard form, minimise ½xᵀPx + cᵀx with b − Ax in a cone, and knows nothing of support vector machines or SMO.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import splu

from svmqp.arrays import Array

ROUNDS = 8


def polished(data: dict[str, Any], x: Array, z: Array, s: Array) -> Iterator[tuple[Array, Array]]:
    """Better and better guesses at the optimal variables x and multipliers z, and last of all the given ones."""
    if np.isfinite(np.r_[x, z, s]).all():
        yield from _active_set_rounds(data, x, z, s)
        yield x, z


def _active_set_rounds(data: dict[str, Any], x: Array, z: Array, s: Array) -> Iterator[tuple[Array, Array]]:
    A, b, c, dims = sp.csr_array(data["A"]), data["b"], data["c"], data["dims"]
    P = sp.csr_array(data["P"] if "P" in data else (len(x), len(x)))
    linear = dims.zero + dims.nonneg
    equality = np.arange(linear) < dims.zero
    cones = [
        slice(start, start + size)
        for start, size in zip(linear + np.cumsum([0, *dims.soc]), dims.soc, strict=False)
    ]

    # Slacks and multipliers have different units, so compare each with the largest of its kind.
    inequality = slice(dims.zero, linear)
    exchange = np.abs(z[inequality]).max() / (np.abs(s[inequality]).max() or 1.0) or 1.0
    active = equality | (z[:linear] > exchange * s[:linear])
    for _ in range(ROUNDS):
        rows = np.flatnonzero(active)
        for _ in range(3 if cones else 1):  # a cone is curved, so it takes a few Newton steps
            x, z = _newton(P, c, A, b, rows, cones, x, z)
        if not np.isfinite(np.r_[x, z]).all():
            return
        yield x, z
        slack = (b - A @ x)[:linear]
        following = equality | np.where(active, z[:linear] >= 0, slack < 0)
        if np.array_equal(following, active):
            return
        active = following


def _newton(
    P: Any, c: Array, A: Any, b: Array, rows: Array, cones: list[slice], x: Array, z: Array
) -> tuple[Array, Array]:
    """Solve Px + c + Aᵀz = 0 with these rows of Ax = b, and with each cone's s₀ = ‖s₁‖ linearised."""
    normals, limits, multipliers, directions = [A[rows]], [b[rows]], [z[rows]], []
    for cone in cones:
        s = (b - A @ x)[cone]
        length = np.linalg.norm(s[1:]) or 1.0
        direction = np.r_[1, -s[1:] / length]
        tangent = sp.csr_array(np.eye(len(s) - 1) - np.outer(direction[1:], direction[1:])) @ A[cone][1:]
        bend = z[cone][0] / length * (tangent.T @ tangent)
        P, c = P + bend, c - bend @ x
        normals.append(sp.csr_array(direction[None]) @ A[cone])
        limits.append(direction[None] @ b[cone])
        multipliers.append(z[cone][:1])
        directions.append(direction)

    N = sp.vstack(normals)
    system = sp.block_array([[P, N.T], [N, None]], format="csc")
    both = _solve_near(system, np.concatenate([-c, *limits]), np.concatenate([x, *multipliers]), len(x))
    x, on_rows, on_cones = np.split(both, [len(x), len(x) + len(rows)])
    z = np.zeros_like(z)
    z[rows] = on_rows
    for cone, direction, multiplier in zip(cones, directions, on_cones, strict=True):
        z[cone] = multiplier * direction
    return x, z


def _solve_near(system: Any, right: Array, guess: Array, variables: int) -> Array:
    """A solution near the guess. The system is singular when the optimum is not unique, so refine with a ridge."""
    scale, sizes = np.ones(len(guess)), abs(system).tocoo()
    for _ in range(6):  # Ruiz's equilibration, so that one ridge suits every row
        largest = np.zeros(len(guess))
        np.maximum.at(largest, sizes.row, sizes.data * scale[sizes.row] * scale[sizes.col])
        scale /= np.sqrt(np.where(largest > 0, largest, 1))
    ridge = np.where(np.arange(len(guess)) < variables, 1e-13, -1e-13)
    D = sp.diags_array(scale)
    try:
        factors = splu(sp.csc_array(D @ system @ D + sp.diags_array(ridge)))
    except RuntimeError:  # singular even so
        return guess
    for _ in range(6):
        guess = guess + scale * factors.solve(scale * (right - system @ guess))
    return guess
