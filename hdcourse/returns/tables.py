"""Reads a table that a platform or an instructor saved, and changes one cell at a time."""

import csv
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path

MAX_BYTES = 20_000_000
_MOST_TITLE_LINES = 30


@dataclass(frozen=True)
class Record:
    number: int  # as a spreadsheet counts its rows
    cells: list[str]
    text: str  # exactly as it was saved

    def __getitem__(self, column: int | None) -> str:
        return "" if column is None else "".join(self.cells[column : column + 1]).strip()


@dataclass(frozen=True)
class Table:
    path: Path
    separator: str
    above: str  # a byte order mark, or a title
    header: Record
    records: list[Record]  # empty ones too

    @property
    def filled(self) -> list[Record]:
        return [one for one in self.records if any(map(str.strip, one.cells))]

    def columns(self, headings: Container[str]) -> list[int]:
        return [place for place, name in enumerate(self.header.cells) if heading(name) in headings]

    def column(self, *headings: str) -> int | None:
        return next(iter(self.columns(headings)), None)

    def with_cell(self, record: Record, column: int, value: str) -> str:
        """The record's text, in which every other cell keeps even its quotation marks."""
        fields, start = [], 0
        for cell in record.cells:
            width = len(cell) + (cell.count('"') + 2) * record.text.startswith('"', start)
            fields.append(record.text[start : start + width])
            start += width + 1
        fields += [""] * (column + 1 - len(fields))
        all_quoted = all(field.startswith('"') for field in fields if field) and any(fields)
        needs_quotes = all_quoted or re.search(f'[{self.separator}"\r\n]', value)
        fields[column] = _quoted(value) if needs_quotes else value
        return self.separator.join(fields) + record.text[max(start - 1, 0) :]


def heading(text: str) -> str:
    """`First_Name` and `first name` are one heading."""
    return re.sub(r"[\W_]+", "", text.casefold())


def read_table(path: Path, known: Container[str]) -> Table:
    """Its header is the line that has the most `known` headings, or else the most cells."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_BYTES / 1e6:g} MB.")
    try:
        whole = path.read_bytes().decode()
    except UnicodeError:
        raise ValueError(
            f"{path} is not CSV in UTF-8. Export it with commas, or save it as CSV UTF-8."
        ) from None
    lines = StringIO(whole.removeprefix("\ufeff"), newline="").readlines()

    def likeness(choice: tuple[int, str]) -> tuple[int, int]:
        names = list(filter(None, map(heading, lines[choice[0]].split(choice[1]))))
        count = sum(name in known for name in names)
        return count, len(names)

    if not whole.strip("\ufeff \t\r\n"):
        raise ValueError(f"{path} is empty.")
    tops = islice(range(len(lines)), _MOST_TITLE_LINES)
    top, separator = max(((top, one) for top in tops for one in ",;\t"), key=likeness)
    header, *records = _records(path, lines[top:], separator, top + 1)
    if len(header.cells) == 1:  # so the comma in `Lovelace, Ada` separates nothing
        records = [_as_one_cell(one) if len(one.cells) > 1 else one for one in records]
    for one in records:
        if any(map(str.strip, one.cells[len(header.cells) :])):
            raise ValueError(
                f"{path}, row {one.number} has more cells than the header. "
                f"Put quotation marks round a cell that holds {separator!r}."
            )
    above = "\ufeff" * whole.startswith("\ufeff") + "".join(lines[:top])
    return Table(path, separator, above, header, records)


def _records(path: Path, lines: list[str], separator: str, number: int) -> Iterator[Record]:
    reader, start = csv.reader(lines, delimiter=separator, strict=True), 0
    try:
        for cells in reader:
            yield Record(number, cells, "".join(lines[start : reader.line_num]))
            number, start = number + 1, reader.line_num
    except csv.Error as error:
        raise ValueError(f"{path}, row {number} has a quotation mark astray ({error}).") from None


def _as_one_cell(record: Record) -> Record:
    cell = record.text.rstrip("\r\n")
    return Record(record.number, [cell], _quoted(cell) + record.text[len(cell) :])


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
