"""Before a sheet goes out: its answers earn every point, its blanks none, and nothing leaks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from hdcourse.authoring.data_files import is_inside, named
from hdcourse.authoring.markers import GUIDE, pieces, place
from hdcourse.marking.results import Result, result_of
from hdcourse.running.exam import Outcome, examine
from hdcourse.running.kernel import KernelFailure
from hdcourse.running.sandbox import Sandbox
from hdcourse.running.signals import run_until_stopped
from hdcourse.submissions.answers import find_work
from hdcourse.submissions.cells import Cell, Unusable
from hdcourse.submissions.sheets import Sheet

_SECRET = re.compile(
    r"(?m)^[\W_]*((BEGIN|END|START) [A-Z]{4}.*|(?i:marking guide|mark scheme|model answer)[.:*]|"
    r"(?<=\*\*)(Why|Solution)[.:]\*\*)"
)
_FILES = (
    " The grader has the package, the set-up cells, and each file beside the solution whose whole "
    'relative path is one string in the code, as in "data/words.txt".'
)


def faults(sheet: Sheet, folder: Path, timeout: float, sandbox: Sandbox) -> list[str]:
    found = list(_slips(sheet, folder))

    async def try_it() -> None:
        found.extend(await _trials(sheet, timeout, sandbox))

    if not found:
        run_until_stopped(try_it())
    return found


def _slips(sheet: Sheet, folder: Path) -> Iterator[str]:
    if not sheet.tasks:
        yield "It has no task. One starts with a Markdown cell like '## 1. Sum (2 points)'."
    shown = {cell.label for cell in sheet.handed_out}
    numbers = {cell.label: number for number, cell in enumerate(sheet.solution, 1)}
    for cell in sheet.handed_out:
        if secret := _SECRET.search(cell.source):
            yield (
                f"{place(numbers[cell.label], cell.source)} would show students {secret[0]!r}. "
                f"Mend its markers, or put it between lines BEGIN {GUIDE} and END {GUIDE}."
            )
    used = [cell for cell in sheet.solution if cell.label in shown and cell.is_code]
    for path in sorted(path for path in named(used, folder) if not is_inside(path)):
        yield f"Students will not have {path}. Put it beside the solution, and use that name."
    told = unquote("\n".join(cell.source for cell in sheet.handed_out))
    for name in (name for name in sheet.files if Path(name).name not in told):
        yield (
            f"{name} would be handed out, since a model answer reads it, but the sheet never "
            "names it. If it is for students, name it in the question. If not, do without it."
        )


async def _trials(sheet: Sheet, timeout: float, sandbox: Sandbox) -> list[str]:
    models = {cell.label: cell.source for cell in sheet.solution}
    answers = {task.label for task in sheet.tasks if task.stub}
    coded = {task.label: task.stub for task in sheet.tasks if task.test and task.stub}
    solved = {label: _as_typed(models[label]) for label in answers}
    # An untouched answer is never run, so that alone would prove nothing of the tests.
    touched = {label: f"{stub.source}\n# touched" for label, stub in coded.items()}
    try:
        best, outcome = await _marked(sheet, solved, timeout, sandbox)
        worst, _ = await _marked(sheet, touched, timeout, sandbox)
    except (KernelFailure, Unusable) as failure:
        return [f"{failure}{_FILES}"]
    found = []
    for full, none in zip(best, worst, strict=True):
        task = full.task
        if full.points not in (task.points, None) or task.id in outcome.messages:
            why = f"{full.message} {outcome.hidden.get(task.id, '')}".strip()
            why += _FILES * bool(re.search("NotFoundError|NameError|OSError", why))
            why += " A region with points runs without the asserts above it." * bool(task.parts)
            found.append(f"{task.id}: the solution earns {full.points:g} of {task.points:g}. {why}")
        if task.test and none.points:
            found.append(
                f"{task.id}: a blank answer earns {none.points:g} of {task.points:g}. Test "
                "something that only a right answer does."
            )
    return found


def _as_typed(source: str) -> str:
    return "\n".join(line for one in pieces(source) if one.region != GUIDE for line in one.lines)


async def _marked(
    sheet: Sheet, typed: dict[str, str], timeout: float, sandbox: Sandbox
) -> tuple[list[Result], Outcome]:
    """The marks of a student who types these answers into the sheet."""
    cells: list[Cell] = [replace(c, source=typed.get(c.label, c.source)) for c in sheet.handed_out]
    work = find_work(cells, sheet)
    outcome = await examine(work, timeout, sandbox) if work.tested_after else Outcome()
    return [result_of(task, work, *outcome.of(task)) for task in sheet.tasks], outcome
