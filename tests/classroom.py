"""Makes submissions as students leave them, and reads what the grader wrote."""

import csv
import json
import os
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from notebooks import ROOT, read

from hdcourse.authoring.blanking import blank
from hdcourse.cli import main
from hdcourse.running.sandbox import obstacle

STEM = "02_vector_algebra"
needs_sandbox = pytest.mark.skipif(
    bool(obstacle()) and "HDTEACH_SANDBOX" not in os.environ, reason=obstacle()
)


def answered(stem=STEM):
    """The sheet as it is handed out, with the solution's answers typed in."""
    sheet, solution = (
        json.loads((ROOT / part / f"{stem}.ipynb").read_bytes())
        for part in ("exercises", "solutions")
    )
    answers = {
        cell["id"]: re.sub(r"(?m)^ *# (BEGIN|END) SOLUTION\n?", "", "".join(cell["source"]))
        for cell in solution["cells"]
        if cell["metadata"].get("nbgrader", {}).get("solution")
    }
    for cell in sheet["cells"]:
        cell["source"] = answers.get(cell["id"], "".join(cell["source"]))
    return sheet


def essay(text):
    """A sheet with one written answer and no code, which is graded without a kernel."""
    sheet = json.loads((ROOT / "exercises" / f"{STEM}.ipynb").read_bytes())
    return edited(sheet, queen=text)


def find(sheet, name):
    return next(cell for cell in sheet["cells"] if cell.get("id", "")[3:] == name)


def edited(sheet, **sources):
    for name, source in sources.items():
        find(sheet, name.replace("_", "-"))["source"] = source
    return sheet


def add(sheet, after, source, kind="code"):
    cell = {"cell_type": kind, "metadata": {}, "source": source}
    sheet["cells"].insert(sheet["cells"].index(find(sheet, after)) + 1, cell)
    return sheet


def stripped(sheet):
    for cell in sheet["cells"]:
        cell["metadata"] = {}
        cell.pop("id", None)
    return sheet


def hand_in(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content if isinstance(content, bytes) else json.dumps(content).encode()
        (folder / name).write_bytes(data)
    return folder


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grading(source, out, *options):
    """The command's words. It is confined wherever this machine allows that."""
    words = ["grade", source, "--out", out, *options, *["--no-sandbox"] * bool(obstacle())]
    return list(map(str, words))


def grade(source, out, *options):
    assert main(grading(source, out, *options)) == 0
    return table(out / "grades.csv")


def released_and_graded(solution, students, submission):
    """Each student's row, and the results folder. `submission(sheet, name)` makes their work."""
    folder = solution.parent
    assert main(["release", str(solution), "--out", str(folder / "out")]) == 0
    sheet = read(folder / "out" / solution.name)
    files = {f"{name}.ipynb": submission(sheet, name) for name in students}
    rows = grade(hand_in(folder / "in", files), folder / "marks", "--solutions", solution)
    return {row["student"]: row for row in rows}, folder / "marks"


def cell(source, name=None, kind="code", **grading):
    """A cell of an instructor's own, with nbgrader's metadata if it has a name."""
    made = (new_code_cell if kind == "code" else new_markdown_cell)(source)
    if name:
        flags = dict.fromkeys(["grade", "solution", "locked", "task"], False)
        made.metadata.nbgrader = flags | {"grade_id": name, "schema_version": 3} | grading
    return made


def coded_task(name, answer, test, points):
    source = f"{name} = ...\n# BEGIN SOLUTION\n{name} = {answer}\n# END SOLUTION"
    tested = cell(test, f"{name}-test", grade=True, locked=True, points=points)
    return [cell(source, name, solution=True), tested]


def written_task(name, points):
    return cell("Because.", name, "markdown", grade=True, solution=True, points=points)


def answering(solution, **answers):
    """The sheet that a solution gives, with answers typed in by their nbgrader ids."""
    sheet = blank(nbformat.from_dict(solution))
    for one in sheet.cells:
        one.source = answers.get(one.metadata.get("nbgrader", {}).get("grade_id"), one.source)
    return sheet


def solution(stem=STEM):
    return read(ROOT / "solutions" / f"{stem}.ipynb")


def only(notebook, *tasks):
    """Its opening and set-up, and these tasks."""
    cells = notebook["cells"]
    kept = cells[:2] + [c for c in cells[2:] if any(c["id"].startswith(task) for task in tasks)]
    return notebook | {"cells": kept}


def save(path, rows, encoding="utf-8", above="", **dialect):
    """Write a table's rows as a spreadsheet would."""
    with path.open("w", encoding=encoding, newline="") as file:
        file.write(above)
        csv.writer(file, **dialect).writerows([rows[0], *(row.values() for row in rows)])


def feedback(out, student):
    return "".join(page.read_text("utf-8") for page in out.glob(f"feedback/{student}-*.html"))
