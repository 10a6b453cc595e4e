"""A kernel matrix that is never stored: its blocks are computed when asked for, and its products tile by tile."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from svmqp.arrays import Array, Matrix, is_sparse, squared_norms
from svmqp.kernels import RBF, Kernel
from svmqp.threads import in_parallel

TILE_ENTRIES = 2**16  # a tile stays in a core's cache while it is made, transformed and multiplied
TILE_COLUMNS = 256
TASK_ENTRIES = 2**22  # Ctrl-C waits for at most one task


@dataclass(frozen=True, eq=False)
class KernelMatrix:
    """The matrix whose block (i, j) is `tile(left[i], right[j])`."""

    left: Matrix
    right: Matrix
    tile: Callable[[Matrix, Matrix], Array]

    @classmethod
    def of(cls, kernel: Kernel, X: Matrix, Z: Matrix) -> "KernelMatrix":
        """The matrix K(xᵢ, zⱼ)."""
        if isinstance(kernel, RBF) and not (is_sparse(X) or is_sparse(Z)) and len(Z):
            # −γ‖x − z‖² = 2γ xᵀz − γ‖x‖² − γ‖z‖² is one matrix product of rows that have two more columns.
            centre, stretch = Z.mean(axis=0), np.sqrt(2 * float(kernel.gamma))
            left = _augmented(X, centre, stretch)
            right = left.copy() if Z is X else _augmented(Z, centre, stretch)
            right[:, [-2, -1]] = right[:, [-1, -2]]
            if right[:, -1].min() > -1e3:  # past that, the subtraction would lose more than three digits
                return cls(left, right, _exponential_tile)
        return cls(X, Z, kernel.block)

    def rough(self) -> "KernelMatrix":
        """The same matrix in single precision, where that is faster: good for searching, never for checking."""
        if self.tile is not _exponential_tile:
            return self
        return KernelMatrix(self.left.astype(np.float32), self.right.astype(np.float32), self.tile)

    def block(self, rows: Any, columns: Any) -> Array:
        return self.tile(self.left[rows], self.right[columns])

    def restricted(self, rows: Array) -> "KernelMatrix":
        return KernelMatrix(self.left[rows], self.right, self.tile)

    def times(self, columns: Array, weights: Array) -> Array:
        """Σⱼ K[:, columns[j]] weights[j]. Tiles do not depend on the number of threads, so nor does the result."""
        m, width = self.left.shape[0], len(columns)
        weights = weights.astype(self.left.dtype, copy=False)
        tile_columns = TILE_COLUMNS * (8 if is_sparse(self.left) else 1)
        cuts = _cuts(width, tile_columns)
        panels = [(self.right[columns[cut]], weights[cut]) for cut in cuts]
        tile_rows = TILE_ENTRIES * tile_columns // TILE_COLUMNS // max(1, min(width, tile_columns))
        result = np.zeros(m, weights.dtype)

        def fill(stripes: list[slice]) -> None:
            for stripe in stripes:
                left = self.left[stripe]
                for right, part in panels:
                    result[stripe] += self.tile(left, right) @ part

        stripes = _cuts(m, tile_rows)
        tasks = 1 if m * width <= 4 * TILE_ENTRIES else 2 * (1 + m * width // (2 * TASK_ENTRIES))
        in_parallel(fill, [stripes[task::tasks] for task in range(min(tasks, len(stripes)))])
        return result


def _cuts(length: int, most: int) -> list[slice]:
    """Nearly equal slices of at most that length."""
    count = -(-length // most)
    return [slice(k * length // count, (k + 1) * length // count) for k in range(count)]


def _augmented(X: Array, centre: Array, stretch: float) -> Array:
    rows = np.ones((len(X), X.shape[1] + 2))
    points = np.subtract(X, centre, out=rows[:, :-2])
    points *= stretch
    rows[:, -2] = -squared_norms(points) / 2
    return rows


def _exponential_tile(left: Array, right: Array) -> Array:
    exponents = left @ right.T
    return np.exp(exponents, out=exponents)
