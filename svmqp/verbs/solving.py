"""`solve`: run one route, and return its answer only if the certificate accepts it."""

from dataclasses import replace
from typing import Any

from svmqp import inputs
from svmqp.errors import InputError, SolveError
from svmqp.problem import Problem
from svmqp.solution import Solution
from svmqp.verbs.assessment import assess
from svmqp.verbs.routes import Attempt, route
from svmqp.verbs.routes.convex import too_large

REFERENCE_TOLERANCE = 1e-8


def solve(
    problem: Problem,
    method: str = "smo",
    tol: float | None = None,
    *,
    allow_indefinite: bool = False,
    **options: Any,
) -> Solution:
    """Solve a problem, and certify the answer.

    Parameters
    ----------
    method
        "smo", our NumPy solver; "primal" or "dual", through CVXPY, for up to 3,000 rows; or "exact", in fractions.
    tol
        The largest KKT violation, measured as LIBSVM does. Where decision values are smaller than 1, it is
        relative to them. By default SMO goes on to machine precision, and every route is certified to 1e-8.
    allow_indefinite
        With a kernel that is not PSD, let SMO return a stationary point. Its certificate is not `ok`.
    time_limit
        In seconds. Past it, `SolveError` carries the best point so far. Each CVXPY solver gets 120 by default.
    solver
        For the CVXPY routes: "clarabel" or "osqp". By default, the first whose answer passes.
    start
        For SMO: the solution of a similar problem on the same rows, such as the last one on a path over C.
    strategy, seed
        For SMO: run the textbook loop with this way of choosing pairs, and record each step in
        `solution.trace`. See `svmqp.trace_smo` for the strategies.
    max_steps, memory, progress
        For SMO: a limit on its steps, the megabytes that blocks of the kernel matrix may take (500), and
        whether a long solve shows a progress bar.

    Raises
    ------
    InputError
        If there is no optimum to find. `NotSeparableError` and `KernelError` carry a witness.
    SolveError
        If the route reaches no certified answer.

    Examples
    --------
    >>> import svmqp
    >>> problem = svmqp.SoftMargin([[0, 0], [2, 2], [3, 1]], [-1, 1, 1], C=10)
    >>> [round(float(solve(problem, method).objective), 9) for method in ("smo", "primal", "dual")]
    [0.25, 0.25, 0.25]
    """
    if not isinstance(problem, Problem):
        raise InputError(f"solve takes a problem, such as SoftMargin(X, y), not a {type(problem).__name__}.")
    attempts = route(method)
    for name in options:
        inputs.choice(f"An option of the {method} route", name, attempts.__kwdefaults__ or ["(none)"])
    if allow_indefinite and method != "smo":
        raise InputError("Only SMO can take allow_indefinite=True. The other routes need a convex problem.")
    if method in ("primal", "dual") and (reason := too_large(problem)):
        raise InputError(f'{reason} Use method="smo".')
    if tol is not None:
        tol = inputs.positive("tol", tol) / max(1.0, problem.centred.unit)

    convex = not allow_indefinite or problem.centred.space.is_convex
    if method == "exact":  # it decides in fractions whether there is an optimum
        from svmqp.verbs.routes.exact import in_fractions

        problem, certified_to = in_fractions(problem), 0.0
    else:
        certified_to = tol or REFERENCE_TOLERANCE
        if convex:
            problem.require_solvable()

    best, stopped = None, ""
    for attempt in attempts(problem.centred, tol, **options):
        solution, stopped = _assessed(problem, method, attempt, certified_to, convex), attempt.stopped
        if all(failure.name == "convexity" for failure in solution.certificate.failures):
            return solution
        if best is None or stopped or solution.certificate.relative_gap < best.certificate.relative_gap:
            best = solution
    raise _failure(method, best, stopped)


def _assessed(problem: Problem, method: str, attempt: Attempt, tol: float, convex: bool) -> Solution:
    solution = assess(problem, attempt.answer, tol, convex=convex)
    if solution.certificate.ok and attempt.answer.offsets and _has_choice(solution):
        # Every route reports the middle of an interval, so that their predictions agree.
        solution = assess(problem, replace(attempt.answer, offsets={}), tol)
    trace = None if attempt.trace is None else replace(attempt.trace, problem=problem)
    return replace(solution, method=method, route=attempt.route, steps=attempt.steps, trace=trace)


def _failure(method: str, best: Solution | None, stopped: str) -> SolveError:
    sentences = [
        f"The {method} route " + (f"stopped at {stopped}." if stopped else "reached no certified answer.")
    ]
    if best is not None:
        sentences += [
            f"Its best point has a duality gap of {float(best.certificate.gap):.3g}.",
            best.certificate.verdict,
        ]
    if not stopped:
        sentences.append(
            "Scale the features, lower C, or " + ("raise tol." if method == "smo" else 'use method="smo".')
        )
    return SolveError(" ".join(sentences), best)


def _has_choice(solution: Solution) -> bool:
    return any(len(set(solution.values[f"{name}_interval"])) > 1 for name in solution.problem.offsets)
