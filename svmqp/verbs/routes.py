"""The routes to an answer. Each yields attempts, and is asked for another only if the last was not certified.

`tol` is relative to the problem's unit, or None for a reference answer.
"""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from svmqp import inputs
from svmqp.arrays import Array
from svmqp.box_qp import BoxQP
from svmqp.errors import InputError
from svmqp.problem import Problem
from svmqp.progress import ProgressBar
from svmqp.solution import Answer, Solution
from svmqp.space import MAX_DENSE_ROWS
from svmqp.threads import single_threaded_blas

if TYPE_CHECKING:
    from svmqp.solvers.smo.budget import Budget

MAX_DENSE_PAIRS = 5_000


class Attempt(NamedTuple):
    answer: Answer
    route: str
    stopped: str = ""  # the limit that cut it short
    steps: int = 0
    trace: Any = None


def smo(
    problem: Problem,
    tol: float | None,
    *,
    start: Solution | None = None,
    strategy: str | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    max_steps: int | None = None,
    memory: float = 500,
    progress: bool = True,
) -> Iterator[Attempt]:
    from svmqp.solvers.smo.budget import Budget

    box = problem.box_qp()
    z = None if start is None else _warm_start(problem, box, start)
    enough = 2_000_000 + 500 * len(box.p) if strategy is None else 100_000
    steps = enough if max_steps is None else inputs.whole("max_steps", max_steps)
    seconds = math.inf if time_limit is None else inputs.positive("time_limit", time_limit)
    # A small violation can still leave a large duality gap. If so, go on.
    aims = [1e-12, 1e-15] if tol is None else [tol, tol / 10, tol / 1e3, 1e-15]
    with ProgressBar("SMO", progress) as bar:
        budget = Budget(steps, seconds, bar)
        if strategy is None:
            attempts = _default_smo(problem, box, z, aims, budget, inputs.positive("memory", memory))
        else:
            attempts = _textbook_smo(
                problem, box, z, [1e-9, *aims] if tol is None else aims, budget, strategy, seed
            )
        for attempt in attempts:
            yield attempt
            if attempt.stopped:
                return


def _default_smo(
    problem: Problem, box: BoxQP, z: Array | None, aims: list[float], budget: "Budget", memory: float
) -> Iterator[Attempt]:
    from svmqp.solvers.smo.driver import minimise, sharpened

    for aim in aims:
        with single_threaded_blas():
            z = minimise(box, z, aim * problem.unit, problem.unit, budget, memory)
            blurred = problem.space.explicit is not None and box.rounding(z) > aim * problem.unit
            answer = from_box(problem, box, *(sharpened(box, z) if blurred else (z, None)))
        yield Attempt(answer, f"SMO in {budget.steps:,} steps", budget.exhausted, budget.steps)


def _textbook_smo(
    problem: Problem,
    box: BoxQP,
    z: Array | None,
    aims: list[float],
    budget: "Budget",
    strategy: str,
    seed: int,
) -> Iterator[Attempt]:
    from svmqp.solvers.smo.state import State
    from svmqp.verbs.tracing import Trace, recorded_steps

    z, steps = box.feasible(z), []
    start = box.multipliers(z)
    for aim in aims:
        state = State(box, z, max(aim * problem.unit, box.rounding(z)))
        for step in recorded_steps(state, strategy, seed):
            steps.append(step)
            budget.steps += 1
            budget.report(step.violation, state.tol)
            if budget.exhausted:
                break
        z = state.z[:-1]
        trace = Trace(problem, strategy, start, tuple(steps), not budget.exhausted, aims[0])
        yield Attempt(
            from_box(problem, box, z),
            f"SMO ({strategy}) in {len(steps):,} steps",
            budget.exhausted,
            budget.steps,
            trace,
        )


def _warm_start(problem: Problem, box: BoxQP, start: Solution) -> Array:
    if not isinstance(start, Solution) or start.problem.box_qp().p.shape != box.p.shape:
        raise InputError("start must be the solution of the same kind of problem, on as many rows.")
    z = box.signs * np.concatenate([start.values[name] for name in problem.multipliers]).astype(float)
    # Multipliers that were at C will mostly be at the new C. Scaling keeps a sum of zero, and no other.
    ratio = float(box.caps.max()) / float(start.problem.box_qp().caps.max())
    return (
        z * ratio
        if 0 < ratio < math.inf and (ratio < 1 or len(start.bound_support)) and not sum(box.totals)
        else z
    )


def from_box(problem: Problem, box: BoxQP, z: Array, w: Array | None = None) -> Answer:
    return Answer.stacked(problem, box.multipliers(z), w)


def primal(
    problem: Problem, tol: float | None, *, solver: str | None = None, time_limit: float = 120
) -> Iterator[Attempt]:
    features = "a factor of the Gram matrix" if problem.space.explicit is None else "the explicit Φ"
    for name, answer in _convex(problem, "primal", solver, time_limit):
        yield Attempt(answer, f"{name} on the primal, with {features}")


def dual(
    problem: Problem, tol: float | None, *, solver: str | None = None, time_limit: float = 120
) -> Iterator[Attempt]:
    for name, answer in _convex(problem, "dual", solver, time_limit):
        yield Attempt(answer, f"{name} on the dual")


def _convex(
    problem: Problem, method: str, solver: str | None, time_limit: float
) -> Iterator[tuple[str, Answer]]:
    if solver is not None:
        inputs.choice("solver", solver := str(solver).lower(), ["clarabel", "osqp"])
    from svmqp.solvers.convex import answers

    return answers(problem, method, solver, inputs.positive("time_limit", time_limit))


def too_large(problem: Problem) -> str:
    """Why the dense CVXPY routes cannot take this problem, or the empty string."""
    if problem.m > MAX_DENSE_ROWS:
        return f"The CVXPY routes are dense, so they take at most {MAX_DENSE_ROWS:,} rows, not {problem.m:,}."
    if problem.items > MAX_DENSE_PAIRS:
        return f"The CVXPY routes are dense, so they take at most {MAX_DENSE_PAIRS:,} pairs, not {problem.items:,}."
    return ""


def require_small(problem: Problem) -> None:
    if reason := too_large(problem):
        raise InputError(f'{reason} Use method="smo".')


def exact(problem: Problem, tol: float | None) -> Iterator[Attempt]:
    from svmqp.verbs.exactly import exact_answer

    yield Attempt(exact_answer(problem), "exact arithmetic")
