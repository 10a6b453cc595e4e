"""Sheets and solutions in Markdown, with $…$ mathematics and PNG figures."""

from collections.abc import Callable, Iterable

from svmqp.exercises.exercise import Exercise
from svmqp.exercises.formats import common
from svmqp.exercises.formats.common import HANDOUTS, SOLUTIONS, Files
from svmqp.exercises.formats.markup import markdown_text
from svmqp.exercises.sheets import Sheet


def files(title: str, sheets: Iterable[Sheet]) -> Files:
    for sheet in sheets:
        drawn = common.images(sheet, "png")
        text = heading(title, sheet) + f"\n{common.INSTRUCTIONS}\n" + _sections(sheet, drawn, lambda _: "")
        yield f"{HANDOUTS}/{sheet.stem}.md", text
        yield from common.with_images(sheet, drawn, "png", HANDOUTS)
        yield from solutions(title, sheet, drawn)


def solutions(title: str, sheet: Sheet, drawn: dict[int, bytes]) -> Files:
    sections = _sections(sheet, drawn, lambda exercise: f"\n{common.solution_text(exercise)}")
    yield f"{SOLUTIONS}/{sheet.stem}.md", heading(f"{title}: solutions", sheet) + sections
    yield from common.with_images(sheet, drawn, "png", SOLUTIONS)


def heading(title: str, sheet: Sheet) -> str:
    facts = [f"**Sheet {sheet.number}**", markdown_text(str(sheet.student)), f"{sheet.marks} marks"]
    return f"# {markdown_text(title)}\n\n{' · '.join(filter(None, facts))}\n"


def section(number: int, exercise: Exercise, image: str | None) -> str:
    figure = f"![The numbered points on a grid]({image})\n\n" if image else ""
    return f"## {number}. {exercise.title}\n\n{exercise.setting()}\n\n{figure}{exercise.questions()}\n"


def _sections(sheet: Sheet, drawn: dict[int, bytes], after: Callable[[Exercise], str]) -> str:
    paths = {number: common.image_path(sheet, number, "png") for number in drawn}
    return "".join(
        f"\n{section(number, exercise, paths.get(number))}{after(exercise)}"
        for number, exercise in enumerate(sheet.exercises, start=1)
    )
