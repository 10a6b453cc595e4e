"""How long it takes to derive each built-in dual (target: under 5 s), and to mark a class's derivations."""

import subprocess
import sys

from svmqp.derivations import PRIMALS, check, derive
from tests.benchmarks.timing import best_time, print_table
from tests.derivations.samples import RIGHT

TARGET = 5.0
STUDENTS = 200


def derivation_times():
    for name in PRIMALS:
        # A fresh process, so that start-up counts and nothing is cached.
        command = [sys.executable, "-m", "svmqp", "derive", name, "--format", "latex"]
        seconds, _ = best_time(
            lambda command=command: subprocess.run(command, check=True, capture_output=True)
        )
        yield name, seconds, "yes" if seconds < TARGET else "NO"


def mark_class(own_primals):
    """Every third student loses the ½, and every fifth the bound."""
    failed = 0
    for student in range(STUDENTS):
        cost = f"{student + 100}/50 C" if own_primals else "C"
        primal = PRIMALS["soft-margin"].replace("C", cost)
        text = (
            RIGHT["soft-margin"].replace("C", cost)
            if own_primals
            else RIGHT["soft-margin"].replace(" =", " " * student + "=")
        )
        text = text.replace("1/2 sum", "sum") if student % 3 == 0 else text
        text = text.replace(f"<= {cost}", "") if student % 5 == 0 else text
        failed += not check(primal, text).ok
    return failed


def main():
    print_table(["svmqp derive", "seconds", f"under {TARGET:g} s"], derivation_times())
    derive("soft-margin")
    classes = {"one primal": False, "a primal each": True}
    rows = ((name, *best_time(lambda own=own: mark_class(own), repeats=1)) for name, own in classes.items())
    print_table([f"{STUDENTS} derivations of 11 lines", "seconds", "found wrong"], rows)


if __name__ == "__main__":
    main()
