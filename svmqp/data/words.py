"""What a cell's text looks like, and when two spellings are the same word."""

import re
import unicodedata
from collections.abc import Iterable

MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?"})
LABEL_NAMES = frozenset({"class", "label", "labels", "target", "outcome", "category", "species"})

_FIGURES = re.compile(r"[-+−(]?[.,]?\d[\d.,/:]*([eE][-+]?\d+)?[)%]?")


def tidy(cell: str) -> str:
    """The cell without control characters, doubled spaces, or the single quotes that some programs add."""
    text = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", cell)).split())
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == "'" else text


def key(cell: str) -> str:
    """What is left of a word when case, spaces, the width of letters and a final full stop are ignored.

    >>> key(" Iris Setosa") == key("iris  setosa.")
    True
    """
    word = unicodedata.normalize("NFKC", tidy(cell)).casefold().replace(" ", "")
    return word.removesuffix(".") or word


def is_missing(cell: str) -> bool:
    return key(cell) in MISSING


def is_figures(cell: str) -> bool:
    """Whether the cell is written as some kind of number, and so is unlikely to name a column."""
    return _FIGURES.fullmatch(cell.strip("' ")) is not None


def listing(items: Iterable[object], most: int = 12) -> str:
    """The items with commas between them, cut short if there are many.

    >>> listing(range(20), most=3)
    '0, 1, 2 and 17 more'
    """
    every = list(items)
    shown = ", ".join(str(item)[:60] for item in every[:most])
    return shown if len(every) <= most else f"{shown} and {len(every) - most:,} more"


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def on_lines(lines: Iterable[int]) -> str:
    """
    >>> on_lines([7]), on_lines([7, 93])
    ('line 7', 'lines 7, 93')
    """
    every = list(lines)
    return f"line{'' if len(every) == 1 else 's'} {listing(every, most=20)}"
