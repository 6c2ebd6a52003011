"""The parts of a solution that students do not get: regions between markers, and tagged cells."""

import re
from typing import NamedTuple

from nbformat import NotebookNode

SOLUTION, HIDDEN, GUIDE = "SOLUTION", "HIDDEN TESTS", "MARK SCHEME"

_WORDS = (
    r"(?P<edge>BEGIN|END)[\s_-]+"
    r"(?P<region>SOLUTION|HIDDEN[\s_-]+TEST|MARK(ING)?[\s_-]+(SCHEME|GUIDE))"
)
# Any kind of comment will do: `# `, `=== `, `<!-- `, `**`.
_MARKER = re.compile(rf"[\W_]*{_WORDS}", re.IGNORECASE)
# After other text on a line, a marker would leave its region on the sheet.
_ANY_MARKER = re.compile(rf"(?i:(?:#|<!--|==)\s*{_WORDS})|(?:BEGIN|END) (?:SOLUTION|HIDDEN|MARK)")
_REGIONS = {name[0]: name for name in (SOLUTION, HIDDEN, GUIDE)}


class Piece(NamedTuple):
    region: str  # empty for the text between regions
    marker: str  # the line that begins the region
    lines: list[str]


def pieces(source: str) -> list[Piece]:
    r"""A cell's text, cut at its markers.

    >>> [(piece.region, piece.lines) for piece in pieces("a\n# BEGIN SOLUTION\nb\n# END SOLUTION")]
    [('', ['a']), ('SOLUTION', ['b']), ('', [])]
    """
    found = [Piece("", "", [])]
    for line in source.splitlines():
        marker = _MARKER.match(line)
        if len(_ANY_MARKER.findall(line)) > bool(marker):
            raise ValueError(f"give each BEGIN or END marker a line of its own: {line!r}")
        if not marker:
            found[-1].lines.append(line)
            continue
        begins, name = marker["edge"].upper() == "BEGIN", _REGIONS[marker["region"][0].upper()]
        if found[-1].region != ("" if begins else name):
            raise ValueError(f"{line.strip()!r} is out of place; markers come in pairs.")
        found.append(Piece(name, line, []) if begins else Piece("", "", []))
    if found[-1].region:
        raise ValueError(f"{found[-1].marker.strip()!r} has no END.")
    return found


def is_explanation(cell: NotebookNode) -> bool:
    tags = cell.metadata.get("tags", [])
    return any(re.fullmatch(r"solutions?[ _-]?only", tag, re.IGNORECASE) for tag in tags)


def place(number: int, source: str) -> str:
    """A cell as its author can find it, since JupyterLab shows no ids."""
    first = source.strip().partition("\n")[0]
    return f"cell {number} ({first[:50]!r})"
