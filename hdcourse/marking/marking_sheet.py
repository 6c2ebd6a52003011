"""written.csv, in which markers type. It is read only if all that it holds is understood."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from unicodedata import normalize

from hdcourse.marking.fingerprints import PATTERN
from hdcourse.marking.ledger import Key
from hdcourse.marking.marks import COMMON
from hdcourse.marking.spreadsheet import unguard

COLUMNS = ["student", "task", "mark", "max_points", "comment", "answer", "note"]
COLUMNS += ["exercise", "file", "key"]
MAX_BYTES = 500_000_000

_NEEDED = {"student", "task", "mark"}
# Its parts are digests, which no spreadsheet changes. A key from release 0.1 has no version.
_KEY = re.compile(rf"k([0-9a-f]{{10}})/([^/]+)/({PATTERN})(?:/(\d{{1,15}}))?")
_REIMPORT = (
    "A spreadsheet that expects semicolons shows it so. Then move the file away, and run the "
    "command again for a fresh one. Import that as comma-separated UTF-8, and copy your marks in."
)


@dataclass(frozen=True)
class Line:
    number: int  # as a spreadsheet counts its rows
    cells: dict[str, str]  # lacks a column that was deleted
    key: Key | None
    version: int | None  # the ledger's, when this line was written

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def key_text(key: Key, version: int) -> str:
    # The letter keeps a spreadsheet from taking the key for a number or a date.
    return f"k{key.paper}/{key.task}/{key.answer}/{version}"


def marking_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """The markers' own copies of written.csv, and the files that only look like them."""
    common = folder / COMMON
    paths = [p for p in sorted(folder.iterdir()) if p.name.casefold().startswith("written")]
    # Some disks take Written.csv for the same file, and some do not.
    paths = [p for p in paths if p.is_file() and not (common.exists() and p.samefile(common))]
    tables = [path for path in paths if path.suffix.casefold() == ".csv"]
    return tables, [path for path in paths if path not in tables]


def read_lines(path: Path) -> list[Line]:
    if not path.exists():
        return []
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_BYTES / 1e6:g} MB.")
    # Only keys, marks and comments are taken from it, so other columns may be in any encoding.
    text = normalize("NFC", path.read_text("utf-8-sig", "replace"))
    try:
        return _lines(*_table(text)) if text.strip() else []
    except ValueError as problem:
        raise ValueError(f"no marks were merged, and {path} is untouched. {problem}") from None


def _table(text: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, and the other rows with their numbers."""
    heading = next((line for line in StringIO(text) if _separator(line)), None)
    if heading is None:
        raise ValueError(
            "It needs a row that names the columns student, task and mark. Open it as "
            "comma-separated UTF-8, so that each name has its own column, and save it as CSV UTF-8."
        )
    separator, rows = _separator(heading), []
    try:
        for row in _reader(StringIO(text), separator, strict=True):
            rows.append([unguard(cell.strip()) for cell in row])
    except csv.Error as error:
        problem = f"Row {len(rows) + 1} has a quotation mark astray ({error})."
        raise ValueError(f"{problem} Or was each row in one column? {_REIMPORT}") from None
    header = _names(heading, separator)
    is_header = [[cell.casefold() for cell in row] == header for row in rows]
    # Above the header is a title, or else rows that were sorted there.
    start = is_header.index(True) if any(is_header) else 0
    return header, [
        (index + 1, row)
        for index, row in enumerate(rows)
        if any(row) and not is_header[index] and (index > start or sum(map(bool, row)) > 2)
    ]


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterable[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _names(line: str, separator: str) -> list[str]:
    return [name.strip().casefold() for row in _reader([line[:5000]], separator) for name in row]


def _separator(line: str) -> str:
    """What separates the line's cells, if it is the header."""
    return next((one for one in ",;\t" if set(_names(line, one)) >= _NEEDED), "")


def _lines(header: list[str], rows: list[tuple[int, list[str]]]) -> list[Line]:
    places = {name: header.index(name) for name in COLUMNS if name in header}
    for number, row in rows:
        if any(_KEY.search(cell) and re.search(r'",|,"', cell) for cell in row):
            raise ValueError(f"Row {number} is all in one column. {_REIMPORT}")
    for place in sorted(set(range(max([0, *(len(row) for _, row in rows)]))) - {*places.values()}):
        filled = [(number, row[place]) for number, row in rows if row[place:] and row[place]]
        name = header[place] if place < len(header) else ""
        if filled and (name or place or not _are_row_numbers([cell for _, cell in filled], rows)):
            what = f"a second {name!r}" if name in places else repr(name) if name else "unnamed"
            raise ValueError(
                f"Column {place + 1} is {what}, and what it holds would be lost, as "
                f"{filled[0][1]!r:.40} in row {filled[0][0]}. Marks go under one `mark`, and words "
                "for the student under `comment`. Keep your own notes in another file."
            )
    return [
        _line(number, {name: "".join(row[place : place + 1]) for name, place in places.items()})
        for number, row in rows
    ]


def _are_row_numbers(cells: list[str], rows: list[tuple[int, list[str]]]) -> bool:
    """As pandas and R put before the first column."""
    return any(set(cells) == {str(first + n) for n in range(len(rows))} for first in (0, 1))


def _line(number: int, cells: dict[str, str]) -> Line:
    key = _KEY.fullmatch(cells.get("key", ""))
    if not key:
        return Line(number, cells, None, None)
    return Line(number, cells, Key(*key.group(1, 2, 3)), int(key[4]) if key[4] else None)
