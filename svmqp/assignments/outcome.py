"""What a checker concludes about a student's program."""

import traceback
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

Verdict = Literal["passed", "bug", "early stopping", "time limit", "error"]


@dataclass(frozen=True)
class Outcome:
    """The verdict on one program, with feedback for its author.

    Attributes
    ----------
    verdict
        "passed"; "bug"; "early stopping", if it heads for the optimum but stops short; "time limit"; or "error",
        if it could not be loaded or run.
    problem
        For SMO: the name, in `smo_problems()`, of the problem that shows the fault.
    step
        For SMO: the index of the first wrong update in the steps that it returned.
    """

    verdict: Verdict
    message: str
    problem: str | None = None
    step: int | None = None

    @property
    def ok(self) -> bool:
        return self.verdict == "passed"

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        where = "" if self.problem is None else f' on the problem "{self.problem}"'
        return f"{self.verdict.capitalize()}{where}. {self.message}"

    def as_dict(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        return {"ok": self.ok, **asdict(self)}


def described(error: BaseException, filename: str | None) -> str:
    """An exception in one line, with the last place where it passed through the student's file."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == filename]
    where = f" at line {frames[-1].lineno} of {Path(frames[-1].filename).name}" if frames else ""
    return f"{type(error).__name__}{where}" + (f": {str(error)[:300]}" if str(error) else "")
