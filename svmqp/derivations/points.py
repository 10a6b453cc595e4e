"""Small instances in exact arithmetic, on which a wrong claim can be seen to fail."""

import functools
import itertools
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from sympy import Expr, Symbol

from svmqp.derivations import algebra
from svmqp.derivations.algebra import SUMMED, terms
from svmqp.derivations.primal import Primal
from svmqp.derivations.rules import Rule
from svmqp.derivations.symbols import (
    BEFORE,
    Dot,
    Entry,
    Indicator,
    Label,
    M,
    Multiplier,
    Over,
    Parameter,
    Row,
    Target,
    Variable,
    Vector,
)

# Rows, and the multipliers' denominator. Whole numbers come first; bounds such as α ≤ 1/m need small
# values, and a needless bound such as α ≤ 100 needs large ones.
_SHAPES = (
    (2, 1),
    (3, 1),
    (2, 2),
    (3, 2),
    (4, 1),
    (2, 4),
    (3, 6),
    (4, 4),
    (3, 12),
    (4, 8),
    (2, 1 / 8),
    (2, 1 / 1024),
)
_TRIES = 48
_TIGHT_ANYWAY = (
    0.25  # the share of constraints made tight though their multiplier is zero: the boundary cases
)

Rows = Mapping[Symbol, int]
Key = tuple[str, tuple[int, ...]]


@dataclass(frozen=True)
class Point:
    """A value for every symbol, for m rows. A vector is a NumPy array of fractions."""

    m: int
    pairs: Sequence[tuple[int, int]]
    values: dict[Key, Any]

    @property
    def has_twins(self) -> bool:
        return len({tuple(self.values["x", (row,)]) for row in range(self.m)}) < self.m

    def places(self, entry: Entry) -> Sequence[tuple[int, ...]]:
        """The rows, or pairs of rows, at which a symbol has a value."""
        return [[()], [(row,) for row in range(self.m)], self.pairs][len(entry.indices)]

    def assignments(self, *expressions: Expr) -> Iterator[Rows]:
        """Each choice of rows for the free indices."""
        free = list(dict.fromkeys(i for expression in expressions for i in algebra.free_indices(expression)))
        paired = self.pairs and len(free) == 2
        for rows in self.pairs if paired else itertools.product(range(self.m), repeat=len(free)):
            yield dict(zip(free, rows, strict=True))

    def value(self, expression: Expr, rows: Rows) -> Any:
        total = 0
        for term in terms(expression):
            depth, factors = _parts(term)
            for summed in itertools.product(range(self.m), repeat=depth):
                every = {**rows, **dict(zip(SUMMED, summed, strict=False))}
                total = total + math.prod(self._factor(factor, every) for factor in factors)
        return total

    def _factor(self, factor: Any, rows: Rows) -> Any:
        if isinstance(factor, Entry):
            place = tuple(rows[index] for index in factor.indices)
            if isinstance(factor, Indicator):
                return place[0] < place[1] if factor.name == BEFORE.name else place in self.pairs
            return self.values.get((factor.name, place), 0)
        if isinstance(factor, Dot):
            return sum(self._factor(factor.args[0], rows) * self._factor(factor.args[1], rows))
        if factor.is_Rational:
            return Fraction(factor.p, factor.q)
        if factor.is_Add:
            return self.value(factor, rows)
        base = Fraction(self._factor(factor.base, rows))
        return (base if factor.exp.q == 1 else _exact_root(base)) ** factor.exp.p


@functools.lru_cache(maxsize=20_000)
def _parts(term: Expr) -> tuple[int, list[Expr]]:
    factors = term.args if term.is_Mul else [term]
    return len(algebra.summed_indices(term)), [factor for factor in factors if not isinstance(factor, Over)]


def _exact_root(square: Fraction) -> Fraction:
    root = Fraction(math.isqrt(abs(square.numerator)), math.isqrt(square.denominator))
    if root * root != square:
        raise ArithmeticError("the root is irrational")
    return root


@dataclass(frozen=True)
class Region:
    """Where the `rules` hold and each of `nonnegative` is; if `optimal`, where all KKT conditions do."""

    primal: Primal
    rules: tuple[Rule, ...] = ()
    nonnegative: tuple[Expr, ...] = ()
    optimal: bool = False

    def points(self) -> Iterator[Point]:
        """The same points every time, simplest first."""
        if self.optimal:  # where whole numbers tend to force two rows together, which teaches little
            for m, denominator in _SHAPES[:4]:
                yield from (point for point in _points(self, m, Fraction(denominator)) if not point.has_twins)
        for m, denominator in _SHAPES:
            yield from _points(self, m, Fraction(denominator))


@functools.lru_cache(maxsize=1024)
def _points(region: Region, m: int, denominator: Fraction) -> list[Point]:
    chance, found = random.Random(f"{m} {denominator}"), []
    for _ in range(_TRIES * (4 if region.optimal else 1)):
        try:
            point = _random_point(region, m, denominator, chance)
            if _move_into(region, point, chance):
                found.append(point)
        except ArithmeticError:
            continue
    return sorted(found, key=_awkwardness)


def _awkwardness(point: Point) -> tuple[int, bool, int]:
    """Whole numbers, distinct rows and few zeros make the most telling example."""
    numbers = np.hstack(list(point.values.values()))
    return max(number.denominator for number in numbers), point.has_twins, sum(numbers == 0)


def symbols(primal: Primal) -> list[Entry]:
    named = [entry for meaning in primal.vocabulary.values() for entry in meaning.value.atoms(Entry)]
    return [Row.named("x", algebra.ROW_INDICES[0]), Row.named("x"), *named]


def _random_point(region: Region, m: int, denominator: Fraction, chance: random.Random) -> Point:
    entries = symbols(region.primal)
    ranked = any(len(entry.indices) == 2 for entry in entries)
    pairs = sorted(chance.sample(list(itertools.permutations(range(m), 2)), m - 1)) if ranked else []
    point, labels = Point(m, pairs, {}), chance.sample([1, -1, *chance.choices([1, -1], k=m - 2)], m)
    for entry in entries:
        for place in point.places(entry):
            value: Any = Fraction(chance.randint(-2, 3))
            if isinstance(entry, Vector):
                value = np.array([value, Fraction(chance.randint(-2, 3))][: 1 if m < 4 else 2])
            elif isinstance(entry, Label):
                value = Fraction(labels[place[0]])
            elif entry.name == "nu":
                value = Fraction(1, 1 if denominator == 1 else chance.randint(1, 3))
            elif isinstance(entry, Parameter):
                value = (
                    Fraction(m)
                    if entry == M
                    else chance.randint(1, 3) / chance.choice([Fraction(1), denominator])
                )
            elif isinstance(entry, Multiplier):
                lowest = 0 if entry in region.nonnegative else -1
                value = chance.choice([*range(lowest, 4), *[0] * (2 * region.optimal)]) / denominator
            elif entry.name.endswith("^2"):
                value = value**2
            elif isinstance(entry, Variable) and entry.indices:
                value = abs(value)
            point.values[entry.name, place] = value
    return point


def _move_into(region: Region, point: Point, chance: random.Random) -> bool:
    """Change the point so that the region's equations hold, and say whether all its conditions then do."""
    entries, defined = symbols(region.primal), {rule.old for rule in region.rules}
    sums: list[tuple[Expr, Rows]] = [(rule.equation, {}) for rule in region.rules if rule.is_sum]
    if not _solve(
        point, sums, [e for e in entries if isinstance(e, Multiplier) and e not in defined], chance
    ):
        return False
    for rule in (rule for rule in reversed(region.rules) if not rule.is_sum):
        for place in point.places(rule.old):
            rows, key = dict(zip(rule.old.indices, place, strict=True)), (rule.old.name, place)
            point.values[key] = 0 * point.values[key] + point.value(rule.new, rows)
    if not _all_nonnegative(point, region.nonnegative):
        return False
    if not region.optimal:
        return True
    constraints = region.primal.constraints
    tight = [
        (each.surplus, rows)
        for each in constraints
        for rows in point.assignments(each.multiplier)
        if each.is_equality or point.value(each.multiplier, rows) or chance.random() < _TIGHT_ANYWAY
    ]
    free = [entry for entry in entries if type(entry) in (Variable, Target) and entry not in defined]
    # Moving a target yᵢ would undo a rule that has it.
    free = [
        entry
        for entry in free
        if isinstance(entry, Variable) or not any(r.new.has(Target) for r in region.rules)
    ]
    squares = [entry for entry in free if entry.name.endswith("^2")]
    return _solve(point, tight, free, chance) and _all_nonnegative(
        point, [c.surplus for c in constraints] + squares
    )


def _all_nonnegative(point: Point, expressions: Sequence[Expr]) -> bool:
    return all(point.value(each, rows) >= 0 for each in expressions for rows in point.assignments(each))


def _solve(
    point: Point, equations: list[tuple[Expr, Rows]], movable: list[Entry], chance: random.Random
) -> bool:
    """Meet linear equations by elimination, moving as few of the `movable` numbers as possible."""
    keys = [(entry.name, place) for entry in movable for place in point.places(entry)]
    directions = [{key: Fraction(1)} for key in chance.sample(keys, len(keys))] if equations else []

    def move(direction: dict[Key, Fraction], distance: Fraction) -> None:
        point.values.update({key: point.values[key] + distance * step for key, step in direction.items()})

    for equation, rows in equations:
        residual, slopes = point.value(equation, rows), []
        for direction in directions:
            move(direction, Fraction(1))
            slopes.append(point.value(equation, rows) - residual)
            move(direction, Fraction(-1))
        if (chosen := next((k for k, slope in enumerate(slopes) if slope), None)) is not None:
            pivot, steepness = directions.pop(chosen), slopes.pop(chosen)
            move(pivot, -residual / steepness)
            for direction, slope in zip(directions, slopes, strict=True):
                if slope:
                    direction.update(
                        {key: direction.get(key, 0) - slope / steepness * d for key, d in pivot.items()}
                    )
    return all(point.value(equation, rows) == 0 for equation, rows in equations)
