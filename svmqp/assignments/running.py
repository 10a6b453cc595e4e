"""Running a student's file in a process of its own, so that a crash or an endless loop harms only that process.

This is no sandbox. The code can do whatever the user who runs it can.
"""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from os import PathLike
from pathlib import Path

from svmqp import inputs
from svmqp.assignments.catalogue import function_name
from svmqp.assignments.outcome import Outcome
from svmqp.errors import InputError

TIME_LIMIT = 60.0
MAX_TIME_LIMIT = 86_400


def check_file(assignment: str, path: str | PathLike[str], *, time_limit: float = TIME_LIMIT) -> Outcome:
    """Run a student's file in a subprocess and check it. **This is no sandbox**: it has all of your rights.

    Parameters
    ----------
    assignment
        One of `ASSIGNMENTS`: "smo", or a formulation's name and "-dual", such as "svr-dual".
    time_limit
        In seconds, for the whole check.

    Examples
    --------
    >>> from svmqp.assignments import write_starter
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     check_file("smo", write_starter("smo", folder)[0]).verdict
    'error'
    """
    function_name(assignment)
    if inputs.positive("time_limit", time_limit) > MAX_TIME_LIMIT:
        raise InputError(f"time_limit must be at most {MAX_TIME_LIMIT:,} seconds, but it is {time_limit:g}.")
    require_file(path)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        report, workplace = Path(folder, "outcome.json"), Path(folder, "work")
        workplace.mkdir()
        # -B leaves no cache beside the student's file, and -P keeps the working folder off the import path.
        command = [
            sys.executable,
            "-B",
            "-P",
            "-m",
            "svmqp.assignments.worker",
            assignment,
            Path(path).resolve(),
            report,
        ]
        status = _run([str(part) for part in command], workplace, float(time_limit))
        last = Outcome(**json.loads(report.read_bytes())) if report.exists() else Outcome("time limit", "")

    if last.verdict != "time limit":  # the worker keeps this verdict on file until it has a real one
        return replace(
            last, message="".join(c if c.isprintable() or c == "\n" else "?" for c in last.message)
        )
    if status is None:
        return replace(
            last, message=f"It was stopped after {time_limit:g} s. Look for a loop that never ends."
        )
    return replace(
        last, verdict="error", message=f"Python ended with status {status} before the check was done."
    )


def require_file(path: str | PathLike[str]) -> None:
    if not Path(path).is_file():
        raise InputError(f"{path} is not a file. Give the Python file that the student filled in.")
    if Path(path).suffix == ".ipynb":
        raise InputError(f"{path} is a notebook. Save its code as a Python file.")


def _run(command: list[str], folder: Path, time_limit: float) -> int | None:
    """The exit status, or None at the time limit. What the student prints is dropped, since it may be endless."""
    nothing = subprocess.DEVNULL
    process = subprocess.Popen(
        command, cwd=folder, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
    )
    try:
        return process.wait(time_limit)
    except subprocess.TimeoutExpired:
        return None
    finally:
        if sys.platform != "win32":  # end the processes that it started, too
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
