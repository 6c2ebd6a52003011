"""Runs a student's saved sheets afresh, and says how each task stands."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from textwrap import indent

from hdcourse.folder import course_folder, notebooks
from hdcourse.marking.results import BLANK, NOT_FOUND, Result, result_of
from hdcourse.running.exam import Outcome, examine
from hdcourse.running.kernel import KernelFailure
from hdcourse.running.sandbox import Sandbox, obstacle
from hdcourse.running.signals import run_until_stopped
from hdcourse.status.original import NO_SHEET, original
from hdcourse.submissions.answers import find_work
from hdcourse.submissions.cells import Unusable, read_cells
from hdcourse.submissions.download import File
from hdcourse.submissions.sheets import Task

_STATES = ["correct", "wrong", "blank", "written"]


class _QuietSandbox(Sandbox):
    """The code is the student's own, so its running unconfined needs no warning."""

    @cached_property
    def confines(self) -> bool:
        return self._wanted and not obstacle()


def status(path: Path | None, timeout: float, confine: bool) -> int:
    """Print each sheet's tasks. Gives 2 if a notebook could not be run, and otherwise 0."""
    if path and not path.exists():
        raise ValueError(f"there is no file or folder {path}.")
    sandbox, shown, failed = _QuietSandbox([], confine), list[str](), list[Path]()

    async def show_all() -> None:
        for file in _notebooks(path):
            try:
                account = await _account(file, timeout, sandbox, in_folder=file != path)
                is_apart = bool(shown) and "\n" in shown[-1] + account  # single lines stay together
                print("\n" * is_apart + account, flush=True)
                shown.append(account)
            except (Unusable, KernelFailure, ValueError) as problem:
                if file == path or getattr(problem, "status", "") != NO_SHEET:
                    print(f"hdteach: {_shown(file)}: {problem}", file=sys.stderr)
                    failed.append(file)

    run_until_stopped(show_all())
    if shown:
        print("\nThis ran what is saved, with the visible checks. Marking tries other inputs too.")
    elif not failed:
        raise ValueError(f"{path or Path.cwd()} holds no sheets. Name one, or its folder.")
    return 2 * bool(failed)


def _notebooks(path: Path | None) -> list[Path]:
    if path and not path.is_dir():
        return [path]
    roots = [path] if path else [Path.cwd(), course_folder() or Path.cwd()]
    folders = dict.fromkeys(folder for root in roots for folder in (root / "exercises", root))
    return [file for folder in folders for file in notebooks(folder)]


async def _account(file: Path, timeout: float, sandbox: Sandbox, in_folder: bool) -> str:
    content = File(PurePosixPath(file.name), file.stat().st_size, lambda: file.open("rb")).read()
    cells = read_cells(content)
    sheet, remarks = original(file, content, cells)
    work = find_work(cells, sheet)
    outcome = await examine(work, timeout, sandbox) if work.tested_after else Outcome()
    results = [result_of(task, work, *outcome.of(task)) for task in sheet.tasks]
    states = {result.task.id: _state(result) for result in results}
    counts = Counter(state for state, _ in states.values())
    tally = ", ".join(f"{counts[state]} {state}" for state in _STATES if counts[state])
    remarks += outcome.all_remarks(work)
    notes = [f"  Note: {remark}" for remark in remarks]
    if in_folder and all(result.message == BLANK and not result.answer for result in results):
        return "\n".join([f"{_shown(file)}: not started", *notes])
    return "\n".join([f"{_shown(file)}: {tally}", *_rows(states), *notes])


def _state(result: Result) -> tuple[str, str]:
    """One of the four, and the advice that goes with it."""
    if result.message == NOT_FOUND:
        return "blank", NOT_FOUND
    if result.message.startswith(BLANK):
        return "blank", result.message.removeprefix(BLANK).strip()
    if result.message:
        return "wrong", result.message
    if not result.task.check:
        return "written", ""
    if not _tests_anything(result.task):
        return "written", "It has no visible check."
    return ("correct", "") if result.points == result.task.points else ("wrong", "")


def _tests_anything(task: Task) -> bool:
    check = task.check
    return bool(check and (check.checks or re.search(r"(?m)^[^#\n]*\bassert", check.source)))


def _rows(states: dict[str, tuple[str, str]]) -> Iterator[str]:
    width = max(map(len, states), default=0)
    for task, (state, advice) in states.items():
        start = f"  {task:{width}}  {state:7}  "
        yield (start + indent(advice, " " * len(start)).lstrip()).rstrip()


def _shown(file: Path) -> Path:
    return file.relative_to(Path.cwd()) if file.is_relative_to(Path.cwd()) else file
