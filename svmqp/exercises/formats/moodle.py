"""A question bank in Moodle XML, with a category for each exercise of the sheet and a question for each variant.

Moodle marks these itself. Each number or choice is a gap in an Embedded Answers (Cloze) question, written
{weight:TYPE:=answer:tolerance#feedback~%percent%answer#feedback}. A derivation is an essay question.
"""

import base64
import html
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from svmqp.exercises.exercise import Exercise
from svmqp.exercises.formats import common
from svmqp.exercises.formats.common import Files
from svmqp.exercises.formats.markup import to_html
from svmqp.exercises.parts import Between, Choices, Lines, Numbers, Part, entries_of
from svmqp.exercises.sheets import Sheet

TOLERANCE = 0.0099  # two decimals pass, whether rounded or cut off
WEIGHT = 20  # of one mark, since a gap's weight is a whole number
DECIMALS = "Type each number as a decimal, to at least two places."


def files(title: str, sheets: Iterable[Sheet]) -> Files:
    categories: dict[str, list[Element]] = defaultdict(list)
    for sheet in sheets:
        drawn = common.images(sheet, "png")
        for number, exercise in enumerate(sheet.exercises, start=1):
            name = f"{exercise.kind} {sheet.number:03} {sheet.student}".strip()
            categories[f"{number:02} {exercise.title}"].append(_question(name, exercise, drawn.get(number)))

    quiz = Element("quiz")
    for category, questions in categories.items():
        path = f"$course$/{title.replace('/', '//')}/{category}"  # a single slash starts a subcategory
        _text(SubElement(quiz, "question", type="category"), "category", path)
        quiz.extend(questions)
    ElementTree.indent(quiz)
    yield (
        "key/moodle.xml",
        f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(quiz, "unicode")}\n',
    )


def _question(name: str, exercise: Exercise, png: bytes | None) -> Element:
    is_essay = any(isinstance(part, Lines) for part in exercise.parts)
    question = Element("question", type="essay" if is_essay else "cloze")
    _text(question, "name", name)
    figure = (
        '<p><img src="@@PLUGINFILE@@/points.png" alt="The numbered points on a grid"></p>\n' if png else ""
    )
    asked = (
        to_html(exercise.questions()) if is_essay else "\n".join(_asked(exercise, p) for p in exercise.parts)
    )
    note = f"<p>{DECIMALS}</p>\n" * any(isinstance(part, Numbers) for part in exercise.parts)
    body = _text(question, "questiontext", to_html(exercise.setting()) + figure + note + asked, format="html")
    if png:
        SubElement(body, "file", name="points.png", path="/", encoding="base64").text = base64.b64encode(
            png
        ).decode()
    solution = to_html(exercise.solution())
    _text(question, "generalfeedback", solution, format="html")
    if is_essay:
        SubElement(question, "defaultgrade").text = str(exercise.marks)
        SubElement(question, "responseformat").text = "monospaced"
        _text(question, "graderinfo", solution, format="html")
    return question


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = re.sub(
        "[\ud800-\udfff\ufffe\uffff]", "\ufffd", text
    )  # XML forbids these
    return element


def _asked(exercise: Exercise, part: Part) -> str:
    values = entries_of(exercise.expected[part.name])
    # A zero carries no weight, or zeros throughout would earn marks.
    counted = list(accumulate(map(bool, values), initial=0))
    weights = np.diff([WEIGHT * part.marks * count // counted[-1] for count in counted])
    if isinstance(part, Choices):
        bodies = [f"MULTICHOICE:{'~'.join('=' * (w == value) + w for w in part.words)}" for value in values]
    else:
        slips = [slip for slip in exercise.slips({}) if slip.part == part.name] if len(values) == 1 else []
        others = "".join(
            f"~%{s.credit * 100:.0f}%{_range(s.value)}#{_feedback(s.feedback)}" for s in slips if s.value
        )
        bodies = [f"NUMERICAL:={_range(value)}{others}" for value in values]
    gaps = [f"{{{weight}:{body}}}" for weight, body in zip(weights, bodies, strict=True)]
    if len(gaps) > 1:
        gaps = [f"{place}:&nbsp;{gap}" for place, gap in enumerate(gaps, start=1)]
    asks = to_html(f"Give {part.asks}" if isinstance(part, Numbers) else f"Choose {part.asks}")
    return f"{asks}<p>{' &emsp;'.join(gaps)}</p>"


def _range(value: Any) -> str:
    middle, reach = (value.middle, value.reach - 1e-5) if isinstance(value, Between) else (value, TOLERANCE)
    return f"{float(middle):.6g}:{reach:.6g}"


def _feedback(text: str) -> str:
    return re.sub("[}#~]", r"\\\g<0>", html.escape(text, quote=False))
