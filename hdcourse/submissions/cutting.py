"""Code typed below a check, in the same cell, has to run after the tests that take its place."""

import ast
from dataclasses import replace

from hdcourse.submissions.cells import Cell, checks_in
from hdcourse.submissions.code import BROKEN_CODE, parse
from hdcourse.submissions.sheets import Sheet, Task


def cut_after_checks(cells: list[Cell], sheet: Sheet) -> dict[Cell, int]:
    """The cells, some cut in two, each with its number in the notebook."""
    tasks, given = sheet.tasks, {cell.label for cell in sheet.handed_out if cell.label}
    return {half: n for n, cell in enumerate(cells, 1) for half in _halves(cell, tasks, given)}


def _halves(cell: Cell, tasks: list[Task], given: set[str]) -> list[Cell]:
    """The cell, or its two halves. The lower one counts as a cell that the student added."""
    checks = [
        task.check
        for task in tasks
        if task.check
        and (
            cell.label == task.check.label
            or (task.id in cell.checks and (cell.label == task.label or cell.label not in given))
        )
    ]
    if not checks or any(cell.gist == check.gist for check in checks):
        return [cell]
    ours = {code for check in checks for code, _ in _statements(check)}
    statements = _statements(cell)
    ends = [place.stop for code, place in statements if code in ours or checks_in(code)]
    if not ends or statements[-1][1].start < ends[-1]:
        return [cell]
    lines, cut = cell.source.split("\n"), ends[-1]
    return [replace(cell, source="\n".join(lines[:cut])), Cell("", True, "\n".join(lines[cut:]))]


def _statements(cell: Cell) -> list[tuple[str, range]]:
    """Each one's code and lines. A line goes first, since IPython drops empty ones at the top."""
    try:
        body = parse(f"pass\n{cell.source}").body[1:] if cell.is_code else []
        return [(ast.unparse(s), range(s.lineno - 2, (s.end_lineno or 0) - 1)) for s in body]
    except BROKEN_CODE:
        return []
