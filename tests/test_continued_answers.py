"""Answers that go on in further cells, that change the set-up's table, or that follow a reset."""

import nbformat
import pytest
from author import code, hidden, save, tasks, typed
from classroom import feedback, released_and_graded
from notebooks import read

from hdcourse.cli import main
from hdcourse.submissions.preparation import surely_changed

OPENING = """\
from math import *
import pandas as pd

frame = pd.DataFrame({"x": [1.0, None, 3.0]})
scores = [3, 1, 2]
words = ["a", "", "b"]
STOP, SCALE = {"the"}, 1

def keep(word): return word not in STOP
def scaled(x): return SCALE * x"""
LATER = "xs = list(frame.x)\nranks = sorted(scores)"
RIGHT = {
    "high": "high = [s for s in scores if s > 1]",
    "column": 'frame["y"] = 2 * frame.x',
    "filled": "words = [word for word in words if word]",
    "rows": "rows = len(xs)",
    "root": "def root(x): return sqrt(x)",
    "stop": 'STOP.add("a")',
    "one": "one = scaled(1)",
}
TESTS = {
    "high": "assert len(high) == 2\n" + hidden("assert high == [3, 2]"),
    "column": 'assert "y" in frame\n' + hidden("assert frame.y.sum() == 8"),
    "filled": "assert len(words) == 2\n" + hidden('assert words == ["a", "b"]'),
    "rows": "assert rows > 0\n" + hidden("assert rows == 3"),
    "root": "assert root(4) == 2\n" + hidden("assert root(9) == 3"),
    "stop": 'assert not keep("a")\n' + hidden('assert not keep("the")'),
    "one": "assert one == 1",
}
LOOP = "for s in scores:\n    if s > 1:\n        high.append(s)"
SUM = "for s in scores:\n    high += [s] * (s > 1)"
CHECK = "a copy of high's check"
TWICE = "high: answered more than once; cell 4 was marked."
GONE = {"high-test": []}
# Each student's cells in place of those with these labels (... is the cell as it was), the tasks
# that they lose, and the remark that they get.
CLASS = {
    "plain": ({}, "", ""),
    "resets": ({"opening": ["%reset -f\n" + OPENING]}, "", ""),
    "resets_above": ({"opening": ["%reset -f", OPENING]}, "", ""),
    "declares": ({"opening": ["frame = None\nscores = []\n" + OPENING]}, "", ""),
    "goes_on": ({"high": ["high = []", LOOP]}, "", ""),
    "adds_up": ({"high": ["high = []", SUM]}, "", ""),
    "goes_on_unchecked": ({"high": ["high = []", LOOP]} | GONE, "", ""),
    "adds_up_unchecked": ({"high": ["high = []", SUM]} | GONE, "", ""),
    "wrong_unchecked": ({"high": ["high = [3]", LOOP]} | GONE, "high", ""),
    "tries_unchecked": (
        {"high": [..., "high.sort()"]} | GONE,
        "",
        "high: it does better at cell 4 than at cell 5. The better mark counts.",
    ),
    "twice_unchecked": (
        {"high": ["high = [1]", RIGHT["high"]]} | GONE,
        "high",
        f"{TWICE} high: it would do better at the end of cell 5, but is tested further up.",
    ),
    "starts_again_below": (
        {"high": ["high = [1]"], "high-test": [..., "high = []", LOOP]},
        "high",
        f"{TWICE} high: it would do better at the end of cell 7, but is tested further up.",
    ),
    "wrong_again_below": (
        {"high": ["high = [1]"], "high-test": [..., "high = [2]"]},
        "high",
        TWICE,
    ),
    "checks_a_later_version": (
        {"high-test": [..., "high = [1]", CHECK]},
        "high",
        "high: answered more than once; cell 6 was marked. "
        "high: it would do better at the end of cell 5, but is tested further down.",
    ),
    "checks_another_name": (
        {"high": ["high = [1]", "better = [3, 2]"], "high-test": ["assert len(better) == 2"]},
        "high",
        "high: the check in cell 6 differs from the sheet's, which counts.",
    ),
    "checks_more": ({"high-test": ["assert len(high) == 2\nassert 3 in high"]}, "", ""),
    "fails_own_assert": (
        {"high": ["assert not scores\n" + RIGHT["high"]]},
        "",
        "high: a line of the answer fails, and was passed over.",
    ),
    "checks_again": (
        {"high-test": [..., "high = len(high)", CHECK]},
        "",
        "high: it does better at cell 5 than at cell 7. The better mark counts.",
    ),
    "goes_on_below": (
        {"high": ["high = []"], "high-test": [..., LOOP]},
        "high",
        "high: it would do better at the end of cell 6, but is tested further up.",
    ),
    "mends_a_helper_at_the_end": (
        {"root": ["power = 1", "def root(x): return x**power"], "root-test": [..., "power = 0.5"]},
        "root",
        "root: it would do better at the end of cell 20, but is tested further up.",
    ),
    "assigns": ({"column": ["frame = frame.assign(y=2 * frame.x)"]}, "", ""),
    "assigns_wrongly": ({"column": ["frame = frame.assign(y=frame.x)"]}, "column", ""),
    "in_a_new_cell": ({"column": [None, RIGHT["column"]], "column-test": []}, "", ""),
    "in_place": ({"filled": ['words.remove("")']}, "", ""),
    "drops_rows": ({"column-test": [..., "frame = frame.dropna()"]}, "rows", ""),
    "rebinds": ({"stop": ['STOP = {"the", "a"}']}, "", ""),
    "overwrites": ({"stop": ['STOP.add("a")\nSTOP = {"a"}']}, "stop", ""),
    "beside_the_blank": ({"stop": [None, RIGHT["stop"]]}, "", ""),
    "in_the_set_up": ({"opening": [OPENING + "\n" + RIGHT["stop"]], "stop": [None]}, "", ""),
    "only_looks": ({"stop": [None, "print(STOP)"]}, "stop", ""),
    "rescales": (
        {"one": ["SCALE = 2\none = scaled(1)"]},
        "one",
        "one: the notebook redefines SCALE, so answer and tests may disagree.",
    ),
    "last_output": (
        {"one": ["2 - 1", "one = _"]},
        "one",
        "one: answered more than once; cell 24 was marked. "
        "one: it uses _, but the grader keeps no outputs.",
    ),
    "shell": (
        {"one": ['!echo 1 > one.txt\none = int(open("one.txt").read())']},
        "one",
        "It has a shell line, which the grader skips.",
    ),
    "shell_harmless": ({"one": ["!ls\none = 2"]}, "one", ""),
    "checks_at_the_end": (
        {"rows": ["high.clear()\n" + RIGHT["rows"]], "one-test": [..., CHECK]} | GONE,
        "",
        "high: it does better at cell 4 than at cell 24. The better mark counts.",
    ),
    "redefines": (
        {"column-test": [..., "scores = [0]"]},
        "",
        "The notebook redefines scores; a later set-up cell ignores that.",
    ),
}


def label_of(cell):
    label = cell.metadata.get("nbgrader", {}).get("grade_id")
    return "opening" if cell.source.strip() == OPENING else label


def submission(sheet, student):
    blank = {label_of(cell): cell.source for cell in sheet.cells}
    sheet, cells = typed(sheet, **RIGHT), []
    for cell in sheet.cells:
        label = label_of(cell)
        known = {...: cell.source, None: blank[label], CHECK: blank["high-test"]}
        for index, source in enumerate(CLASS[student][0].get(label, [...])):
            cells.append(code() if index else cell)
            cells[-1].source = known.get(source, source)
    sheet.cells = cells
    return sheet


@pytest.fixture(scope="module")
def solution(tmp_path_factory):
    cells = tasks(RIGHT, TESTS)
    cells.insert(9, code(LATER))
    return save(tmp_path_factory.mktemp("continued") / "hw.ipynb", code(OPENING), *cells)


@pytest.fixture(scope="module")
def marked(solution):
    return released_and_graded(solution, CLASS, submission)


@pytest.mark.parametrize("student", CLASS)
def test_each_student_loses_only_these_tasks_with_this_remark(marked, student):
    row = marked[0][student]
    lost = " ".join(name for name in RIGHT if row[name] != "2")
    assert (lost, row["remarks"]) == CLASS[student][1:]


def test_the_feedback_shows_the_whole_of_an_answer_that_adds_up(marked):
    page = feedback(marked[1], "adds_up_unchecked")
    assert "high = []" in page and "high += [s]" in page


def test_status_takes_a_new_table_as_the_grader_does(solution, tmp_path, capsys):
    assert main(["release", str(solution), "--out", str(tmp_path)]) == 0
    nbformat.write(submission(read(tmp_path / "hw.ipynb"), "assigns"), tmp_path / "hw.ipynb")
    assert main(["status", str(tmp_path / "hw.ipynb")]) == 0
    assert "hw.ipynb: 7 correct" in capsys.readouterr().out


def test_release_names_the_hidden_assert_that_the_solution_fails(tmp_path, capsys):
    test = "assert pair\n" + hidden("assert len(pair) == 2\nassert pair == [\n    1, 2]")
    path = save(tmp_path / "hw.ipynb", *tasks({"pair": "pair = 1, 2"}, {"pair": test}))
    assert main(["release", str(path), "--out", str(tmp_path / "out")]) == 2
    assert "It stops at: assert pair == [1, 2]" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("source", "changed"),
    [
        ("a[0] = b\nc.d.e = 1\ndel f[0]", "acf"),
        ("for x in b:\n    a.append(x)", "a"),
        ("a.dropna(inplace=True)\nb.head()\nplot(c)", "a"),
        ("a = a[1:]\nb = c\nd += 1", "ad"),
        ("a = []\na.append(b)", ""),
        ("def f(a):\n    a.sort()\n    b[0] = 1", ""),
        ("a[0] = (", ""),
    ],
)
def test_what_a_model_answer_surely_changes(source, changed):
    assert surely_changed(source) == set(changed)
