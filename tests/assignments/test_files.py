import inspect
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import svmqp
from svmqp.assignments import ASSIGNMENTS, check_file, write_starter
from svmqp.cli.app import app
from svmqp.derivations import check_cvxpy_dual
from tests.assignments.solvers import OTHER_BUGS, PLATT, changed

DUAL = """    objective = cp.sum(alpha) - cp.quad_form(cp.multiply(alpha, y), K) / 2
    return cp.Problem(cp.Maximize(objective), [alpha >= 0, alpha <= C, y @ alpha == 0])
"""


def handed_in(folder, source, name="smo.py"):
    (folder / name).write_text(source, "utf-8")
    return folder / name


def filled_in(starter, body):
    return starter.read_text("utf-8").partition("    raise NotImplementedError")[0] + body


def run(*arguments):
    return CliRunner().invoke(app, ["assignment", *map(str, arguments)])


@pytest.mark.parametrize("assignment", ASSIGNMENTS[1:])
def test_a_starter_takes_the_checkers_arguments_and_holds_no_solution(assignment, tmp_path):
    source, namespace = write_starter(assignment, tmp_path)[0].read_text("utf-8"), {}
    exec(source, namespace)
    assert "minimise" in source and "maximise" not in source.lower() and "cp.Maximize" not in source
    assert "K" in inspect.signature(namespace["dual"]).parameters
    assert (
        "NotImplementedError" in check_cvxpy_dual(assignment.removesuffix("-dual"), namespace["dual"]).message
    )


def test_the_starters_test_fails_until_the_work_is_done(tmp_path):
    starter, test = write_starter("smo", tmp_path)

    def run_pytest():
        command = [sys.executable, "-m", "pytest", "-q", test.name]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)

    before = run_pytest()
    assert before.returncode == 1 and b"Replace this line" in before.stdout
    starter.write_text(PLATT)
    assert run_pytest().returncode == 0


def test_a_dual_is_checked(tmp_path):
    starter = write_starter("soft-margin-dual", tmp_path)[0]
    right = handed_in(tmp_path, filled_in(starter, DUAL), "right.py")
    wrong = handed_in(tmp_path, filled_in(starter, DUAL.replace("alpha <= C, ", "")), "wrong.py")
    result = run("soft-margin-dual", "--check", right, wrong, "--json")
    first, second = json.loads(result.stdout)["files"]
    assert (
        result.exit_code == 1 and first["ok"] and second["verdict"] == "bug" and "αᵢ ≤ C" in second["message"]
    )


def test_starter_files_are_not_overwritten_unasked(tmp_path):
    mine = handed_in(tmp_path, "# my work")
    assert run("smo", "--out", tmp_path).exit_code == 2
    assert mine.read_text() == "# my work" and not (tmp_path / "test_smo.py").exists()
    assert run("smo", "--out", tmp_path, "--overwrite").exit_code == 0
    assert "def smo" in mine.read_text("utf-8")


def test_code_runs_only_when_asked(tmp_path):
    mark = tmp_path / "ran"
    file = handed_in(tmp_path, f"open({str(mark)!r}, 'w')")
    assert run("smo", file).exit_code == 2
    assert run("smo", "--check", file, tmp_path / "missing.py").exit_code == 2
    assert not mark.exists()
    assert "defines no function called smo" in run("smo", "--check", file).stdout and mark.exists()


def test_a_class_is_checked_whatever_each_file_does(tmp_path):
    handed_in(tmp_path, PLATT, "helpers.py")
    sources = {
        "O'Brien & Søn_1.py": ("from helpers import smo\nprint('noise')\nopen('litter', 'w')", "Passed"),
        "numpy.py": (changed(*OTHER_BUGS["only y f < 1 is tested"][:3]), "Bug"),
        "syntax.py": ("def smo(:", "SyntaxError"),
        "exits.py": ("import sys; sys.exit(0)", "SystemExit"),
        "dies.py": ("import os\ndef smo(*arguments): os._exit(0)", 'Error on the problem "two points"'),
        "asks.py": ("input()", "EOFError at line 1"),
        "colours.py": ("raise ValueError('\\x1b[2J')", "ValueError at line 1 of colours.py: ?[2J"),
    }
    result = run(
        "smo", "--check", *(handed_in(tmp_path, source, name) for name, (source, _) in sources.items())
    )
    *lines, summary = result.stdout.splitlines()
    for line, (name, (_, words)) in zip(lines, sources.items(), strict=True):
        assert name in line and words in line
    assert result.exit_code == 1 and summary == "1 of 7 passed."
    assert {path.name for path in tmp_path.iterdir()} == {*sources, "helpers.py"}


def test_an_endless_loop_is_stopped(tmp_path):
    file = handed_in(tmp_path, "import time\ndef smo(*arguments):\n    while True: time.sleep(1)")
    assert check_file("smo", file, time_limit=1).verdict == "time limit"


def test_bad_input(tmp_path):
    file = handed_in(tmp_path, "")
    with pytest.raises(svmqp.InputError, match="must be one of smo, hard-margin-dual"):
        check_file("dual", file)
    with pytest.raises(svmqp.InputError, match="greater than 0"):
        check_file("smo", file, time_limit=0)
    with pytest.raises(svmqp.InputError, match="is a notebook"):
        check_file("smo", handed_in(tmp_path, "{}", "smo.ipynb"))
