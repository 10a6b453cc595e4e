"""What `check` and `fit` both say about a solution in JSON."""

from typing import Any

from svmqp.solution import Solution


def solution_facts(solution: Solution) -> dict[str, Any]:
    """Plain values, for JSON."""
    problem = solution.problem
    return {
        "objective": float(solution.objective),
        "support_vectors": len(solution.support),
        "free": len(solution.free_support),
        "bound": len(solution.bound_support),
        **{name: float(solution.values[name]) for name in problem.offsets},
        **{name: solution.values[name] for name in [problem.vector] if name in solution.values},
        **({"pairs": problem.items} if problem.task == "ranking" else {}),
    }


def totals(facts: list[dict[str, Any]]) -> dict[str, Any]:
    """The sums over several two-class problems, which together are one problem that falls into parts."""
    names = ("objective", "support_vectors", "free", "bound")
    return {name: sum(each[name] for each in facts) for name in names if all(name in each for each in facts)}
