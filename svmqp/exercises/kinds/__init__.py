"""The kinds of exercise. A new one is a subclass of `Exercise` and a line here.

A key stores each exercise's fields by name, so a released kind may change its `draft`, but not what its fields mean.
"""

from typing import Any

from svmqp import inputs
from svmqp.errors import InputError
from svmqp.exercises.exercise import Exercise
from svmqp.exercises.kinds.derivation import VariedPrimal
from svmqp.exercises.kinds.feature_map import FeatureMapping
from svmqp.exercises.kinds.hard_margin import Dual, Picture
from svmqp.exercises.kinds.kernel import KernelOrNot
from svmqp.exercises.kinds.ranking import Preferences
from svmqp.exercises.kinds.regression import Regression
from svmqp.exercises.kinds.smo_step import SMOStep
from svmqp.exercises.kinds.soft_margin import KKTCases, Slacks
from svmqp.exercises.kinds.sphere import Sphere
from svmqp.exercises.kinds.what_if import WhatIf

_IN_ORDER: list[type[Exercise]] = [
    Picture,
    Dual,
    KKTCases,
    Slacks,
    WhatIf,
    FeatureMapping,
    KernelOrNot,
    SMOStep,
    Regression,
    Sphere,
    Preferences,
    VariedPrimal,
]
KINDS = {each.kind: each for each in _IN_ORDER}

MAX_ENTRIES, MAX_INTEGER = 20, 1000  # in a stored problem, which was meant to be solved by hand


def kind_named(name: Any) -> type[Exercise]:
    inputs.choice("A kind of exercise", name, KINDS)
    return KINDS[name]


def from_dict(stored: Any) -> Exercise:
    """The exercise whose `as_dict()` this is."""
    try:
        fields = {name: _integers(value) for name, value in stored.items() if name != "kind"}
        exercise = kind_named(stored["kind"])(**fields)
        exercise.expected  # noqa: B018 (a problem that cannot be solved must fail now, and not during marking)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"The problem is not one that svmqp set: {str(error).rstrip('.')}.") from None
    return exercise


def _integers(value: Any, depth: int = 0) -> Any:
    if isinstance(value, list | tuple) and len(value) <= MAX_ENTRIES and depth < 2:
        return tuple(_integers(entry, depth + 1) for entry in value)
    if type(value) is not int or abs(value) > MAX_INTEGER:
        raise ValueError(f"it has {str(value)[:40]} where small integers belong")
    return value
