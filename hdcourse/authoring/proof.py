"""Before a sheet goes out: its answers earn every point, and its blanks none."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from hdcourse.authoring.data_files import is_inside, named
from hdcourse.marking.results import result_of
from hdcourse.running.exam import Examiner
from hdcourse.running.kernel import KernelFailure
from hdcourse.running.signals import each_of
from hdcourse.submissions.answers import find_work
from hdcourse.submissions.cells import Cell
from hdcourse.submissions.sheets import Sheet

_FILES = (
    " The grader has the package, the set-up cells, and each file beside the solution whose whole "
    'relative path is one string in the code, as in "data/words.txt".'
)


def faults(sheet: Sheet, folder: Path, examiner: Examiner) -> list[str]:
    return list(_slips(sheet, folder)) or list(_trials(sheet, examiner))


def _slips(sheet: Sheet, folder: Path) -> Iterator[str]:
    if not sheet.tasks:
        yield "It has no task. One starts with a Markdown cell like '## 1. Sum (2 points)'."
    shown = {cell.label for cell in sheet.handed_out}
    used = [cell for cell in sheet.solution if cell.label in shown and cell.is_code]
    for path in sorted(path for path in named(used, folder) if not is_inside(path)):
        yield f"Students will not have {path}. Put it beside the solution, and use that name."
    told = unquote("\n".join(cell.source for cell in sheet.handed_out))
    for name in (name for name in sheet.files if Path(name).name not in told):
        yield (
            f"{name} would be handed out, since a model answer reads it, but the sheet never "
            "names it. If it is for students, name it in the question. If not, do without it."
        )


def _trials(sheet: Sheet, examiner: Examiner) -> Iterator[str]:
    # An untouched sheet is never run, so that alone would prove nothing of the tests.
    touched = [Cell("", True, "pass  # touched"), *sheet.handed_out]
    works = [find_work(cells, sheet) for cells in (sheet.solved, touched)]
    try:
        best, worst = each_of(works, examiner.examine)
    except KernelFailure as failure:
        yield str(failure)
        return
    for task in sheet.tasks:
        full = result_of(task, works[0], best.get(task.id)).outcome
        if full.held or not (full.passed or full.points is None):
            why = " ".join(f"{full.held or full.message} {full.hidden}".split())
            why += _FILES * bool(re.search("NotFoundError|NameError|OSError", why))
            yield f"{task.id}: the solution earns {full.points or 0:g} of {task.points:g}. {why}"
        if task.test and (earned := worst[task.id].points):
            yield (
                f"{task.id}: a blank answer earns {earned:g} of {task.points:g}. Test "
                "something that only a right answer does."
            )
