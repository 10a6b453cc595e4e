"""From a path to bytes, and from bytes to text, within the size limits."""

import gzip
import re
import zlib
from pathlib import Path

from bs4.dammit import UnicodeDammit

from svmqp.errors import InputError

MAX_BYTES = 250_000_000
MAX_CELLS = 60_000_000
MAX_LINES = 3_000_000

# A line number, counted from 1 as an editor or a spreadsheet shows it, and that line's cells.
Record = tuple[int, list[str]]


def check_bytes(size: int, name: str, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_BYTES):
        raise InputError(f"{name} holds more than {limit / 1e6:g} MB, the limit. Save a sample of its rows.")


def check_cells(rows: int, columns: int, name: str) -> None:
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"{name} makes {rows:,} rows of {columns:,} columns, and the limit is {MAX_CELLS:,} cells. "
            "Use fewer rows or columns."
        )


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    try:
        check_bytes(path.stat().st_size, path.name, limit)
        with path.open("rb") as file:
            packed = file.peek(2).startswith(b"\x1f\x8b")
            content = (gzip.GzipFile(fileobj=file) if packed else file).read((limit or MAX_BYTES) + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path.name} is a damaged gzip file ({error}). Fetch or pack it again.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name and folder.") from None
    check_bytes(len(content), path.name, limit)
    return content


def decode(content: bytes, name: str, encoding: str | None = None) -> str:
    """The text, with every kind of line end as a newline."""
    if not content.strip(b"\xef\xbb\xbf\xff\xfe"):
        raise InputError(f"{name} is empty. Save or export it again.")
    try:
        text = (
            content.decode(encoding)
            if encoding
            else UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        )
    except (LookupError, UnicodeError) as error:
        raise InputError(f"Cannot read {name} as {encoding}: {error}. Name another encoding.") from None
    if len(re.findall("[\x00-\x08]", text[:2000])) > 8:
        raise InputError(f'{name} is neither text nor an xlsx workbook. Save it as "CSV UTF-8" or as xlsx.')
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{name} has more than {MAX_LINES:,} lines, the limit. Save a sample of its rows.")
    return text
