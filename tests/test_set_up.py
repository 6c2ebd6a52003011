"""A set-up with classes, tables and random draws is marked as its notebook runs in Jupyter."""

import pytest
from author import code, hidden, region, save, tasks, text, typed
from classroom import feedback, grade, hand_in, released_and_graded
from notebooks import read

from hdcourse.cli import main

OPENING = """\
from dataclasses import dataclass
from enum import Enum
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from hdteach.vsa import MAP, Codebook

SCALE = 2
Suit = Enum("Suit", "red black")
book = Codebook(MAP(64, seed=0), "a")
log = open("log", "w")  # cannot be copied

@dataclass
class Purse:
    coins: int
    def worth(self):
        return self.coins * SCALE

def scaled(x):
    return SCALE * x

def lookup(x):
    global calls
    calls += 1
    asked.append(x)
    return x

purse = Purse(10)
calls, asked, scores, ages = 0, [], [3, 1, 2], {"ann": 1}
frame = pd.DataFrame({"x": [1.0, None, 3.0]})
"""
LATER = 'noise = book.algebra.random()\nbook.add("b");'
RIGHT = {
    "count": "def count(p): return p.coins",
    "spend": "def spend(p): return Purse(p.coins - 1)",
    "red": "def red(suit): return suit is Suit.red",
    "mixed": 'mixed = noise * book["b"]',
    "evens": "evens = [0, 2]",
    "mine": "mine = Purse(3)",
    "draw": "def draw(h):\n    ax = plt.subplots()[1]\n    ax.bar([0, 1], h)\n    return ax",
    "six": "six = scaled(3)",
    "cached": "from functools import cache\ncached = cache(lookup)",
    "ranked": "ranked = sorted(scores)",
    "tidy": "def tidy(table): return table.dropna()",
    "clean": "clean = frame.dropna()",
    "richest": "richest = purse",
    "older": 'ages["bo"] = 2\nolder = "bo"',
}
TESTS = {
    "count": "assert count(purse) > 0\n" + hidden("assert count(purse) == 10"),
    "spend": "before = purse.coins\nleft = spend(purse)\nassert left.coins == before - 1\n"
    + hidden("assert purse.coins == left.coins + 1 == 10", 1),
    "red": "assert red(Suit.red)\n" + hidden("assert not red(Suit.black)"),
    "mixed": "assert len(mixed)\n" + hidden('assert (mixed == noise * book["b"]).all()'),
    "evens": "assert list(evens) == [0, 2]",
    "mine": "assert isinstance(mine, Purse)\n" + hidden("assert mine.coins == 3"),
    "draw": "ax = draw([1, 2])\nassert ax.patches\n" + hidden("assert len(ax.patches) == 2", 1),
    "six": "assert six > 0\n" + hidden("assert six == scaled(3) and purse.coins == 10"),
    "cached": "assert cached(1) == 1\n"
    + hidden("cached(7), cached(7)\nassert asked.count(7) <= 1", 1)
    + "\n"
    + hidden("calls = 0\ncached(8), cached(8)\nassert calls <= 1", 0.5),
    "ranked": "assert ranked == [1, 2, 3] and scores == [3, 1, 2]",
    "tidy": "assert len(tidy(frame)) == 2\n" + hidden("assert 'x' in frame"),
    "clean": "assert clean.equals(frame.dropna())\n" + hidden("assert 'x' in frame"),
    "richest": "assert richest is purse",
    "older": "assert ages[older] == 2",
}
# What each student types in place of a right answer or of the set-up, and the points that it loses.
CLASS = {
    "plain": ({}, {}),
    "draws": ({"count": 'book.add("own"); book.algebra.random()\n' + RIGHT["count"]}, {}),
    "plays": ({"six": "purse.coins = 0\n" + RIGHT["six"]}, {"six": 2}),
    "column": ({"clean": 'frame["y"] = 1\n' + RIGHT["clean"]}, {}),
    "forgets": ({"cached": "def cached(x): return lookup(x)"}, {"cached": 1.5}),
    "counts": ({"six": "lookup(0); lookup(0)\nsix = 3 * calls"}, {}),
    "sorts": ({"ranked": "scores.sort()\nranked = scores"}, {"ranked": 2}),
    "drops": ({"tidy": "def tidy(t):\n    t.pop('x')\n    return t[:2]"}, {"tidy": 2}),
    "spoils": ({"spend": "def spend(p):\n    p.coins -= 1\n    return p"}, {"spend": 1}),
    "lazy": ({"evens": "evens = (2 * n for n in range(2))"}, {}),
    "later": ({"six": "mine.coins = 0\n" + RIGHT["six"]}, {}),
    "pyplot": ({"draw": "def draw(h):\n    plt.bar([0, 1], h)\n    return plt.gca()"}, {}),
    "loops": ({"six": "for SCALE in [6]:\n    six = scaled(1)"}, {}),
    "method": ({"six": "SCALE = 6\nsix = Purse(1).worth()"}, {}),
    "adds": ({"opening": OPENING + "three = 3", "mine": "mine = Purse(three)"}, {}),
    "edits": ({"opening": OPENING.replace("SCALE = 2", "SCALE = 5")}, {"six": 2, "richest": 2}),
    "deletes": ({"opening": "", "later": ""}, {}),
    "repeats": ({"mixed": RIGHT["mixed"], "again": LATER}, {}),
}


def submission(sheet, student):
    changes = dict(CLASS[student][0])
    given = {OPENING.strip(): changes.pop("opening", None), LATER: changes.pop("later", None)}
    again, sheet = changes.pop("again", None), typed(sheet, **RIGHT | changes)
    for index, cell in reversed(list(enumerate(sheet.cells))):
        if again and cell.source == again:
            sheet.cells.insert(index + 1, code(again))
        if (source := given.get(cell.source.strip())) is not None:
            cell.source = source
    return sheet


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    cells = tasks(RIGHT, TESTS)
    cells.insert(10, code(LATER))
    path = save(tmp_path_factory.mktemp("set-up") / "hw.ipynb", code(OPENING), *cells)
    return released_and_graded(path, CLASS, submission)


@pytest.mark.parametrize("student", CLASS)
def test_each_student_loses_only_these_points(marked, student):
    row, lost = marked[0][student], CLASS[student][1]
    assert {name: 2 - float(row[name]) for name in RIGHT if row[name] != "2"} == lost


def test_a_change_to_the_set_up_is_pointed_out_unless_the_model_answer_makes_it(marked):
    rows, out = marked
    remarked = {name for name, row in rows.items() if row["remarks"]}
    assert remarked == {"edits", "plays", "column", "counts", "sorts"}
    assert rows["column"]["remarks"].endswith("set-up's frame before the tests of clean.")
    assert "six: the notebook redefines SCALE, purse, scaled," in feedback(out, "edits")


def test_a_hidden_tests_file_is_gone_before_the_next_answer(tmp_path):
    key = hidden('assert {} == open("key.txt").read()')
    cells = []
    for number, name in enumerate(["one", "two"], 1):
        heading = text(f"## {number}. {name} (1 point)\n\nGive `{name}`.")
        test = code(f"assert {name}\n" + key.format(name))
        cells += [heading, code(region("SOLUTION", f"{name} = 'word'")), test]
    path = save(hand_in(tmp_path, {"key.txt": b"word"}) / "hw.ipynb", *cells)
    assert main(["release", str(path), "--out", str(tmp_path / "out")]) == 0
    work = typed(
        read(tmp_path / "out/hw.ipynb"), one="one = 'word'", two="two = open('key.txt').read()"
    )
    (row,) = grade(hand_in(tmp_path / "in", {"a.ipynb": work}), tmp_path / "m", "--solutions", path)
    assert (row["one"], row["two"]) == ("1", "0")
