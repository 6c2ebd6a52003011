"""`hdteach grade` beside `nbgrader autograde`, on a class in which no two notebooks are alike."""

import csv
import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import nbformat
import psutil
from measure import ROOT, Row

from hdcourse.running.sandbox import obstacle

_SHEET = "02_vector_algebra.ipynb"
_CLASSES = 30, 300


def rows(python: Path) -> Iterator[Row]:
    yield "grader", "submissions", "seconds", "peak MB", "points given"
    name = "hdteach, unconfined" if obstacle() else "hdteach, in its sandbox"
    for count in _CLASSES:
        with TemporaryDirectory() as temporary:
            course = Path(temporary)
            _hand_in(course, count)
            options = ["submitted", "--out", "out", "--solutions", str(ROOT / "solutions")]
            cost = _run(course, sys.executable, "-m", "hdteach", "grade", *options)
            with (course / "out/grades.csv").open(encoding="utf-8-sig") as file:
                points = sum(float(row["points"]) for row in csv.DictReader(file))
            yield name, str(count), *cost, f"{points:g}"
            if count == _CLASSES[0]:
                yield "nbgrader", str(count), *_nbgrader(course, python)


def _hand_in(course: Path, count: int) -> None:
    """Four answers in five are right, one in ten is wrong, and a line in each defeats our cache."""
    answers = {cell.id: cell for cell in nbformat.read(ROOT / "solutions" / _SHEET, 4).cells}
    chance = Random(0)
    for student in range(count):
        sheet = nbformat.read(ROOT / "exercises" / _SHEET, 4)
        for cell in sheet.cells:
            if (
                cell.metadata.get("nbgrader", {}).get("solution")
                and (luck := chance.random()) < 0.9
            ):
                answer = answers[cell.id] if luck < 0.8 else cell
                cell.source = f"{answer.source}\nstudent = {student}"
        (folder := course / f"submitted/s{student}/sheet").mkdir(parents=True)
        nbformat.write(sheet, folder / _SHEET)


def _nbgrader(course: Path, python: Path) -> Row:
    (course / "source/sheet").mkdir(parents=True)
    shutil.copy(ROOT / "solutions" / _SHEET, course / "source/sheet")
    shutil.copy(ROOT / "tools/nbgrader_config.py", course)
    _run(course, str(python), "-m", "nbgrader", "generate_assignment", "sheet")
    cost = _run(course, str(python), "-m", "nbgrader", "autograde", "sheet")
    with closing(sqlite3.connect(course / "gradebook.db")) as book:
        (points,) = book.execute("select sum(auto_score) from grade").fetchone()
    return *cost, f"{points:g}"


def _run(folder: Path, *command: str) -> tuple[str, str]:
    """The seconds, and the peak megabytes of the grader and its kernels together."""
    # nbgrader runs `alembic` by name.
    env = os.environ | {"PATH": f"{Path(command[0]).parent}{os.pathsep}{os.environ['PATH']}"}
    start, peak = perf_counter(), 0
    with (folder / "log").open("w") as log:
        process = psutil.Popen(command, cwd=folder, env=env, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            sleep(0.1)
    if process.returncode:
        sys.exit((folder / "log").read_text())
    return f"{perf_counter() - start:.1f}", f"{peak / 1e6:.0f}"
