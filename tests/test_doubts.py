"""On the course's sheets, a student who meant other code to be marked never loses in silence."""

import pytest
from classroom import add, answered, edited, essay, find, grade, hand_in
from notebooks import ROOT, read

from hdcourse.cli import main

RIGHT = "dimension = 40_000"
DIFFERS = "02-dimension: the check in cell {} differs from the sheet's, which counts."


def blank(stem):
    return read(ROOT / "exercises" / f"{stem}.ipynb")


def unanswered():
    return essay("YOUR ANSWER HERE")


def commented_bug():
    sheet, right = blank("13_continuous_quantities"), answered("13_continuous_quantities")
    find(sheet, "travel")["source"] += "\n# This one has the bug. See below."
    return add(sheet, "travel-test", find(right, "travel")["source"])


def edited_demonstration():
    sheet = unanswered()
    shows = sheet["cells"][sheet["cells"].index(find(sheet, "majority-test")) + 1]
    assert "majority_of_five" in "".join(shows["source"])
    shows["source"] = "".join(shows["source"]) + "\nspare = rho\nrho = None"
    return sheet


def number_of(sheet, name):
    return sheet["cells"].index(find(sheet, name)) + 1


CHECK = number_of(unanswered(), "dimension-test")
OPEN = number_of(blank("14_resonator_networks"), "together-code")
# Each student's sheet, their points, and their remarks.
CLASS = {
    "literal": (
        edited(unanswered(), dimension_test='check("02-dimension", 40_000)'),
        0,
        DIFFERS.format(CHECK),
    ),
    "own_name": (
        add(
            edited(unanswered(), dimension="dimension = 5"),
            "dimension-test",
            'second = 40_000\ncheck("02-dimension", second)',
        ),
        0,
        DIFFERS.format(CHECK + 1),
    ),
    "tries_a_value": (
        add(edited(unanswered(), dimension=RIGHT), "dimension", 'check("02-dimension", 5)'),
        1,
        "",
    ),
    "respaced": (
        edited(unanswered(), dimension_test="check( '02-dimension',dimension ) # ?"),
        0,
        "",
    ),
    "commented_bug": (commented_bug(), 3, ""),
    "edited_demonstration": (edited_demonstration(), 0, ""),
    "open_code": (
        edited(blank("14_resonator_networks"), together_code="steps = 100"),
        0,
        f"14-cost: cell {OPEN}, the code of 14-together, was taken for it.",
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {f"{student}.ipynb": sheet for student, (sheet, _, _) in CLASS.items()}
    return hand_in(tmp_path_factory.mktemp("doubts"), files)


@pytest.fixture(scope="module")
def rows(folder, tmp_path_factory):
    return {row["student"]: row for row in grade(folder, tmp_path_factory.mktemp("marks"))}


@pytest.mark.parametrize("student", CLASS)
def test_each_student_gets_these_points_and_remarks(rows, student):
    assert (int(rows[student]["points"]), rows[student]["remarks"]) == CLASS[student][1:]


def test_status_warns_the_student_of_an_edited_check(folder, capsys):
    assert main(["status", str(folder / "literal.ipynb")]) == 0
    assert DIFFERS.format(CHECK) in capsys.readouterr().out
