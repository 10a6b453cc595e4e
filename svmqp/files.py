"""Writing a file so that a failure never leaves half of it, and so that users' text stays text."""

import secrets
from os import PathLike
from pathlib import Path
from typing import Any


def write_atomically(path: str | PathLike[str], content: str | bytes) -> Path:
    """Write text (as UTF-8) or bytes to `path`, making its folder if need be, and return the path."""
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return Path(path)


def spreadsheet_text(cell: Any) -> Any:
    """The cell for a CSV file, with an apostrophe before text that a spreadsheet would run as a formula.

    >>> [spreadsheet_text(cell) for cell in ["=1+1", "-", -1]]
    ["'=1+1", '-', -1]
    """
    runs = isinstance(cell, str) and len(cell) > 1 and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if runs else cell
