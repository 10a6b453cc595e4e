"""Weka's ARFF, as cells of text.

SciPy's `loadarff` refuses string attributes, sparse rows and labels outside ASCII, and cannot say on which
line a bad value stands.
"""

import re

from svmqp.data.source import Record, check_cells
from svmqp.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)")


def is_arff(text: str) -> bool:
    first = re.search(r"^[ \t]*([^%\s].{0,9})", text, re.MULTILINE)
    return first is not None and first[1].lower().startswith(("@relation", "@attribute"))


def read_arff(text: str, name: str) -> tuple[list[str], set[int], list[Record]]:
    """The attributes' names, the positions of the nominal ones, and the rows."""
    stripped = enumerate(map(str.strip, text.split("\n")), start=1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    names: list[str] = []
    nominal: dict[int, str] = {}  # each one's first value, which is what a sparse row leaves out
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            if attribute[2].startswith("{"):
                nominal[len(names)] = _unquote(_cells(attribute[2].strip("{}"))[0])
            names.append(_unquote(attribute[1]))
        if line.lower().startswith("@attribute") and not attribute:
            raise InputError(f"{name}, line {number}: expected '@attribute NAME TYPE', not {line[:60]!r}.")

    if not names:
        raise InputError(
            f"{name} declares no columns. Put a line '@attribute NAME TYPE' for each above @data."
        )

    defaults = [nominal.get(position, "0") for position in range(len(names))]
    records: list[Record] = []
    for number, line in lines:
        check_cells(len(records), len(names), name)
        cells = _sparse_row(line, defaults) if line[0] == "{" else _dense_row(line)
        if len(cells) != len(names):
            raise InputError(
                f"{name}, line {number}: the row does not fit the {len(names)} declared attributes. "
                "Give one value for each, with commas between them and ? for a missing one."
            )
        records.append((number, cells))
    return names, set(nominal), records


def _cells(line: str) -> list[str]:
    return _CELL.findall(line)


def _unquote(cell: str) -> str:
    cell = cell.strip()
    return re.sub(r"\\(.)", r"\1", cell[1:-1]) if re.fullmatch(_QUOTED, cell) else cell


def _dense_row(line: str) -> list[str]:
    if "'" in line or '"' in line:
        return [_unquote(cell) for cell in _cells(line)]
    values = line.partition("%")[0]
    return list(map(str.strip, values.split("," if "," in values else None)))


def _sparse_row(line: str, defaults: list[str]) -> list[str]:
    """A row like {0 1.5, 3 yes} in full, or no cells if it is malformed."""
    cells = defaults.copy()
    for entry in filter(str.strip, _cells(line.strip("{}"))):
        found = re.fullmatch(r"(\d{1,9})\s+(.+)", entry.strip())
        if not found or int(found[1]) >= len(cells):
            return []
        cells[int(found[1])] = _unquote(found[2])
    return cells
