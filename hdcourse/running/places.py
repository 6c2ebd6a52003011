"""Finds each task's check in a student's cells, and puts a call of the probe in front of it."""

import re
from collections import defaultdict
from dataclasses import dataclass

from hdcourse.running.messages import PROBE
from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell
from hdcourse.submissions.code import statements_in
from hdcourse.submissions.sheets import Task


@dataclass(frozen=True)
class Place:
    cell: Cell
    start: int
    end: int | None = None  # where the word `check` ends, if this is a call inside a line


def places_of(task: Task, work: Work) -> list[Place]:
    """Each copy of its check; or else each call that names it; or else both ends of its cell."""
    assert task.check
    check, code = task.check, [cell for cell in work.cells if cell.is_code]
    others = [other.check for other in work.sheet.tasks if other.check and other is not task]
    near = [c for c in code if c in work.sections[task.label] or c.label == check.label]

    places = []
    if statements_in(check.source):
        lines = [re.escape(line) for line in check.form.splitlines() if not line.startswith("%%")]
        whole = re.compile(r"(?m)^" + r"\s*\n".join(lines) + r"[^\S\n]*$")
        is_shared = any(whole.search(other.source) for other in others)
        cells = near if is_shared else code
        places = [Place(c, found.start()) for c in cells for found in whole.finditer(c.source)]
    if check.checks and not places:
        ids = "|".join(map(re.escape, check.checks))
        call = re.compile(rf"""(?<![\w.])(?:\w+\.)*check(?:ing)?(?=\(\s*["'](?:{ids})["'])""")
        is_shared = any(call.search(other.source) for other in others)
        cells = near if is_shared else code
        places = [Place(c, *found.span()) for c in cells for found in call.finditer(c.source)]
    elif not places:
        cells = [c for c in near if c.label == check.label or c.form == check.form]
        places = [Place(cell, at) for cell in cells for at in (_top(cell), len(cell.source))]
    return places


def _top(cell: Cell) -> int:
    """A cell magic has to stay on the first line."""
    magic = re.match(r"\s*%%.*\n", cell.source)
    return magic.end() if magic else 0


def with_probes(cells: list[Cell], places: list[list[Place]]) -> list[tuple[str, int]]:
    """Each cell's code, and its number of probes. `places` has a list for each test of the job."""
    edits = defaultdict(list)
    for test, theirs in enumerate(places):
        for number, place in enumerate(theirs):
            call, source = f"{PROBE}({test}, {number})", place.cell.source
            if place.end is None:
                new_line = "\n" * (place.start == len(source))
                edits[place.cell].append((place.start, f"{new_line}{call}\n"))
            else:
                edits[place.cell] += [(place.start, f"({call} or "), (place.end, ")")]

    def edited(cell: Cell) -> str:
        source = cell.source
        for at, text in sorted(edits[cell], reverse=True):
            source = source[:at] + text + source[at:]
        return source

    return [(source := edited(cell), source.count(PROBE)) for cell in cells]
