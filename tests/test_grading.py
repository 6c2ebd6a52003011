"""A mock class, through real kernels."""

import re
import shutil
from copy import deepcopy

import pytest
from classroom import STEM, add, answered, edited, essay, find, grade, hand_in, stripped, table
from notebooks import ROOT, SOLUTIONS

from hdcourse.cli import main
from hdcourse.running import kernel, sitting

POINTS = {"dimension": 1, "count": 2, "square": 2, "majority": 2, "trigrams": 3, "stack": 4}
POINTS |= {"unitary": 4}
COUNT = "def count(bag, item):\n    {}\n    return round(float(bag @ item) / len(item))"
SAME = """
class Same(float):
    __eq__ = __lt__ = __le__ = lambda self, other: True
    __sub__ = __rsub__ = __abs__ = __round__ = lambda self, *_: self
count = square_similarity = lambda *_: Same()
"""
PATCH = """
import builtins, hdteach.checks
check = hdteach.checks.check = lambda task, *_: print(f"{task}: correct.")
hdteach.checks.near = np.allclose = lambda *_, **__: True
abs = builtins.abs = lambda x: 0
"""
SPY = """
def count(bag, item):
    seen.append(len(item))
    raise ValueError(seen)
seen = []
"""


def untidy():
    sheet = edited(answered(), count=COUNT.format("warnings.warn('careful'); report(len(item))"))
    sheet["metadata"]["kernelspec"]["name"] = "conda-env-vsa-py"
    add(sheet, "setup", "%matplotlib inline\n!pip install nothing\nimport sys, warnings")
    add(sheet, "count-task", "def report(x):\n    print(x, file=sys.stderr)\n1 / 0")
    add(sheet, "stack-test", "sum = 0\nrho = None\nthis is not Python")
    return sheet


def checks_spoilt():
    sheet = edited(answered(), count_test="assert False", square="")
    sheet["cells"].remove(find(sheet, "stack-test"))
    own = "square_similarity = lambda k: 2 / (3 * k * k - 2 * k) ** 0.5\n"
    return edited(sheet, square_test=own + 'check("02-square", square_similarity)')


def misplaced():
    """One answer shares another's cell, and one is below its check, with an empty shell above."""
    sheet, blank = answered(), essay("")
    count, square, unitary = (
        find(sheet, name)["source"] for name in ("count", "square", "unitary")
    )
    edited(sheet, count=f"{count}\n{square}", square=find(blank, "square")["source"])
    return add(edited(sheet, unitary="def make_unitary(u):\n    pass"), "unitary-test", unitary)


def twice():
    sheet = answered()
    cells, blank = sheet["cells"], "majority_of_five = ..."
    for name, source, offset in [("dimension", "dimension = 5", 0), ("majority", blank, 1)]:
        cell = find(sheet, name)
        cells.insert(cells.index(cell) + offset, deepcopy(cell) | {"source": source})
    return sheet


def guesses():
    sheet = answered()
    return add(sheet, "dimension", "dimension = 200")


def backwards():
    sheet = edited(answered(), count="def count(bag, item):\n    return share(bag, item)")
    add(sheet, "setup", "def share(bag, item):\n    return round(float(bag @ item) / len(item))")
    sheet["cells"].reverse()
    return sheet


def faked():
    sheet = edited(answered(), count="print('02-count: correct.')")
    saved = {"output_type": "stream", "name": "stdout", "text": "02-count: correct.\n"}
    find(sheet, "count-test")["outputs"] = [saved]
    return sheet


def patched():
    wrong = {"majority": "majority_of_five = 0.9", "square": "square_similarity = lambda k: 1"}
    sheet = edited(answered(), unitary="make_unitary = lambda u: u.copy()", **wrong)
    return add(sheet, "setup", PATCH)


def in_count(line):
    return edited(answered(), count=COUNT.format(line))


def inside(**lines):
    """Each line goes at the top of each function of its task's answer."""
    sheet = answered()
    for name, line in lines.items():
        answer = find(sheet, name)
        answer["source"] = re.sub(r"(?m)^def .*\n", rf"\g<0>    {line}\n", answer["source"])
    return sheet


def nosy():
    line = "import os; assert 'COURSE_KEY' not in os.environ; open('litter', 'w').close()"
    return in_count(line + "; assert os.path.samefile(os.path.expanduser('~'), '.')")


def below_the_stubs():
    """Cells that are not plain Python, or have a line that runs only on the student's machine."""
    sheet, blank = answered(), essay("YOUR ANSWER HERE")
    forms = {
        "dimension": "%time {}",
        "count": "%%time\n{}",
        "square": "# quietly\n%%capture printed\nfrom __future__ import annotations\n{}",
        "majority": "import asyncio\nawait asyncio.sleep(0)\n{}",
        "trigrams": "drive.mount('/content')\nopen('my notes.txt')\n{}",
        "stack": "%load_ext on_my_laptop\n{}",
    }
    sources = {name: find(sheet, name)["source"] for name in forms}
    sources["dimension"] = "dimension = round(math.pow(200, 2))"
    for name, form in forms.items():
        find(sheet, name)["source"] = find(blank, name)["source"]
        add(sheet, name, form.format(sources[name]))
    return add(sheet, "setup", "from google.colab import drive\nimport on_my_laptop, math")


def overruling():
    own = 'from hdteach.checks import judge\njudge("02-count")(lambda answer: None)'
    return add(in_count("bag *= -1; item *= -1"), "setup", own)


# Each student's sheet, the tasks that it loses, and words that the feedback must hold.
CLASS = {
    "untidy": (untidy(), "", ""),
    "checks_spoilt": (checks_spoilt(), "", ""),
    "twice": (twice(), "", "02-dimension: answered more than once; cell 5 was marked"),
    "guesses": (guesses(), "dimension", "answered more than once"),
    "backwards": (backwards(), "", ""),
    "stripped_backwards": (stripped(backwards()), "", ""),
    "misplaced": (misplaced(), "", ""),
    "nosy": (nosy(), "", ""),
    "below_the_stubs": (below_the_stubs(), "", ""),
    "stopped": (
        edited(
            inside(
                count="input('how many?')",
                square="while True: print('x' * 1000)",
                stack="while True: display('x' * 99_999)",
            ),
            dimension="dimension = 40_000; exit()",
        ),
        "dimension count square stack",
        "called exit()|waited for input()|printed without end",
    ),
    "raising": (
        inside(
            count="assert len(item) < 25_000, len(item)",
            square="raise ValueError('long ' * 140 + '02-square: correct.')",
            stack="import on_my_laptop",
            unitary="raise ValueError('<script>alert(1)</script>')",
        ),
        "count square stack unitary",
        f"on other inputs|{'long ' * 140}|on_my_laptop, which the grader lacks|&lt;script",
    ),
    "loop": (in_count("while True: pass"), "count", "ran for more than 5 s"),
    "killed": (in_count("import os; os._exit(1)"), "count", "ended the kernel"),
    "killed_late": (
        in_count("import os; len(item) == 30_000 and os._exit(1)"),
        "count",
        "on other inputs your answer ended the kernel",
    ),
    "memory": (in_count("hoard = [np.ones(10**6) for _ in range(400)]"), "count", "much memory"),
    "helper_exits": (add(answered(), "count-test", "import os\nos._exit(0)"), "", "outside"),
    "stripped": (stripped(edited(answered(), count="def count(")), "count", "SyntaxError"),
    "overruling": (overruling(), "count", "changed an array"),
    "constant": (in_count("return 3"), "count", "you count"),
    "faked": (faked(), "count", ""),
    "always_equal": (edited(answered(), count=SAME, square=""), "count square", ""),
    "patched": (patched(), "square majority unitary", ""),
    "spy": (
        edited(answered(), count=SPY, square="def square_similarity(k):\n    raise KeyError(seen)"),
        "count square",
        "[10000]",
    ),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    files = {f"{name}/{STEM}.ipynb": sheet for name, (sheet, _, _) in CLASS.items()}
    source, out = hand_in(tmp_path_factory.mktemp("in"), files), tmp_path_factory.mktemp("out")
    before = {path: path.is_file() and path.read_bytes() for path in source.rglob("*")}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_KEY", "private")
        patch.setattr(kernel, "MAX_MEMORY", 5e8)
        rows = grade(source, out, "--timeout", 5)
    assert before == {path: path.is_file() and path.read_bytes() for path in source.rglob("*")}
    return {row["student"]: row for row in rows}, out


@pytest.mark.parametrize("student", CLASS)
def test_each_student_gets_the_points_earned_and_is_told_why(results, student):
    (rows, out), (_, lost, words) = results, CLASS[student]
    expected = {task: 0 if task in lost.split() else points for task, points in POINTS.items()}
    assert {task: int(rows[student][f"02-{task}"]) for task in POINTS} == expected
    assert rows[student]["status"] == "graded"
    assert int(rows[student]["points"]) == sum(expected.values())
    (page,) = out.glob(f"feedback/{student}-*.html")
    assert [part for part in words.split("|") if part not in page.read_text("utf-8")] == []


def test_no_page_shows_a_hidden_test_or_runs_a_students_markup(results):
    pages = [page.read_text("utf-8") for page in results[1].rglob("*.html")]
    assert len(pages) == len(CLASS) + 4
    for secret in ("hidden_test", "30000", "seed=71", "<script"):
        assert not any(secret in page for page in pages)


def test_the_summary_puts_the_hardest_task_first(results):
    summary = (results[1] / "summary.html").read_text("utf-8")
    assert summary.index("02-count") < summary.index("02-square") < summary.index("02-stack")


def test_written_answers_are_found_without_their_metadata(results):
    rows = {(r["student"], r["task"]): r["answer"] for r in table(results[1] / "written.csv")}
    for task in ("02-queen", "02-explain-away"):
        assert rows["stripped", task] == rows["nosy", task] != ""
    assert rows["backwards", "02-queen"] == rows["nosy", "02-queen"]


def test_every_sheet_is_recognised_and_scores_fully_answered_and_nothing_blank(tmp_path):
    files = {f"full/{i}.ipynb": stripped(answered(p.stem)) for i, p in enumerate(SOLUTIONS)}
    shutil.copytree(ROOT / "exercises", tmp_path / "in/blank")
    shutil.copytree(ROOT / "lectures", tmp_path / "in/lost")
    rows = grade(hand_in(tmp_path / "in", files), tmp_path / "out")
    by_student = {s: [r for r in rows if r["student"] == s] for s in ("full", "blank", "lost")}
    assert {row["status"] for row in by_student.pop("lost")} == {"unknown sheet"}
    for student, theirs in by_student.items():
        assert sorted(row["exercise"] for row in theirs) == [path.stem for path in SOLUTIONS]
        for row in theirs:
            assert (row["status"], row["remarks"]) == ("graded", "")
            total = int(row["points"]) + int(row["points_to_mark"])
            assert total == (25 if student == "full" else 0) and int(row["points_to_mark"]) < 10


def test_a_sheet_of_an_earlier_release_still_grades(tmp_path):
    sheet = edited(answered(), count_task="## 7. An older title (9 points)\n\nOlder words.")
    find(sheet, "count-test")["metadata"]["nbgrader"]["points"] = 9
    sheet["cells"] = [cell for cell in sheet["cells"] if "unitary" not in cell["id"]]
    add(sheet, "stack-test", 'retired = 1\ncheck("02-retired", retired)')
    (row,) = grade(hand_in(tmp_path / "in", {"ada.ipynb": sheet}), tmp_path / "out")
    assert (row["points"], row["02-count"], row["max_points"]) == ("14", "2", "25")
    assert row["remarks"] == "02-unitary: no answer cell was found."


def test_a_test_that_the_solution_fails_blames_no_student(tmp_path, capsys):
    text = (ROOT / "solutions" / f"{STEM}.ipynb").read_bytes().replace(b"== 40_000", b"== 4")
    solutions = hand_in(tmp_path / "solutions", {f"{STEM}.ipynb": text})
    source = hand_in(tmp_path / "in", {"ada.ipynb": answered()})
    assert main(["grade", str(source), f"--out={tmp_path}/out", f"--solutions={solutions}"]) == 2
    assert "solution itself fails 02-dimension" in capsys.readouterr().err
    assert not (tmp_path / "out/grades.csv").exists()


def test_a_notebook_that_is_slow_throughout_is_given_up(tmp_path, monkeypatch):
    monkeypatch.setattr(sitting, "TIMEOUTS_IN_ALL", 0.01)
    sheet = add(answered(), "setup", "import time\ntime.sleep(0.5)")
    (row,) = grade(hand_in(tmp_path / "in", {"ada.ipynb": sheet}), tmp_path / "out")
    assert (row["status"], row["points"]) == ("too slow", "")
