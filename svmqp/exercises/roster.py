"""Who is in the class, from a list as a registry or Moodle exports it."""

import re
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import NamedTuple

from svmqp.data.words import key, listing, tidy
from svmqp.errors import InputError

MAX_NAME = 200

# For each thing that a column may hold, its usual headings, best first.
HEADINGS = {
    "sheet": ["sheet", "sheet number", "variant"],
    "first": ["first name", "given name", "given names", "forename"],
    "last": ["last name", "surname", "family name"],
    "name": ["student", "full name", "student name", "name"],
    "id": ["id", "student id", "id number", "student number", "matriculation number", "username"],
    "email": ["email", "email address"],
}
KNOWN_HEADINGS = [heading for headings in HEADINGS.values() for heading in headings]


class Student(NamedTuple):
    name: str = ""
    id: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name and self.id else self.name or self.id


def folded(heading: str) -> str:
    """A heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", key(heading))


def roles(columns: Iterable[str]) -> dict[str, str]:
    """Which column holds the sheet's number, the name and so on, for those that are there."""
    present = {folded(column): column for column in columns}
    return {
        role: present[folded(heading)]
        for role, headings in HEADINGS.items()
        for heading in reversed(headings)
        if folded(heading) in present
    }


def student_in(row: Mapping[str, str], columns: Mapping[str, str]) -> Student:
    # The apostrophe is the one that keeps a spreadsheet from running a name as a formula.
    cells = {role: tidy(re.sub(r"^'(?=[=+\-@])", "", row[column])) for role, column in columns.items()}
    first, last, name = (cells.get(role, "") for role in ("first", "last", "name"))
    if first or last:  # beside "Surname", a column "Name" holds the first name
        name = (
            name
            if first in name and last in name
            else f"{first or name} {last or name * bool(first)}".strip()
        )
    return Student(name, re.sub(r"^(\d+)\.0$", r"\1", cells.get("id", "")) or cells.get("email", ""))


def read_roster(path: str | PathLike[str]) -> list[Student]:
    """One student for each row of a CSV or xlsx table, or for each line of a plain list."""
    from svmqp.data import read_table

    table = read_table(path, expected=KNOWN_HEADINGS)
    columns = roles(table.columns)
    columns.pop("sheet", None)
    if columns:
        students = [student_in(row, columns) for row in table.cells.to_dict("records")]
    elif table.has_header:
        raise InputError(
            f"{table.name} has no column of names among: {listing(table.columns)}. Head one of them `name`."
        )
    else:
        students = [Student(tidy(", ".join(filter(None, row)))) for row in table.cells.to_numpy()]

    lines: dict[str, int] = {}
    for line, student in zip(table.cells.index, students, strict=True):
        if not 0 < len(str(student)) <= MAX_NAME:
            raise InputError(
                f"{table.name}, line {line}: give a name or an id, of at most {MAX_NAME} characters."
            )
        if (first := lines.setdefault(key(student.id or student.name), line)) != line:
            raise InputError(
                f"{table.name}, lines {first} and {line}: both are {student.id or student.name}. Remove one, or "
                "tell them apart in a column `id`."
            )
    return students
