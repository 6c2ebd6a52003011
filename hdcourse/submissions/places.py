"""Where a task is tested. An answer may go on in further cells, which may also be only trials."""

from collections.abc import Iterator
from typing import NamedTuple

from hdcourse.submissions.cells import Cell
from hdcourse.submissions.sheets import Sheet, Task


class Retest(NamedTuple):
    """Another cell after which a task is tested, if it fails."""

    cell: Cell
    counts: bool  # or else a better result there only earns a remark


def places_of(
    task: Task, sheet: Sheet, cells: list[Cell], versions: list[Cell], section: list[Cell]
) -> tuple[Cell, list[Retest]]:
    """At its last check. Then at an earlier one, at the answer if far off, or below its sequel.

    With no check, it is tested below the sequel, and then above it. The student may also have
    meant another version: one that has a check of its own, or the last one.
    """
    labelled = [cell for cell in versions if cell.label == task.label]
    below = cells[cells.index(labelled[-1] if labelled else versions[0]) :]
    checks = checks_of(task, sheet, below)
    place = (checks or labelled or versions)[-1]
    above, nearby = set(cells[: cells.index(place) + 1]), set(section)
    answer = [cell for cell in versions if cell in above]
    fresh = [cell for cell in versions if task.names & cell.names.defined - cell.names.needed]
    starts = [cells.index(cell) for cell in fresh if cell in above]
    repeats = checks_of(task, sheet, cells[starts[-1] : len(above)]) if starts else checks
    sequel = list(_sequel(task, sheet, answer, cells[len(above) :], nearby))
    if len(repeats) > 1:
        retests = [Retest(repeats[0], True)]
    elif checks and nearby and place not in nearby and answer[-1] is not place:
        retests = [Retest(answer[-1], True)]
    elif not checks and (rest := [cell for cell in sequel if cell in nearby]):
        place, retests = rest[-1], [Retest(place, True)]
    else:
        retests = [Retest(cell, False) for cell in sequel[-1:]]
    others = [cell for cell in checks if cell not in repeats][-1:]
    if later := [cell for cell in fresh if cell not in above]:
        last = ([cell for cell in later if cell in nearby] or later)[-1]
        ends = [last, *_sequel(task, sheet, [last], cells[cells.index(last) + 1 :], nearby)]
        others.append(ends[-1])
    return place, retests + [Retest(cell, False) for cell in others]


def checks_of(task: Task, sheet: Sheet, cells: list[Cell]) -> list[Cell]:
    if not task.check:
        return []
    checked = {task.id, *task.check.checks}
    # A task that was pasted from another may still call the same judge.
    theirs = {t.check.label for t in sheet.tasks if t.check and t.label != task.label}
    ours = [cell for cell in cells if cell.label not in theirs]
    return [c for c in ours if checked.intersection(c.checks) or c.label == task.check.label]


def _sequel(
    task: Task, sheet: Sheet, answer: list[Cell], below: list[Cell], section: set[Cell]
) -> Iterator[Cell]:
    """The added code that may change this answer, down to where the student starts another."""
    made = {name for cell in answer for name in cell.names.defined - cell.names.hollow}
    helpers = {name for cell in answer for name in cell.names.needed}
    given = {cell.gist for cell in sheet.handed_out} | {""}
    names, others = task.names, {name for t in sheet.tasks for name in t.names} - task.names
    for cell in (cell for cell in below if cell.is_code and cell.gist not in given):
        defined, needed, _ = cell.names
        if made & names & defined - needed:
            return
        is_related = needed & (names | task.changes) or defined & helpers
        if cell in section or (is_related and not defined & others):
            yield cell
