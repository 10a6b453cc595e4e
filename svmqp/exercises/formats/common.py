"""What every format says and shows."""

from collections.abc import Iterator
from typing import TypeAlias

from svmqp.exercises.exercise import Exercise
from svmqp.exercises.sheets import Sheet

Files: TypeAlias = Iterator[tuple[str, str | bytes]]

HANDOUTS, SOLUTIONS = "handouts", "key/solutions"
INSTRUCTIONS = (
    "Give exact values, such as `-1/4` or `2/sqrt(5)`, or decimals to at least two places. Write a vector as "
    "`(1, -2)`. The marks for each answer are in square brackets."
)


def images(sheet: Sheet, form: str) -> dict[int, bytes]:
    """The sheet's figures as "pdf" or "png", by the numbers of their exercises."""
    from svmqp.exercises.figures import image

    figures = {number: exercise.figure() for number, exercise in enumerate(sheet.exercises, start=1)}
    return {number: image(figure, form) for number, figure in figures.items() if figure}


def image_path(sheet: Sheet, number: int, form: str) -> str:
    return f"figures/{sheet.number:03}-{number}.{form}"


def with_images(sheet: Sheet, drawn: dict[int, bytes], form: str, folder: str) -> Files:
    for number, content in drawn.items():
        yield f"{folder}/{image_path(sheet, number, form)}", content


def solution_text(exercise: Exercise) -> str:
    """The right answers at a glance, and then the working. A derivation's answers are its working."""
    answers = exercise.answers() if exercise.expected else {}
    listed = "".join(f"- `{name} = {answer}`\n" for name, answer in answers.items())
    return f"**Answers.**\n\n{listed}\n" * bool(answers) + exercise.solution()
