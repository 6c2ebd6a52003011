"""An assignment of one essay, whose every answer says what mark it is to get. No kernel starts."""

import json
import shutil
from pathlib import Path

import pytest
from classroom import answering, cell, grade, grading, hand_in, save, table, written_task
from nbformat.v4 import new_notebook

from hdcourse.cli import main


def assignment(task="why"):
    question = cell(f"## 1. About {task} (20 points)", f"{task}-task", "markdown")
    return new_notebook(cells=[question, written_task(task, 20)])


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    books = {f"solutions/{name}.ipynb": assignment(name) for name in ("why", "how")}
    monkeypatch.chdir(hand_in(tmp_path, books))


def work(mark, task="why"):
    return json.dumps(answering(assignment(task), **{task: f"Worth {mark}"})).encode()


def run(files, *options, roster=None, out="out", source="in"):
    """Grades, marks each answer that names a number, and grades again."""
    shutil.rmtree(source, ignore_errors=True)
    files = {name: one if isinstance(one, bytes) else work(one) for name, one in files.items()}
    hand_in(Path(source), files)
    if roster is not None:
        Path("roster.csv").write_bytes(roster.encode())
        options += ("--roster", "roster.csv")
    grade(source, Path(out), *options)
    if rows := table(Path(out, "written.csv")):
        for row in (row for row in rows if row["answer"][6:7].isdigit()):
            row["mark"] = row["answer"][6:]
        save(Path(out, "written.csv"), rows)
    return grade(source, Path(out), *options)


def upload(files, roster, *options):
    run(files, *options, roster=roster)
    return Path("out/upload.csv").read_bytes().decode()


def refusal(capsys, *options):
    """The message, from a command that has to stop before it writes any mark."""
    if not Path("in").exists():
        hand_in(Path("in"), {"ada.ipynb": work(1)})
    assert main(grading("in", "out", *options)) == 2
    assert not Path("out/grades.csv").exists()
    return capsys.readouterr().err
