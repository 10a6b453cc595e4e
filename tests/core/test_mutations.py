"""A cross-check is worth something only if a mistake in any one statement makes it fail.

Each mutant is a formulation's real source with one sign flipped, or one constraint reversed or dropped.
"""

import ast
import copy
import inspect
import sys
import textwrap

import numpy as np
import pytest

import svmqp
from svmqp.formulations import FORMULATIONS, regression
from tests.core.cases import make

STATEMENTS = ["primal", "dual", "kkt", "box_qp", "coefficients"]
OPPOSITE = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.GtE: ast.LtE, ast.LtE: ast.GtE}

# These changes leave the mathematics as it was.
HARMLESS = {
    ("sphere", "primal", "drop radius_squared >= 0"),  # it binds only at C = 1/m
    ("squared-slack", "primal", "flip 1 - xi"),  # ξ and −ξ cost the same
}


def mutations(tree):
    """Each change, as a description and a function that makes it in place."""
    for node in ast.walk(tree):
        if isinstance(node, ast.UnaryOp):
            yield (
                f"flip {ast.unparse(node)}",
                lambda n=node: setattr(n, "operand", ast.UnaryOp(n.op, n.operand)),
            )
        if isinstance(node, ast.BinOp) and type(node.op) in OPPOSITE:
            yield f"flip {ast.unparse(node)}", lambda n=node: setattr(n, "op", OPPOSITE[type(n.op)]())
        if isinstance(node, ast.List):
            for entry in (entry for entry in node.elts if isinstance(entry, ast.Compare)):
                yield f"drop {ast.unparse(entry)}", lambda n=node, e=entry: n.elts.remove(e)
                if type(entry.ops[0]) in OPPOSITE:
                    yield (
                        f"reverse {ast.unparse(entry)}",
                        lambda e=entry: setattr(e, "ops", [OPPOSITE[type(e.ops[0])]()]),
                    )


def mutants(function):
    original = ast.parse(textwrap.dedent(inspect.getsource(function)))
    for k, (description, _) in enumerate(mutations(original)):
        tree = copy.deepcopy(original)
        list(mutations(tree))[k][1]()
        namespace = dict(vars(sys.modules[function.__module__]))
        exec(compile(ast.fix_missing_locations(tree), "mutant", "exec"), namespace)
        yield description, namespace[function.__name__]


def instance(name, C=0.3):
    """Lopsided data on which every constraint binds."""
    rng = np.random.default_rng(5)
    X = rng.normal(size=(15, 2)) + np.array([1.5, 0.5])
    noise = 0 if name == "hard-margin" else rng.normal(size=15)
    return make(name, X, X @ [2, -1] + noise, svmqp.Linear(), C=C, nu=0.45)


def is_caught(name):
    import cvxpy

    try:
        return not all(svmqp.cross_check(instance(name, C), solver="clarabel").ok for C in (0.3, 0.7))
    except (
        cvxpy.DCPError,
        KeyError,
        AttributeError,
    ):  # CVXPY refuses it, or a variable or a constraint has gone
        return True


@pytest.mark.parametrize("name", FORMULATIONS)
def test_the_unchanged_statements_pass(name):
    assert not is_caught(name)


@pytest.mark.parametrize("name", FORMULATIONS)
def test_every_mutant_fails(name, monkeypatch):
    kind, survivors, count = FORMULATIONS[name], set(), 0
    for statement in STATEMENTS:
        for description, mutant in mutants(getattr(kind, statement)):
            with monkeypatch.context() as patch:
                patch.setattr(kind, statement, mutant)
                count += 1
                if not is_caught(name):
                    survivors.add((name, statement, description))
    assert count >= 10
    assert survivors == {mutant for mutant in HARMLESS if mutant[0] == name}


def test_the_printed_svr_sign_is_caught_by_the_predictions_alone(monkeypatch):
    """α − α* in the predictor changes no objective, so only the decision values can show it."""
    right = svmqp.solve(instance("svr"))
    monkeypatch.setattr(regression.EpsilonSVR, "coefficients", lambda self, at: at.alpha - at.alpha_star)
    wrong = svmqp.evaluate(instance("svr"), right.alpha, alpha_star=right.alpha_star)
    assert wrong.objective == pytest.approx(right.objective)
    assert not wrong.certificate.ok
    assert is_caught("svr")


def test_routes_that_each_pass_but_predict_differently_fail(monkeypatch):
    from dataclasses import replace

    from svmqp.verbs import comparison

    def solve(problem, method, *arguments, **options):
        solution = svmqp.solve(problem, method, *arguments, **options)
        return replace(solution, decision_values=solution.decision_values * (-1 if method == "dual" else 1))

    monkeypatch.setattr(comparison, "solve", solve)
    report = svmqp.cross_check(instance("svr"))
    assert [agreement.ok for agreement in report.agreements] == [True, False]
    assert not report.ok
    assert "disagree" in str(report)
