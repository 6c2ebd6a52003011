"""Gives a run's rows their markers' marks, and writes marks.json, written.csv and history.csv."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from time import time_ns

from hdcourse.marking.edits import (
    ABSENT,
    CHANGED,
    DISPUTED,
    LAPSED,
    RESCALED,
    RESCALED_LAPSED,
)
from hdcourse.marking.folder import ResultsFolder
from hdcourse.marking.history import changes, history_csv
from hdcourse.marking.ledger import Key, Ledger, Origin, read_ledger
from hdcourse.marking.marking import Answers, Marking
from hdcourse.marking.marking_sheet import (
    COLUMNS,
    Line,
    key_text,
    marking_files,
    read_lines,
)
from hdcourse.marking.marks import COMMON, Mark, marker_of
from hdcourse.marking.papers import follow, seen_again
from hdcourse.marking.results import Result, Row
from hdcourse.marking.spreadsheet import Value, as_csv
from hdcourse.marking.strays import Strays


def merge_marks(out: ResultsFolder, rows: list[Row]) -> list[str]:
    """Gives what the instructor should be told. A slip in any written*.csv changes no file."""
    ledger, lines = read_ledger(out.path / "marks.json"), read_lines(out.path / COMMON)
    copies, unread = marking_files(out.path)
    version, before = max(time_ns() // 10**6, ledger.version + 1), ledger.papers
    papers = follow(before, [row for row in rows if row.results])
    ledger.papers = {id_: replace(paper, present=False) for id_, paper in before.items()}
    ledger.papers |= {id_: seen_again(before.get(id_), row, version) for id_, row in papers.items()}
    answers: Answers = {
        Key(id_, result.task.id, result.fingerprint): (row, result)
        for id_, row in papers.items()
        for result in row.results
    }
    strays = Strays(papers)
    _bring_home(ledger, lines, strays)
    marking = Marking(ledger, before, answers, strays)
    slips = {COMMON: marking.take(COMMON, lines, version)}
    slips |= {path.name: marking.take(path.name, read_lines(path), version) for path in copies}
    if not any(slips.values()):
        slips[COMMON] = list(_too_high(ledger, answers))
    if lists := [
        "\n".join([f"Mend these rows of {out.path / file}:", *theirs])
        for file, theirs in slips.items()
        if theirs
    ]:
        raise ValueError("no marks were merged. " + "\n".join(lists))

    for key, (row, result) in answers.items():
        _give(ledger.mark(key), ledger.former_points(key), row, result)
    absent = dict(_absent(ledger, answers))
    _point_out_renamed(ledger, absent, papers)
    out.write("marks.json", ledger.as_json())
    # The byte order mark makes Excel read the file as UTF-8, and save it so.
    out.write(COMMON, "\ufeff" + as_csv(COLUMNS, _lines(ledger, answers, absent)))
    out.write("history.csv", "\ufeff" + history_csv(ledger))

    notices = marking.notices + list(changes(ledger, version))
    if disputes := [
        f"  {row.student.name}, {result.task.id}: {result.disagreement}"
        for row, result in answers.values()
        if result.disagreement
    ]:
        advice = f"Markers disagree, so these answers have no mark. Type each one's in {COMMON}:"
        notices.append("\n".join([advice, *sorted(disputes)]))
    notices += [f"{path} is not read. If it holds marks, save it as CSV UTF-8." for path in unread]
    if gone := [p.file for id_, p in before.items() if p.present and id_ not in papers]:
        notices.append(
            f"Graded last time and not now: {_some(gone)}. The results as they were are in "
            f"{out.earlier}."
        )
    if absent:
        whose = [f"{origin.student} ({key.task})" for key, origin in absent.items()]
        notices.append(
            f"Marks kept but not counted, since no graded file of this run is theirs: "
            f"{_some(whose)}. They are the last rows of written.csv."
        )
    return notices


def _some(names: list[str]) -> str:
    return ", ".join(names[:20]) + f" and {len(names) - 20} more" * (len(names) > 20)


def _bring_home(ledger: Ledger, lines: list[Line], strays: Strays) -> None:
    files = {line.key: line["file"] for line in lines}  # format 1 kept these in written.csv alone
    for place in [place for place in ledger.entries if place[0] not in ledger.papers]:
        for entry in ledger.entries.pop(place):
            origin = entry.origin._replace(file=entry.origin.file or files.get(entry.key, ""))
            home = strays.home(entry.key, origin)
            ledger.add(replace(entry, key=home, origin=origin))
            # It was typed for one of them, so for the others a marker has to confirm it.
            sharing, unchecked = strays.sharing(entry.key), replace(entry.mark, unchecked=True)
            for key in set(sharing) - {home} if home in sharing else ():
                ledger.add(replace(entry, key=key, mark=unchecked, origin=origin))


def _too_high(ledger: Ledger, answers: Answers) -> Iterator[str]:
    """A task's points may have been lowered since it was marked."""
    for key, (row, result) in answers.items():
        if (points := ledger.mark(key).points or 0) > result.task.points:
            yield (
                f"  {row.student.name}, {key.task}: the mark {points:g} should be a number from 0 "
                f"to {result.task.points:g}. If it has no row, add one."
            )


def _give(mark: Mark, former_points: float | None, row: Row, result: Result) -> None:
    task = result.task
    given = "before the answer or its result changed" if task.test else "to an earlier answer"
    if former_points is not None:
        given = f"out of {former_points:g}, not {task.points:g}"
    if mark and mark.unchecked and task.test:
        row.remarks.append(f"{task.id}: a marker's mark is not counted: it was given {given}.")
        return
    result.disagreement, result.markers = mark.disagreement, ", ".join(map(marker_of, mark.votes))
    if mark.disagreement:
        result.points, result.markers = None, ""
        row.private_remarks.append(f"{task.id}: markers disagree.")
    elif mark.points not in (None, result.points):
        result.automatic, result.points = result.points, mark.points
    result.comment, result.unchecked = mark.comment, bool(mark) and mark.unchecked
    if result.unchecked:
        row.remarks.append(f"{task.id}: the mark was given {given}.")


def _absent(ledger: Ledger, answers: Answers) -> Iterator[tuple[Key, Origin]]:
    """The marks that have no answer in this run."""
    present = {key[:2] for key in answers}
    for (id_, task), entries in ledger.entries.items():
        if (id_, task) in present:
            continue
        keys = {entry.key: entry.origin for entry in entries}
        if paper := ledger.papers.get(id_):
            last = Key(id_, task, paper.answers.get(task, entries[-1].key.answer))
            keys = {last: Origin(paper.student, paper.exercise, paper.file)}
        yield from ((key, origin) for key, origin in keys.items() if ledger.mark(key))


def _point_out_renamed(ledger: Ledger, absent: dict[Key, Origin], papers: dict[str, Row]) -> None:
    """Two students can hand in the same file, so only the instructor can say that it is one's."""
    files = defaultdict(set)
    for paper in filter(None, (ledger.papers.get(key.paper) for key in absent)):
        if not paper.present:
            files[paper.content].add((paper.file, paper.identity))
    for row in papers.values():
        same = [file for file, who in files[row.content] if not _are_two(who, row.student.identity)]
        row.private_remarks += [
            f"It is the same as {file}, whose marks are not counted. If it was renamed, give it "
            "its old name, or mark it again."
            for file in sorted(same)[:1]
        ]


def _are_two(*identities: str) -> bool:
    """Whether the platform has given them different numbers."""
    return len({identity.rpartition("/")[2] for identity in identities} - {""}) > 1


def _lines(ledger: Ledger, answers: Answers, absent: dict[Key, Origin]) -> Iterator[list[Value]]:
    """By task, so that one question is marked at a time. Marks of absent students come last."""
    version = ledger.version

    def line(key: Key, origin: Origin, most: float | None, answer: str, note: str) -> list[Value]:
        mark, (student, exercise, file) = ledger.mark(key), origin
        if mark.disagreement:
            note = f"{note} {DISPUTED.format(mark.disagreement)}".strip()
        given: list[Value] = [mark.points, most, mark.comment, answer, note]
        return [student, key.task, *given, exercise, file, key_text(key, version)]

    def place(key: Key) -> tuple[str, str, str, str]:
        row = answers[key][0]
        return row.exercise, key.task, row.student.identity, row.file

    for key in sorted(answers, key=place):
        (row, result), mark = answers[key], ledger.mark(key)
        note = "" if result.task.test else result.message
        if mark and mark.unchecked:
            note = _to_check(ledger, key, is_override=bool(result.task.test))
        if mark or not result.task.test:
            origin = Origin(row.student.name, row.exercise, row.file)
            yield line(key, origin, result.task.points, row.as_cell(result), note)
    for key, origin in sorted(absent.items()):
        to_check = f" {_to_check(ledger, key)}" * ledger.mark(key).unchecked
        yield line(key, origin, None, "", ABSENT + to_check)


def _to_check(ledger: Ledger, key: Key, is_override: bool = False) -> str:
    if ledger.former_points(key) is None:
        return LAPSED if is_override else CHANGED
    return RESCALED_LAPSED if is_override else RESCALED
