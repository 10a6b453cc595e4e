"""Going through a typed derivation: what each line claims, given the lines before it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import sympy as sp
from lark import Tree
from sympy import Expr

from svmqp.derivations import algebra, completeness
from svmqp.derivations.algebra import ZERO, is_linear, times, unknowns
from svmqp.derivations.blame import TypedTerm, nearest_equation
from svmqp.derivations.duality import Duality, dualise
from svmqp.derivations.judging import RIGHT, Judge, split_conditions, value_of
from svmqp.derivations.names import Name, function_name
from svmqp.derivations.reading import Meaning, Reader, located, refuse_mixed
from svmqp.derivations.relations import Link, links, read_relation, standard_indices
from svmqp.derivations.symbols import Multiplier, Variable, Vector
from svmqp.derivations.syntax import (
    NotationError,
    Statement,
    bare,
    child,
    error_at,
    signed_terms,
    statements,
    subtrees,
    token,
)
from svmqp.derivations.typeset import TEXT
from svmqp.derivations.verdicts import Part, Report, Verdict
from svmqp.errors import InputError

_DUAL_FUNCTIONS = ("L_D", "L_d", "Q", "W", "D", "J", "g")


def check(primal: str, text: str, *, strict: bool = True) -> Report:
    """Judge each line of a typed derivation of a primal's dual.

    Each line is compared with the truth, not with the line before, and any equivalent form passes.

    Parameters
    ----------
    primal
        A formulation's name, such as "soft-margin", or a typed primal.
    text
        The derivation, one statement to a line. Any part may be left out.
    strict
        If false, a line that cannot be read gets the verdict "unreadable" and the others are still judged.

    Raises
    ------
    InputError
        For a syntax error or an unknown symbol, with its line and column, or for an empty text.

    Examples
    --------
    >>> report = check("soft-margin", '''
    ...     max sum_i alpha_i - sum_ij alpha_i alpha_j y_i y_j K(x_i, x_j)
    ...     subject to alpha_i >= 0, sum_i alpha_i y_i = 0
    ... ''')
    >>> for verdict in report.errors:
    ...     print(verdict.line, verdict.status, verdict.message)
    2 wrong The term “sum_ij alpha_i alpha_j y_i y_j K(x_i, x_j)” should be multiplied by ½.
    2 missing The dual lacks αᵢ ≤ C.
    """
    duality, lines = dualise(primal), statements(text)
    # Books differ on the sign that an equality's multiplier has in L, and either is right.
    free = [each.multiplier for each in duality.primal.constraints if each.is_equality]
    conventions = [[], *([each] for each in free if len(free) > 1), free] if free else [[]]
    report = min(
        (_Marker(duality, turned).mark(lines, strict) for turned in conventions), key=lambda r: len(r.errors)
    )
    if not report.verdicts:
        raise InputError("there is nothing to check. Write one statement to a line, such as: dL/db = 0")
    return report


class _Marker:
    """Reads the statements in order, and remembers what later ones depend on."""

    def __init__(self, duality: Duality, turned: list[Multiplier]) -> None:
        self.duality, self.judge = duality, Judge(duality)
        self.vocabulary = dict(duality.primal.vocabulary) | {a.name: Meaning(-a, a.indices) for a in turned}
        self.reader = Reader(self.vocabulary, self._denominator)
        self.statement = Statement(0, "")
        self.go_on: Callable[[Tree], Verdict] | None = None  # judges what follows a further "="
        self.source: Variable | None = None  # the variable of the last derivative
        self.attempted: set[str | Variable] = set()
        self.objectives: dict[int, Expr] = {}
        self.constraints: list[completeness.Stated] = []
        self.in_dual = False

    def mark(self, lines: list[Statement], strict: bool) -> Report:
        verdicts: dict[int, Verdict] = {}
        for self.statement in lines:
            try:
                tree = self.statement.parse()
                with located(tree):
                    found = list(self._line(tree))
            except NotationError as error:
                if strict:
                    raise
                found, self.go_on = (
                    [Verdict(part="unreadable", status="unreadable", message=str(error))],
                    None,
                )
            if found:
                worst = max(
                    found,
                    key=lambda v: (v.status == "wrong", not v.ok, v.basis != RIGHT.basis, bool(v.message)),
                )
                verdicts[self.statement.number] = replace(
                    worst, line=self.statement.number, text=self.statement.text
                )
        missing = []
        for found_later in (
            completeness.review(self.duality, self.constraints, self.objectives) if self.objectives else ()
        ):
            if found_later.status != "wrong":
                missing.append(found_later)
            elif (old := verdicts[found_later.line]).ok or old.part == "constraint":
                example = old.counterexample or found_later.counterexample
                verdicts[old.line] = replace(
                    found_later,
                    text=old.text,
                    part=old.part if not found_later.text else "constraint",
                    counterexample=example,
                )
        stationarity = {
            variable: f"stationarity in {TEXT(variable.name)}"
            for variable in self.duality.primal.variables
            if variable in self.duality.solved
        }
        parts = {
            "lagrangian": "lagrangian",
            **stationarity,
            "dual objective": "dual objective",
            "predictor": "predictor",
        }
        omitted = tuple(name for part, name in parts.items() if part not in self.attempted)
        return Report(
            tuple(sorted([*verdicts.values(), *missing], key=lambda verdict: verdict.line)), omitted
        )

    def _denominator(self, expression: Expr) -> Expr:
        return self.duality.reduce(expression) if unknowns(expression) else expression

    def _line(self, line: Tree) -> Iterator[Verdict]:
        if definition := child(line, "definition"):
            self._define(Name.read(str(token(definition, "NAME"))), subtrees(definition)[0])
            yield Verdict(part="definition")
        if objective := child(line, "objective"):
            yield self._objective(objective)
        for claims in (piece for piece in subtrees(objective or line) if piece.data == "claims"):
            follows = False
            for piece in claims.children:
                if not isinstance(piece, Tree):
                    follows = follows or piece.type == "ARROW"
                elif claims is not child(objective or line, "claims") or not objective or _is_relation(piece):
                    yield from self._claim(piece, follows)

    def _define(self, name: Name, formula: Tree) -> None:
        value, indices = self.reader.read(formula), tuple(map(sp.Symbol, name.indices))
        if name.key in (*self.duality.primal.vocabulary, "x", "K"):
            raise error_at(formula, f"{name.key} already has a meaning. Choose another name.")
        if not set(algebra.free_indices(value)) <= set(indices) or len(set(indices)) < len(indices):
            raise error_at(
                formula, "the new name must carry each free index once, as in let c_i = alpha_i y_i."
            )
        self.vocabulary[name.key] = Meaning(value, indices)

    def _typed(self, side: Tree, names: dict[Expr, Expr] | None = None, sign: int = 1) -> list[TypedTerm]:
        """The terms of one side of an equation."""
        if bare(side).data == "name" and names is not None:
            pieces = [(1, side, self.reader.name(bare(side).children[0], implied=True))]
        else:
            pieces = [(own, term, self.reader.read(term)) for own, term in signed_terms(side)]
        refuse_mixed([(value, term) for _, term, value in pieces])
        values = [(term, algebra.renamed(sign * own * value, names or {})) for own, term, value in pieces]
        return [TypedTerm(self.statement.quote(term), algebra.tidy(value)) for term, value in values]

    def _number(self, side: Tree) -> list[TypedTerm]:
        """The terms of something that must be one number."""
        typed = self._typed(side)
        if algebra.is_vector(value_of(typed)):
            raise error_at(side, "this is a vector, where a number is needed.")
        if free := algebra.free_indices(value_of(typed)):
            raise error_at(
                side, f"the index {free[0]} is not summed over. A sum ends at the next + or -: use brackets."
            )
        return typed

    def _objective(self, objective: Tree) -> Verdict:
        duality, formula = self.duality, child(objective, "add") or objective
        sign = 1 if "max" in str(objective.children[0]).lower() else -1
        value = value_of(self._number(formula))
        self.in_dual = sign > 0 or value.has(Multiplier) or not value.has(Variable)
        if not self.in_dual:
            self.go_on = lambda side: _as(
                "primal", self.judge.equals(self._number(side), duality.primal.objective, "the objective")
            )
            return self.go_on(formula)
        name = "the dual objective" if sign > 0 else "the negated dual objective"

        def judged(side: Tree) -> Verdict:
            verdict = self.judge.equals(self._number(side), sign * duality.objective, name, duality.rules)
            if (
                not verdict.ok
                and duality.reduce(value_of(self._number(side)) + sign * duality.objective) is ZERO
            ):
                verdict = replace(
                    verdict,
                    message=f"This is to be {'minimised' if sign > 0 else 'maximised'}, or else every term needs the other sign.",
                )
            return _as("dual objective", verdict)

        self.go_on = judged
        self.attempted.add("dual objective")
        self.objectives[self.statement.number] = value
        return judged(formula)

    def _claim(self, claim: Tree, follows: bool) -> Iterator[Verdict]:
        chain, condition = subtrees(claim)[0], child(claim, "condition")
        sides = [side for side in subtrees(chain) if side.data == "add"]
        only_equals = all(piece.type == "EQUALS" for piece in chain.children if not isinstance(piece, Tree))
        if chain.data == "continued":
            if self.go_on is None:
                raise error_at(chain, "there is nothing above for this = to continue.")
            yield from map(self.go_on, sides)
        elif only_equals and len(sides) > 1 and (go_on := self._head(bare(sides[0]), sides[1:])):
            self.go_on, self.in_dual = go_on, False
            yield from map(go_on, sides[1:])
        else:
            conditions = [link for part in subtrees(condition) for link in links(part)] if condition else []
            found = links(chain)
            self.go_on = lambda side: self._relation((found[-1][0], "=", side), conditions, False)
            yield from (self._relation(link, conditions, follows) for link in found)

    def _head(self, head: Tree, sides: list[Tree]) -> Callable[[Tree], Verdict] | None:
        """How to judge what L, ∂L/∂w or f(x) is said to equal. None for any other left-hand side."""
        if head.data == "derivative":
            return self._derivative(head, any(self.reader.read(side) is ZERO for side in sides))
        word = str(head.children[0]) if head.data == "name" else ""
        if word.endswith("(x)"):
            return self._predictor
        name = Name.read(word or "none")
        if (
            name.key in ("L", "L_P", "L_p", *_DUAL_FUNCTIONS)
            and not name.indices
            and name.key not in self.duality.primal.vocabulary
        ):
            return lambda side: self._lagrangian(side, name.key)
        return None

    def _lagrangian(self, side: Tree, name: str) -> Verdict:
        typed = self._number(side)
        self.vocabulary[name] = Meaning(value_of(typed))
        if self.attempted or name in _DUAL_FUNCTIONS or not value_of(typed).has(Variable):
            return _as("step", self.judge.substituted(typed))
        self.attempted.add("lagrangian")
        return _as("lagrangian", self.judge.equals(typed, self.duality.lagrangian, "the Lagrangian"))

    def _derivative(self, head: Tree, set_to_zero: bool) -> Callable[[Tree], Verdict]:
        by = self.reader.name(head.children[1], implied=True)
        names = standard_indices(by)
        variable = next(
            (each for each in self.duality.derivatives if algebra.renamed(by, names).has(each)), None
        )
        if variable is None or len(unknowns(by)) > 1:
            raise error_at(
                head.children[1], "L is differentiated by the primal variables, and this is not one."
            )
        slope = self.duality.derivatives[variable]
        if by.is_Pow and not token(head, "SQUARED"):
            slope = times(2 * by, slope)  # the chain rule, from R² to R
        self.source = variable

        def judged(side: Tree) -> Verdict:
            typed = self._typed(side, names)
            if value_of(typed) is ZERO:
                return _as("stationarity", RIGHT)
            if algebra.is_vector(value_of(typed)) != algebra.is_vector(slope):
                raise error_at(
                    side,
                    f"this derivative is a {'vector' if algebra.is_vector(slope) else 'number'}, and this side is not.",
                )
            self.attempted.add(variable)
            return _as("stationarity", self.judge.derivative(typed, variable, slope, set_to_zero))

        return judged

    def _predictor(self, side: Tree) -> Verdict:
        duality = self.duality
        if bare(side).data == "call" and function_name(bare(side)) == "sign":
            side = subtrees(bare(side))[0]
        typed = self._number(side)
        expected = duality.primal.predictor
        if not any(value_of(typed).has(rule.old) for rule in duality.definitions if rule.old.has(Vector)):
            self.attempted.add("predictor")
            expected = duality.eliminate(expected)
        return _as("predictor", self.judge.equals(typed, expected, "f(x)", duality.rules))

    def _relation(self, link: Link, given: list[Link], follows: bool) -> Verdict:
        duality = self.duality
        read = [read_relation(each, self.reader) for each in (link, *given)]
        names = standard_indices(*(side for each in read for side in (each.surplus, each.left)))
        claim, *conditions = (each.renamed(names) for each in read)
        if len(names) > 2:
            raise error_at(link[0], "a statement may have two free indices at most. Is a sum missing?")
        verdict = self.judge.holds(
            claim, conditions, [*self._typed(link[0], names), *self._typed(link[2], names, -1)]
        )
        case, on_rows = split_conditions(conditions)
        linear = not on_rows and is_linear(claim.surplus)
        if (
            self.in_dual
            and linear
            and bool(unknowns(claim.surplus))
            and not duality.reduce(claim.surplus).has(Variable)
        ):
            self.constraints.append(completeness.Stated(claim, case, self.statement.number, verdict.ok))
            if not claim.surplus.has(Variable):
                return _as("constraint", verdict)
        nearest = nearest_equation(duality, claim.surplus, claim.left) if claim.sign == "=" else None
        if (
            linear
            and nearest
            and nearest.variable is not None
            and not (verdict.ok and nearest.zero != claim.surplus)
        ):
            self.attempted.add(nearest.variable)
            if verdict.ok and follows and self.source is not None:
                verdict = self.judge.consequence(claim, self.source)
            return _as("stationarity", verdict)
        if on_rows or (
            nearest and nearest.variable is None and not linear and algebra.free_indices(claim.surplus)
        ):
            return _as("slackness", verdict)
        return _as("primal" if claim.sign != "=" and not claim.surplus.has(Multiplier) else "step", verdict)


def _as(part: Part, verdict: Verdict) -> Verdict:
    return replace(verdict, part=part)


def _is_relation(claim: Tree) -> bool:
    """What stands under "max" may be a constraint, or only the variables' names."""
    return any(
        claim.scan_values(lambda word: word.type in ("AT_MOST", "AT_LEAST", "EQUALS", "LESS", "GREATER"))
    ) or any(claim.find_data("interval"))
