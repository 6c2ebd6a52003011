"""Writes CSV in which a spreadsheet shows students' words as text."""

import csv
import re
from collections.abc import Iterable
from io import StringIO

# What a spreadsheet would run as a formula, or turn into another number or a date.
_NOT_TEXT = re.compile(
    r"\s*[=+\-@]|[\t\r]|(0\d+|\d{12,}|\d+e\d+|\d+([-/.:,]\d+)+%?|true|false)$", re.IGNORECASE
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f]")

Value = str | float | None


def as_csv(header: list[str], rows: Iterable[Iterable[Value]]) -> str:
    text = StringIO()
    csv.writer(text).writerow(header)
    # Quoted, because some spreadsheets also split at a semicolon.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_TEXT.match(text[1:]) else text


def _cell(value: Value) -> Value:
    if isinstance(value, str):
        value = _CONTROLS.sub("", value)
        return f"'{value}" if _NOT_TEXT.match(value) else value
    return None if value is None else round(value, 4) if value % 1 else int(value)
