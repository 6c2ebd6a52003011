"""Runs a student's saved sheets afresh, and says how each task stands."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from textwrap import indent

from hdcourse.folder import course_folder, notebooks
from hdcourse.marking.results import NOT_FOUND, Result, result_of
from hdcourse.running.exam import BLANK, Examiner
from hdcourse.running.kernel import KernelFailure
from hdcourse.running.sandbox import Sandbox, obstacle
from hdcourse.running.signals import each_of
from hdcourse.status.original import NO_SHEET, original
from hdcourse.submissions.answers import find_work
from hdcourse.submissions.cells import Unusable, read_cells
from hdcourse.submissions.download import File
from hdcourse.submissions.sheets import Task

_STATES = ["correct", "wrong", "held", "blank", "written"]


def status(path: Path | None, timeout: float, confine: bool) -> int:
    """Print each sheet's tasks. Gives 2 if a notebook could not be run, and otherwise 0."""
    if path and not path.exists():
        raise ValueError(f"there is no file or folder {path}.")
    # The code is the student's own. A sandbox only shows what it would lack when it is marked.
    examiner = Examiner(timeout, Sandbox([], confine and not obstacle()))
    shown, failed = list[str](), list[Path]()

    def show(file: Path) -> None:
        try:
            account = _account(file, examiner, in_folder=file != path)
            is_apart = bool(shown) and "\n" in shown[-1] + account  # single lines stay together
            print("\n" * is_apart + account, flush=True)
            shown.append(account)
        except (Unusable, KernelFailure, ValueError) as problem:
            if file == path or getattr(problem, "status", "") != NO_SHEET:
                print(f"hdteach: {_shown(file)}: {problem}", file=sys.stderr)
                failed.append(file)

    each_of(_notebooks(path), show)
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


def _account(file: Path, examiner: Examiner, in_folder: bool) -> str:
    content = File(PurePosixPath(file.name), file.stat().st_size, lambda: file.open("rb")).read()
    cells = read_cells(content)
    sheet, remarks = original(file, content, cells)
    work = find_work(cells, sheet)
    outcomes = examiner.examine(work)
    results = {task: result_of(task, work, outcomes.get(task.id)) for task in sheet.tasks}
    states = {task.id: _state(task, result) for task, result in results.items()}
    counts = Counter(state for state, _ in states.values())
    tally = ", ".join(f"{counts[state]} {state}" for state in _STATES if counts[state])
    notes = [f"  Note: {remark}" for remark in remarks + work.remarks]
    if in_folder and all(result.is_blank and not result.cells for result in results.values()):
        return "\n".join([f"{_shown(file)}: not started", *notes])
    return "\n".join([f"{_shown(file)}: {tally}", *_rows(states), *notes])


def _state(task: Task, result: Result) -> tuple[str, str]:
    """One of the five, and the advice that goes with it."""
    message = result.outcome.message
    if result.held:
        return "held", result.held
    if message == NOT_FOUND or message.startswith(BLANK):
        return "blank", message.removeprefix(BLANK).strip()
    if not task.check:
        return "written", ""
    if not _tests_anything(task):
        return ("written", "It has no visible check.") if result.cells else ("blank", "")
    return "correct" if result.outcome.passed else "wrong", message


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
