"""Several markers, each with a copy of written.csv that stays in the folder."""

from datetime import UTC, datetime

import pytest
from classroom import (
    STEM,
    answering,
    cell,
    feedback,
    grade,
    hand_in,
    save,
    table,
    written_task,
)
from nbformat.v4 import new_notebook

from hdcourse.cli import main

ANA, BO, COMMON = "written-ana.csv", "Written_bo.CSV", "written.csv"


def sheet(points=3):
    return new_notebook(cells=[cell("# Week 1", kind="markdown"), written_task("why", points)])


class Team:
    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys
        self.source, self.out = folder / "in", folder / "out"
        hand_in(folder, {f"solutions/{STEM}.ipynb": sheet()})
        self.submit(kim="Chance.", lee="No idea.")
        self.marks()
        self.copy(ANA, BO)

    def submit(self, **answers):
        files = {f"{name}.ipynb": answering(sheet(), why=text) for name, text in answers.items()}
        hand_in(self.source, files)

    def copy(self, *names, of=COMMON):
        hand_in(self.out, dict.fromkeys(names, (self.out / of).read_bytes()))

    def type(self, file, mark, student="kim", **cells):
        rows = table(self.out / file)
        next(row for row in rows if row["student"] == student).update(mark=mark, **cells)
        save(self.out / file, rows)

    def marks(self):
        """Grade twice: the markers' files stay as they are, and the second run has no news."""
        theirs = {p: p.read_bytes() for p in self.out.glob("[wW]ritten*") if p.name != COMMON}
        rows = grade(self.source, self.out, "--solutions", self.folder / "solutions")
        self.printed = self.capsys.readouterr().out
        ledger = (self.out / "marks.json").read_bytes()
        assert rows == grade(self.source, self.out, "--solutions", self.folder / "solutions")
        again = self.capsys.readouterr().out
        assert not any(news in again for news in ("older copy", "is now", " differ."))
        assert ledger == (self.out / "marks.json").read_bytes()
        assert theirs == {path: path.read_bytes() for path in theirs}
        self.left = [row["points_to_mark"] for row in rows]
        return [row["why"] for row in rows]


@pytest.fixture
def team(tmp_path, capsys):
    return Team(tmp_path, capsys)


def test_every_markers_file_is_read_whatever_rows_it_has(team):
    team.type(ANA, "2")
    save(team.out / "written (1).csv", [table(team.out / BO)[1] | {"mark": "1,5"}], delimiter=";")
    assert team.marks() == ["2", "1.5"] and len(team.printed.splitlines()) == 2
    (team.out / ANA).unlink()
    assert team.marks() == ["2", "1.5"]


@pytest.mark.parametrize("other", [BO, COMMON])
@pytest.mark.parametrize("in_one_run", [True, False])
def test_different_marks_wait_until_one_is_typed_in_the_common_file(team, other, in_one_run):
    team.type(ANA, "2", comment="Thin.")
    if not in_one_run:
        team.marks()
        team.copy(COMMON, of=BO)  # a spreadsheet that stayed open
    team.type(other, "3", comment="Right.")
    team.type(other, "1", "lee")
    assert team.marks() == ["", "1"] and team.left == ["3", "0"]
    for place in team.printed, (team.out / "summary.html").read_text("utf-8"):
        assert "kim, why: " in place and f"2 in {ANA}" in place and f"3 in {other}" in place
    assert not any(word in feedback(team.out, "kim") for word in ("Thin.", "written", "disagree"))
    team.type(COMMON, "2")
    assert team.marks() == ["2", "1"] and "disagree" not in team.printed
    assert "Thin." in feedback(team.out, "kim") and "Right." in feedback(team.out, "kim")
    team.type(COMMON, "2", comment="Thin, but right.")
    assert team.marks() == ["2", "1"] and "Thin." not in feedback(team.out, "kim")


@pytest.mark.parametrize(("typed", "mark"), [("2", "2"), ("none", "2"), ("3!", "3"), ("1", "")])
def test_a_marker_may_give_way_withdraw_or_insist(team, typed, mark):
    team.type(ANA, "2")
    team.type(BO, "3")
    team.marks()
    team.type(BO, typed)
    assert team.marks() == [mark, ""]
    team.type(COMMON, "0.5")
    assert team.marks() == ["0.5", ""]


def test_two_who_insist_at_once_still_disagree(team):
    team.type(ANA, "2!")
    team.type(BO, "3!")
    assert team.marks() == ["", ""]


def test_a_marker_changes_her_own_mark_and_comment_but_not_anothers(team):
    for mark in "12":
        team.type(ANA, mark, comment=f"Worth {mark}.")
        assert team.marks() == [mark, ""]
    assert "the mark 1 is now 2, by ana." in team.printed
    assert "Worth 1." not in feedback(team.out, "kim")
    team.type(BO, "2")
    assert team.marks() == ["2", ""]
    team.type(ANA, "3")
    assert team.marks() == ["", ""] and f"2 in {BO}, 3 in {ANA}" in team.printed


@pytest.mark.parametrize(("first", "mark"), [(COMMON, "3"), (ANA, "")])
def test_a_fresh_copy_overrules_the_common_file_but_no_other_marker(team, first, mark):
    team.type(first, "2")
    team.marks()
    team.copy(BO)
    assert team.marks() == ["2", ""]
    team.type(BO, "3")
    assert team.marks() == [mark, ""]


def test_a_row_that_a_marker_added_overrules_no_mark_unseen(team):
    team.type(COMMON, "2")
    team.marks()
    kim, lee = table(team.out / COMMON)
    save(team.out / BO, [lee, kim | {"mark": "3", "key": ""}])
    assert team.marks() == ["", ""]


def test_an_older_copy_does_not_uncheck_a_mark(team):
    team.type(COMMON, "1")
    team.marks()
    team.submit(kim="Better.")
    team.marks()
    team.copy(ANA)
    older = (team.out / ANA).read_bytes()
    team.type(ANA, "3")
    assert team.marks() == ["3", ""]
    (team.out / ANA).write_bytes(older)
    assert team.marks() == ["", ""]
    team.type(ANA, "3")
    assert team.marks() == ["3", ""] and team.left == ["0", "3"]


@pytest.mark.parametrize("name", [ANA, "written-ana (1).csv"])
@pytest.mark.parametrize(("regrader", "mark"), [(COMMON, "3"), (ANA, "")])
def test_a_markers_older_copy_undoes_no_regrade(team, name, regrader, mark):
    team.type(ANA, "1!", comment="Thin.")
    team.marks()
    team.type(ANA, "2")
    older = (team.out / ANA).read_bytes()
    team.marks()
    team.type(regrader, "3", comment="Right after all.")
    assert team.marks() == ["3", ""]
    (team.out / name).write_bytes(older)
    assert team.marks() == [mark, ""]
    assert ("older copy" in team.printed) == ((name, regrader) != (ANA, COMMON))  # else unchanged
    assert table(team.out / COMMON)[0]["comment"] == "Right after all."


def test_a_marker_goes_back_to_her_earlier_mark_by_insisting(team):
    for typed, mark in [("1", "1"), ("2", "2"), ("1", ""), ("2", "2"), ("1!", "1"), ("1", "1")]:
        team.type(ANA, typed)
        assert team.marks() == [mark, ""]


@pytest.mark.parametrize("has_keys", [True, False])
def test_a_file_that_stays_does_not_mark_a_later_answer(team, has_keys):
    if not has_keys:
        save(team.out / ANA, [{"student": "kim", "task": "why", "mark": "", "comment": ""}])
    team.type(ANA, "2")
    team.marks()
    team.submit(kim="Better.")
    assert team.marks() == ["2", ""] and team.left == ["3", "3"]
    team.type(ANA, "2", comment="Fine.")
    team.copy("written-ana-again.csv", of=ANA)
    assert team.marks() == ["2", ""] and team.left == ["3", "3"]


@pytest.mark.parametrize(("mark", "cells"), [("3", {}), ("2", {"note": ""})])
def test_another_marker_may_check_a_changed_answer(team, mark, cells):
    team.type(ANA, "2")
    team.marks()
    team.submit(kim="Better.")
    team.marks()
    team.copy(BO)
    assert team.marks() == ["2", ""] and team.left == ["3", "3"]
    team.type(BO, mark, **cells)
    assert team.marks() == [mark, ""] and team.left == ["0", "3"]


def test_a_file_that_was_read_outlasts_a_change_of_the_tasks_points(team):
    team.type(ANA, "3")
    team.marks()
    team.type(COMMON, "2")
    hand_in(team.folder, {f"solutions/{STEM}.ipynb": sheet(2)})
    assert team.marks() == ["2", ""]


def test_slips_are_named_by_file_and_nothing_is_merged(team, capsys):
    team.type(ANA, "9")
    team.type(BO, "two")
    team.type(COMMON, "1", "lee")
    before = {path: path.read_bytes() for path in team.out.glob("[!.]*.*")}
    options = ["--out", str(team.out), "--solutions", str(team.folder / "solutions")]
    assert main(["grade", str(team.source), *options]) == 2
    said = capsys.readouterr().err
    assert said.index(BO) < said.index("'two'") < said.index(ANA) < said.index("'9'")
    assert before == {path: path.read_bytes() for path in team.out.glob("[!.]*.*")}


def test_the_history_says_who_changed_which_mark_and_when(team):
    start = datetime.now(UTC).replace(microsecond=0)
    for file, mark in [(ANA, "2"), (BO, "3"), (COMMON, "2.5")]:
        team.type(file, mark)
        team.marks()
    rows = table(team.out / "history.csv")
    assert [(row["marker"], row["student"], row["was"], row["mark"]) for row in rows] == [
        ("ana", "kim", "", "2"),
        ("bo", "kim", "2", "3"),
        (COMMON, "kim", f"3 in {BO}, 2 in {ANA}", "2.5"),
    ]
    assert all(start <= datetime.fromisoformat(row["when"]) <= datetime.now(UTC) for row in rows)
