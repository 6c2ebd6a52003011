"""Partial credit: regions of hidden tests that have points of their own."""

import re
from dataclasses import replace
from typing import NamedTuple

from hdcourse.authoring.markers import HIDDEN, pieces
from hdcourse.submissions.cells import POINTS, Cell, as_points
from hdcourse.submissions.code import names_in, parse
from hdcourse.submissions.preparation import preparation


class Part(NamedTuple):
    points: float
    test: Cell


def parts_of(test: Cell, points: float) -> tuple[Part, ...]:
    """First the rest of the cell, with the points that are left. Without such regions, nothing."""
    parts: list[Part] = []
    above: list[str] = []
    rest: list[str] = []
    for piece in (piece for piece in pieces(test.source) if piece.region in ("", HIDDEN)):
        if stated := re.search(POINTS, piece.marker, re.IGNORECASE):
            source = _with_what_it_uses("\n".join(piece.lines), "\n".join(above), piece.marker)
            parts.append(Part(as_points(stated["points"]), replace(test, source=source)))
        elif re.search(r"\(\s*[-\d]", piece.marker):
            raise ValueError(f"write the points of {piece.marker.strip()!r} as in '(2 points)'.")
        else:
            rest += piece.lines
        above += piece.lines
    if not parts:
        return ()
    left, others = round(points - sum(part.points for part in parts), 6), "\n".join(rest)
    if left < 0 or (left and not re.search(r"(?m)^[^#\n]*\b(assert|check\()", others)):
        raise ValueError(f"its parts have {points - left:g} points, and the task has {points:g}.")
    return Part(left, replace(test, source=others)), *parts


def _with_what_it_uses(part: str, above: str, marker: str) -> str:
    try:
        if marker[0].isspace() or not parse(part).body:
            raise SyntaxError
        return preparation(names_in(part).needed, above) + part
    except SyntaxError:
        raise ValueError(f"{marker.strip()!r} needs whole, unindented statements.") from None
