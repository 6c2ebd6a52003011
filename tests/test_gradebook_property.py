"""Under any order of events, no mark moves to another student or task, and none goes unreported."""

import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random

import pytest
from classroom import (
    answering,
    cell,
    coded_task,
    feedback,
    grade,
    hand_in,
    save,
    table,
    written_task,
)
from nbformat.v4 import new_notebook

from hdcourse.cli import main
from hdcourse.running import runner
from hdcourse.running.exam import Outcome

MOST = 1000
STUDENTS = ["ada", "bo", "cy"]
# The sheets share their task ids, and there are so few answers that students write the same.
SOLUTIONS = {
    name: new_notebook(
        cells=[
            cell(f"# {name}", kind="markdown"),
            *coded_task("code", 1, "assert code == 1", MOST),
            written_task("why", MOST),
        ]
    )
    for name in ("week1", "week2")
}
ANSWERS = {"code": ["code = 1", "code = 2", "code = 3"], "why": ["No idea.", "Chance."]}
DIALECTS = [{}, {"delimiter": ";"}, {"delimiter": "\t", "encoding": "utf-8-sig"}]


@dataclass(frozen=True)
class Given:
    student: str
    sheet: str
    task: str
    answer: str


class Term:
    """Every mark is a number of its own, so a mark that has moved is known for what it is."""

    def __init__(self, folder, seed, capsys):
        self.random, self.capsys, self.folder = Random(seed), capsys, folder
        self.source, self.out = folder / "in", folder / "out"
        self.written = self.out / "written.csv"
        hand_in(folder / "solutions", {f"{name}.ipynb": s for name, s in SOLUTIONS.items()})
        self.files = {}  # by (student, sheet): the file's name and its answers
        self.graded = {}  # the same, as the marker last saw it
        self.given, self.merged, self.copies, self.seen = {}, [], [], Counter()
        self._put("di", "week1", {"code": "code = 2", "why": "No idea."})  # who stays throughout
        for _ in range(4):
            self.submit()
        self.grade()

    def submit(self):
        student, sheet = self.random.choice(STUDENTS), self.random.choice(list(SOLUTIONS))
        answers = {task: self.random.choice(some) for task, some in ANSWERS.items()}
        self._put(student, sheet, answers)

    def _put(self, student, sheet, answers):
        self._take(student, sheet)
        name = f"{student}/{sheet} v{self.random.choice('12')}.ipynb"
        hand_in(self.source, {name: answering(SOLUTIONS[sheet], **answers)})
        self.files[student, sheet] = name, answers

    def _take(self, student, sheet):
        name, answers = self.files.pop((student, sheet), (None, None))
        if name:
            (self.source / name).unlink()
        return answers

    def withdraw(self):
        self._take(self.random.choice(STUDENTS), self.random.choice(list(SOLUTIONS)))

    def rename(self):
        """To another name of the same student's, or to another student."""
        student, sheet = self.random.choice(STUDENTS), self.random.choice(list(SOLUTIONS))
        if answers := self._take(student, sheet):
            self._put(self.random.choice(STUDENTS), sheet, answers)

    def mark(self):
        rows, (student, sheet) = table(self.written), self.random.choice(sorted(self.graded))
        task, number = self.random.choice(list(ANSWERS)), len(self.given) + 1
        place = {"student": student, "exercise": sheet, "task": task}
        row = next((row for row in rows if place.items() <= row.items()), None)
        if not row:
            rows.append(row := dict.fromkeys(rows[0], "") | place)
        row.update(mark=str(number), comment=f"comment {number}.")
        self.given[number] = Given(student, sheet, task, self.graded[student, sheet][1][task])
        save(self.written, rows)

    def resave(self):
        rows = table(self.written)
        self.random.shuffle(rows)
        save(self.written, rows, **self.random.choice(DIALECTS))
        self.grade(rows)

    def copy(self):
        self.copies.append((self.written.read_bytes(), self.graded))

    def restore(self):
        if self.copies:
            content, self.graded = self.random.choice(self.copies)
            self.written.write_bytes(content)

    def grade(self, rows=None):
        rows = rows or (table(self.written) if self.written.exists() else [])
        before = {path: path.read_bytes() for path in self.out.glob("[!.]*.*")}
        options = ["--out", str(self.out), "--solutions", str(self.folder / "solutions")]
        status = main(["grade", str(self.source), *options])
        printed = self.capsys.readouterr()
        if status:
            assert "older copy" in printed.err
            assert all(path.read_bytes() == content for path, content in before.items())
            self.seen["refused"] += 1
            self.written.unlink()  # the marker gives that copy up
            return self.grade()
        self.graded = dict(self.files)
        new = sorted({int(row["mark"]) for row in rows if row["mark"]} - set(self.merged))
        self.merged += new
        self._check(printed.out, new)

    def _check(self, printed, new):
        grades = {(r["student"], r["exercise"]): r for r in table(self.out / "grades.csv")}
        for student in [*STUDENTS, "di"]:
            for number in re.findall(r"comment (\d+)\.", feedback(self.out, student)):
                assert self.given[int(number)].student == student
        for student, sheet, task in {(g.student, g.sheet, g.task) for g in self.given.values()} | {
            (*place, task) for place in self.files for task in ANSWERS
        }:
            theirs = [n for n in self.merged if self._place(n) == (student, sheet, task)]
            if (student, sheet) not in self.files:
                assert not theirs or f"{student} ({task})" in printed
                self.seen["absent"] += bool(theirs)
                continue
            row, answer = grades[student, sheet], self.files[student, sheet][1][task]
            own = [n for n in theirs if self.given[n].answer == answer]
            automatic = "" if task == "why" else str(MOST * (answer == "code = 1"))
            expected = own or (theirs if task == "why" else [])
            assert row[task] == (str(expected[-1]) if expected else automatic)
            assert (f"{task}: " in row["remarks"]) == bool(theirs and not own)
            if own and theirs[-1] in new and theirs[-1] not in own:
                assert f"the mark {theirs[-1]} is for an earlier answer" in printed
            self.seen["own" if own else task if theirs else "unmarked"] += 1

    def _place(self, number):
        return self.given[number].student, self.given[number].sheet, self.given[number].task


@pytest.fixture
def no_kernel(monkeypatch):
    async def examine(work, *_):
        is_right = "code = 1" in work.answers["code"][0].source
        return Outcome(["code"]) if is_right else Outcome(messages={"code": "No."})

    monkeypatch.setattr(runner, "examine", examine)
    monkeypatch.setattr(runner.Runner, "_setting", "")


def test_no_mark_moves_and_none_vanishes_unreported(tmp_path, capsys, no_kernel):
    seen = Counter()
    for seed in range(10 * int(os.environ.get("HDTEACH_SEEDS", 1))):
        term = Term(tmp_path / str(seed), seed, capsys)
        events = [term.submit, term.withdraw, term.rename, term.resave, term.copy, term.restore]
        for event in term.random.choices(events + 2 * [term.mark, term.grade], k=60):
            event()
        term.grade()
        seen += term.seen
    assert seen.keys() == {"refused", "absent", "own", "why", "code", "unmarked"}


class TeamTerm(Term):
    """Markers type in copies of their own. `standing` is what each file says of each answer."""

    MARKERS = ["written-ana.csv", "Written_bo.CSV", "written (1).csv"]

    def __init__(self, *arguments):
        self.standing, self.saw, self.showed = defaultdict(dict), {}, {}
        super().__init__(*arguments)

    def _take_copy(self, file):
        rows = table(self.written)
        if not {int(row["mark"]) for row in rows if row["mark"]} <= set(self.merged):
            self.grade()
            rows = table(self.written)
        rows = [row for row in rows if row["student"] == "di" or self.random.random() < 0.8]
        save(self.out / file, rows)
        self.saw[file] = self.graded
        self.showed[file] = {int(row["mark"]) for row in rows if row["mark"]}

    def _type(self, file, graded, may_add):
        rows, (student, sheet) = table(self.out / file), self.random.choice(sorted(graded))
        task, number = self.random.choice(["why", "why", "code"]), len(self.given) + 1
        place = {"student": student, "exercise": sheet, "task": task}
        row = next((row for row in rows if place.items() <= row.items() and row["key"]), None)
        if not row and may_add and not any(place.items() <= row.items() for row in rows):
            rows.append(row := dict.fromkeys(rows[0], "") | place)
        if row:
            row.update(mark=str(number), comment=f"comment {number}.")
            self.given[number] = Given(student, sheet, task, graded[student, sheet][1][task])
            self.random.shuffle(rows)
            save(self.out / file, rows)

    def mark(self):
        file = self.random.choice(self.MARKERS)
        is_fresh = file not in self.saw or self.random.random() < 0.15
        if is_fresh:
            self._take_copy(file)
        self._type(file, self.saw[file], may_add=is_fresh)

    def settle(self):
        self._type("written.csv", self.graded, may_add=True)

    def grade(self):
        for file in ["written.csv", *self.MARKERS]:
            rows = table(self.out / file) if (self.out / file).exists() else []
            for number in {int(row["mark"]) for row in rows if row["mark"]} - set(self.merged):
                standing = self.standing[self.given[number]]
                if file == "written.csv":
                    standing.clear()
                elif standing.get("written.csv") in self.showed[file]:
                    del standing["written.csv"]
                standing[file] = number
                self.merged.append(number)
        theirs = {file: (self.out / file).read_bytes() for file in self.saw}
        self.copies += theirs.items()
        marks, printed = self._run()
        assert theirs == {file: (self.out / file).read_bytes() for file in self.saw}
        assert "older copy" not in printed
        self.graded = dict(self.files)
        for given, (mark, is_waiting) in marks.items():
            standing = self.standing[given]
            if len(standing) > 1:
                assert mark == "" and all(f"{n} in {f}" in printed for f, n in standing.items())
            elif standing:
                assert [int(mark)] == list(standing.values())
            elif given.task == "code":
                assert mark == str(MOST * (given.answer == "code = 1"))
            elif mark:
                assert self._place(int(mark)) == (given.student, given.sheet, "why")
            assert is_waiting or len(standing) == 1 or (given.task == "code" and not standing)
            self.seen[given.task, min(len(standing), 2)] += 1
        history = {row["mark"]: row["comment"] for row in table(self.out / "history.csv")}
        assert all(f"comment {number}." in history[str(number)] for number in self.merged)

    def _run(self):
        rows = grade(self.source, self.out, "--solutions", self.folder / "solutions")
        grades = {(row["student"], row["exercise"]): row for row in rows}
        return {
            Given(*place, task, answer): (
                grades[place][task],
                grades[place]["points_to_mark"] != "0",
            )
            for place, (_, answers) in self.files.items()
            for task, answer in answers.items()
        }, self.capsys.readouterr().out

    def bring_back_an_older_copy(self):
        """Under its own name or another, it may reopen a mark, but never changes one."""
        (before, _), (file, content) = self._run(), self.random.choice(self.copies)
        (self.out / self.random.choice([file, f"written-{len(content)}.csv"])).write_bytes(content)
        for given, (mark, is_waiting) in self._run()[0].items():
            assert mark in ("", before[given][0]) or (is_waiting and not self.standing[given])


def test_markers_files_give_one_mark_or_a_listed_disagreement(tmp_path, capsys, no_kernel):
    seen = Counter()
    for seed in range(6 * int(os.environ.get("HDTEACH_SEEDS", 1))):
        term = TeamTerm(tmp_path / str(seed), seed, capsys)
        events = [term.submit, term.withdraw, term.rename, *2 * [term.settle], *3 * [term.grade]]
        for event in [*term.random.choices(events + 10 * [term.mark], k=70), term.grade]:
            event()
        for _ in range(3):
            term.bring_back_an_older_copy()
        seen += term.seen
    assert seen.keys() == {(task, files) for task in ANSWERS for files in range(3)}
