"""The subprocess of `check_file`: python -m svmqp.assignments.worker ASSIGNMENT FILE REPORT."""

import json
import os
import random
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from types import ModuleType

import numpy as np

from svmqp.assignments.catalogue import function_name
from svmqp.assignments.outcome import Outcome, described
from svmqp.assignments.smo import check_smo
from svmqp.errors import InputError
from svmqp.files import write_atomically


def check(assignment: str, path: Path, record: Callable[[Outcome], None]) -> Outcome:
    # A solver that picks pairs at random should get the same mark each time.
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002  the generator that students' code uses
    sys.path.append(str(path.parent))  # last, so that the student's other files hide no library
    sys.argv = [str(path)]
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        return Outcome("error", f"Loading the file raised {described(error, str(path))}")
    name = function_name(assignment)
    if not callable(function := getattr(module, name, None)):
        return Outcome("error", f"The file defines no function called {name}.")
    if name == "smo":
        return check_smo(function, announce=lambda problem: record(Outcome("time limit", "", problem)))

    from svmqp.derivations import check_cvxpy_dual

    try:
        result = check_cvxpy_dual(assignment.removesuffix("-dual"), function)
    except InputError as error:
        return Outcome("error", str(error))
    return Outcome("passed" if result.ok else "bug", str(result))


def main(assignment: str, path: str, report: str) -> None:
    def record(outcome: Outcome) -> None:
        write_atomically(report, json.dumps(asdict(outcome)))

    record(check(assignment, Path(path), record))
    os._exit(0)  # without waiting for threads that the student's code left running


if __name__ == "__main__":
    main(*sys.argv[1:])
