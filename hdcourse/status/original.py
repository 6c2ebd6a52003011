"""Finds, without a solution, what a student's notebook was when it was handed out.

The checks that count are those, and not the student's copy.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from hdcourse.authoring.blanking import blank
from hdcourse.authoring.data_files import is_inside
from hdcourse.authoring.markers import is_explanation
from hdcourse.folder import SHIPPED, notebooks
from hdcourse.submissions.cells import Cell, Unusable, as_cell
from hdcourse.submissions.code import statements_in
from hdcourse.submissions.parts import parts_of
from hdcourse.submissions.recognition import recognise
from hdcourse.submissions.sheets import Sheet, Task, load_sheet, sheet_of

NO_SHEET = "unknown sheet"
_BLANK = re.compile(
    r'(?s)[^\n]* = \.\.\.|def [^\n]*(\n    """.*""")?\n    raise NotImplementedError\(\)'
)
_ITS_OWN = "Its own set-up and checks were used. If you changed them, the grader's will differ."


def original(path: Path, content: bytes, cells: list[Cell]) -> tuple[Sheet, list[str]]:
    """The sheet, whose only tests are its visible checks, and remarks on it."""
    try:
        stored = json.loads(content)
        stamp = (stored.get("metadata") or {}).get("hdteach") or {}
        if "cells" in stamp:
            return _released(path, stamp)
        notebook = _notebook(stored["cells"])
    except (AttributeError, KeyError, TypeError):
        raise Unusable("corrupt", "The notebook's metadata is damaged.") from None
    graded = {as_cell(node).label for node in notebook.cells if _is_graded(node)}
    with suppress(Unusable):
        sheet, foreign = recognise(cells, _course_sheets(path), path.name)
        if graded <= {cell.label for cell in sheet.handed_out}:
            also = f"It also has {', '.join(foreign)}, which {sheet.name} does not mark."
            return sheet, [also] * bool(foreign)
    if not graded:
        raise Unusable(NO_SHEET, "It is none of the course's sheets, and has no tasks of its own.")
    return _visible(sheet_of(path, notebook, _blanked(notebook))), [_ITS_OWN]


def _released(path: Path, stamp: dict[str, Any]) -> tuple[Sheet, list[str]]:
    """`hdteach release FILE` leaves a copy of the cells in the notebook's metadata."""
    notebook, remarks = _notebook(stamp["cells"]), []
    sheet = _visible(sheet_of(path, notebook, notebook), stamp)
    files = {name: path.parent / name for name in stamp["files"] if is_inside(Path(name))}
    for name, file in files.items():
        if not file.is_file():
            raise Unusable("error", f"It needs {name} beside it, as it was handed out.")
        if sha256(file.read_bytes()).hexdigest() not in stamp["released"]:
            remarks.append(f"{name} has changed. The grader uses the one that was handed out.")
    return replace(sheet, files=files), remarks


def _course_sheets(student: Path) -> list[Sheet]:
    """In a clone, students answer in exercises/ itself, so those are the last resort."""
    if solutions := notebooks(SHIPPED / "solutions"):
        return list(map(_of_solution, solutions))
    if SHIPPED.resolve() in student.resolve().parents:
        return []
    return list(map(_of_exercise, notebooks(SHIPPED / "exercises")))


@cache
def _of_solution(path: Path) -> Sheet:
    return _visible(load_sheet(path))


@cache
def _of_exercise(path: Path) -> Sheet:
    notebook = _notebook(json.loads(path.read_bytes())["cells"])
    return _visible(sheet_of(path, notebook, notebook))


def _visible(sheet: Sheet, stamp: dict[str, Any] | None = None) -> Sheet:
    """A test that is the very cell of its check is run only once."""

    def checked(task: Task) -> Task:
        names, changes = ((stamp or {}).get(k, {}).get(task.id, []) for k in ("names", "changes"))
        task = replace(
            task, unstated=task.unstated.union(names), changes=task.changes.union(changes)
        )
        visible = parts_of(task.check.source, task.points) if task.check else task.parts
        return replace(task, test=task.check, parts=visible)

    steps = [checked(step) if isinstance(step, Task) else step for step in sheet.steps]
    return replace(sheet, steps=steps, hidden_files={})


def _notebook(stored: list[dict[str, Any]]) -> NotebookNode:
    """Of a cell and its pasted copies, the first."""
    cells: dict[object, dict[str, Any]] = {}
    for node in stored:
        cell = as_cell(node)
        tidy = node | {"source": cell.source, "metadata": node.get("metadata") or {}}
        cells.setdefault(cell.label or cell, tidy)
    return from_dict({"cells": list(cells.values()), "metadata": {}})


def _is_graded(node: NotebookNode) -> bool:
    return not is_explanation(node) and any(
        map((node.metadata.get("nbgrader") or {}).get, ["grade", "task"])
    )


def _blanked(notebook: NotebookNode) -> NotebookNode:
    """A cell that defines only blanks is taken to be as it was handed out."""
    sheet = blank(notebook)
    typed = {cell.label: cell for cell in map(as_cell, notebook.cells) if cell.label}
    for node in sheet.cells:
        cell = typed.get(as_cell(node).label)
        statements = statements_in(cell.source) if cell and cell.is_code else ()
        if cell and statements and all(map(_BLANK.fullmatch, statements)):
            node.source = cell.source
    return sheet
