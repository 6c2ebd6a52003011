"""Hits and false alarms of the comparison for copying, and what it costs."""

import json
from collections.abc import Iterator
from functools import cache
from random import Random
from time import process_time

from measure import ROOT, Row
from plagiarists import DISGUISES, STEMS, Answers, filled_in, independent, model_answers

from hdcourse.copying.report import Handed, point_out_copying
from hdcourse.copying.search import find_leads
from hdcourse.copying.writing import Writing, given_with, own_cells, writing_of
from hdcourse.submissions.answers import Work, find_work
from hdcourse.submissions.cells import read_cells
from hdcourse.submissions.sheets import Sheet, load_sheets
from hdcourse.submissions.students import Student

HELD_OUT = {"s10", "s11", "s12"}  # no setting was chosen on these
_SOLUTIONS = ROOT / "solutions"

Pair = frozenset[str]


def rows() -> Iterator[Row]:
    """In turn, each student takes some answers from another writer's, or from the solution."""
    yield "copied", "from s01 to s09", "from s10 to s12", "from the solution", "false alarms"
    chance, alarms, pairs = Random(0), 0, 0
    for stem in STEMS:
        size = len(independent(stem))
        alarms, pairs = alarms + len(_flagged(stem, {})), pairs + size * (size + 1) // 2
    yield "nothing", "", "", "", f"{alarms} of {pairs} pairs"
    for name, disguise in DISGUISES.items():
        hits: dict[str, list[bool]] = {"tuning": [], "held out": [], "solution": []}
        alarms = 0
        for stem in STEMS:
            students = independent(stem)
            names = list(students)
            for copier, classmate in zip(names, names[3:] + names[:3], strict=True):
                for source in (classmate, "solution"):
                    copied = disguise(stem, students.get(source) or model_answers(stem), chance)
                    found = _flagged(stem, {copier: students[copier] | copied})
                    part = "held out" if source in HELD_OUT else "tuning"
                    hits[source if source in hits else part].append({copier, source} in found)
                    alarms += len(found - {frozenset([copier, source])})
        yield name, *(f"{sum(part)} of {len(part)}" for part in hits.values()), str(alarms)


def cost_rows() -> Iterator[Row]:
    yield "class", "students", "CPU seconds", "rows", "page MB"
    stem, chance = STEMS[0], Random(0)
    students = list(independent(stem).values())
    for count in (30, 300, 1200):
        mixed = [{c: chance.choice(students)[c] for c in students[0]} for _ in range(count)]
        yield "each answer drawn from the twelve", *_cost(stem, mixed)
    yield "all the same", *_cost(stem, [students[1]] * 300)


def _cost(stem: str, answers: list[Answers]) -> Row:
    """Of all that a grading run does for it, the reading of the lectures included."""
    works = [_work(stem, one) for one in answers]
    start = process_time()
    handed = [Handed(Student(f"s{n}", f"s{n}"), "", own_cells(one)) for n, one in enumerate(works)]
    lines, files = point_out_copying({works[0].sheet: handed}, _SOLUTIONS)
    seconds, size = process_time() - start, len(files["similar.html"].encode())
    return str(len(answers)), f"{seconds:.1f}", str(lines), f"{size / 1e6:.1f}"


def _flagged(stem: str, changed: dict[str, Answers]) -> set[Pair]:
    class_ = _honest(stem) | {name: _writing(stem, name, new) for name, new in changed.items()}
    clusters = find_leads(_sheets()[stem], list(class_.values()))
    return {frozenset([lead.one.name, lead.other.name]) for leads in clusters for lead in leads}


@cache
def _honest(stem: str) -> dict[str, Writing]:
    return {name: _writing(stem, name, answers) for name, answers in independent(stem).items()}


def _writing(stem: str, name: str, answers: Answers) -> Writing:
    return writing_of(Student(name, name), "", own_cells(_work(stem, answers)), _given(stem))


def _work(stem: str, answers: Answers) -> Work:
    return find_work(read_cells(json.dumps(filled_in(stem, answers)).encode()), _sheets()[stem])


@cache
def _given(stem: str) -> frozenset[int]:
    return given_with(_sheets()[stem], _SOLUTIONS)


@cache
def _sheets() -> dict[str, Sheet]:
    return {sheet.name: sheet for sheet in load_sheets(_SOLUTIONS)}
