"""Derive a dual from its primal, and check somebody's derivation line by line.

Everything here loads on first use, so that reading a typed number does not load SymPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from svmqp.derivations.built_in import PRIMALS
    from svmqp.derivations.checker import check
    from svmqp.derivations.cvxpy_dual import check_cvxpy_dual
    from svmqp.derivations.derivation import Derivation, derive
    from svmqp.derivations.errata import ERRATA
    from svmqp.derivations.syntax import NotationError
    from svmqp.derivations.typed_numbers import read_number
    from svmqp.derivations.verdicts import Counterexample, Report, Verdict

_MODULES = {
    "ERRATA": "errata",
    "PRIMALS": "built_in",
    "Counterexample": "verdicts",
    "Derivation": "derivation",
    "NotationError": "syntax",
    "Report": "verdicts",
    "Verdict": "verdicts",
    "check": "checker",
    "check_cvxpy_dual": "cvxpy_dual",
    "derive": "derivation",
    "read_number": "typed_numbers",
}
__all__ = [
    "ERRATA",
    "PRIMALS",
    "Counterexample",
    "Derivation",
    "NotationError",
    "Report",
    "Verdict",
    "check",
    "check_cvxpy_dual",
    "derive",
    "read_number",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
