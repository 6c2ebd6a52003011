"""A task's tests, cut into the parts that earn points separately."""

import re
from typing import NamedTuple

from hdcourse.authoring.markers import HIDDEN, pieces
from hdcourse.submissions.cells import POINTS, as_points
from hdcourse.submissions.code import parse


class Parts(NamedTuple):
    points: tuple[float, ...] = ()  # the first is for all that lies in no region with points
    blocks: tuple[tuple[int, str], ...] = ()  # the code in its order, each piece with its part


def parts_of(test: str, points: float) -> Parts:
    r"""A region of hidden tests is a part if its marker states points.

    >>> parts_of("assert a\n# BEGIN HIDDEN TESTS (1 point)\nassert b\n# END HIDDEN TESTS", 3)
    Parts(points=(2, 1), blocks=((0, 'assert a\n'), (1, 'assert b'), (0, '\n')))
    """
    stated: list[float] = []
    blocks = [(0, "")]
    for piece in (piece for piece in pieces(test) if piece.region in ("", HIDDEN)):
        code = "\n".join(piece.lines)
        if found := re.search(POINTS, piece.marker, re.IGNORECASE):
            _require_whole_statements(code, piece.marker)
            stated.append(as_points(found["points"]))
            blocks += [(len(stated), code), (0, "")]
        elif re.search(r"\(\s*[-\d]", piece.marker):
            raise ValueError(f"write the points of {piece.marker.strip()!r} as in '(2 points)'.")
        else:
            blocks[-1] = 0, f"{blocks[-1][1]}{code}\n"
    left, rest = round(points - sum(stated), 6), "".join(code for part, code in blocks if not part)
    is_tested = re.search(r"(?m)^[^#\n]*\b(assert|check\()", rest)
    if left < 0 or (stated and left and not is_tested):
        raise ValueError(f"its parts have {points - left:g} points, and the task has {points:g}.")
    return Parts((left, *stated), tuple(blocks))


def _require_whole_statements(code: str, marker: str) -> None:
    try:
        if marker[0].isspace() or not parse(code).body:
            raise SyntaxError
    except SyntaxError:
        raise ValueError(f"{marker.strip()!r} needs whole, unindented statements.") from None
