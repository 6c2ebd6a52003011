"""Brings the ledger up to date with a run, and with what markers have typed in spreadsheets."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from hdcourse.marking import earlier_releases
from hdcourse.marking.ledger import Ledger
from hdcourse.marking.marking_sheet import absent_marks, marking_files, read_lines
from hdcourse.marking.marks import in_words
from hdcourse.marking.papers import Paper, follow, paper_of
from hdcourse.marking.results import Grading, Row
from hdcourse.marking.typed_rows import TypedRows

_MOST_NAMED = 20


def enter_run(ledger: Ledger, folder: Path, grading: Grading) -> dict[str, Paper]:
    """Gives each row its paper. Returns the papers with the answers that markers have seen."""
    if ledger.is_new and (folder / "marks.json").exists():
        earlier_releases.import_marks(folder / "marks.json", ledger)
    graded, before = [row for row in grading.rows if row.results], ledger.papers
    for id_, row in follow(before, graded).items():
        row.paper = id_
    earlier_releases.follow_answers(ledger, graded)
    today = {row.paper: paper_of(row) for row in graded}
    gone = {id_: replace(paper, present=False) for id_, paper in before.items() if id_ not in today}
    if files := [before[id_].file for id_ in gone if before[id_].present]:
        grading.notices.append(
            f"Graded last time and not now: {_some(files)}. The results as they were are in "
            f"{folder / 'earlier'}."
        )
    if changed := _moved_marks(ledger.last_run(), graded):
        grading.notices.append(f"Automatic marks that have changed: {_some(changed)}.")
    ledger.keep_papers(gone | today)
    ledger.keep_run(grading)
    return {
        id_: replace(paper, answers=paper.answers | before.get(id_, paper).answers)
        for id_, paper in ledger.papers.items()
    }


def take_marks(
    ledger: Ledger, folder: Path, rows: list[Row], papers: dict[str, Paper]
) -> list[str]:
    """Reads every written*.csv, and gives the rows their marks. Returns notices."""
    graded = [row for row in rows if row.results]
    tables, unread = marking_files(folder)
    lines = {path.name: read_lines(path) for path in tables}
    files = {line.key: line["file"] for all_ in lines.values() for line in all_ if line.key}
    earlier_releases.claim_strays(ledger, graded, files)
    typed, known = TypedRows(ledger, papers, graded), len(ledger.entries)
    slips = {file: typed.take(file, theirs) for file, theirs in lines.items()}
    if lists := [[f"Mend these rows of {folder / f}:", *some] for f, some in slips.items() if some]:
        raise ValueError("no marks were taken. " + "\n".join(map("\n".join, lists)))
    earlier_releases.claim_strays(ledger, graded, files)
    ledger.give_marks(graded)

    notices = _regrades(ledger, known)
    if typed.outdated:
        notices.append(
            f"written.csv was an older copy. Later marks were kept for {_some(typed.outdated)}. "
            "Open it afresh to change them."
        )
    notices += [f"{path} is not read. If it holds marks, save it as CSV." for path in unread]
    if absent := absent_marks(ledger, graded):
        whose = [f"{student} ({key.task})" for key, student in absent.items()]
        notices.append(
            f"Marks kept but not counted, since no graded file of this run is theirs: "
            f"{_some(whose)}. They are the last rows of written.csv."
        )
    _point_out_renamed(ledger, {key.paper for key in absent}, graded)
    return notices


def _moved_marks(last: Grading | None, rows: list[Row]) -> list[str]:
    """In files that are as they were, so by a change to the tests or to the machine."""
    before = {
        (row.paper, row.content, result.task.id): result.outcome.points
        for row in (last.rows if last else [])
        for result in row.results
    }
    return [
        f"{row.name} ({result.task.id}, {old:g} to {new:g})"
        for row in rows
        for result in row.results
        if (old := before.get((row.paper, row.content, result.task.id))) is not None
        if (new := result.outcome.points) is not None and new != old
    ]


def _regrades(ledger: Ledger, known: int) -> list[str]:
    """Among the entries after the first `known`."""
    by_id = {entry.id: entry for entry in ledger.entries}
    return [
        f"{new.student}, {new.key.task}: the mark {old:g} is now {in_words(new.mark)}."
        for new in ledger.entries[known:]
        if len(new.replaces) == 1 and not ledger.mark(new.key).disagreement
        if (old := by_id[new.replaces[0]].mark) is not None and old != new.mark
    ]


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" and {more} more" * (more > 0)


def _point_out_renamed(ledger: Ledger, marked: set[str], rows: list[Row]) -> None:
    """Two students can hand in the same file, so only the instructor can say that it is one's."""
    files = defaultdict(set)
    for paper in (paper for id_, paper in ledger.papers.items() if id_ in marked):
        if not paper.present:
            files[paper.content].add((paper.file, paper.identity))
    for row in rows:
        same = [file for file, who in files[row.content] if not _are_two(who, row.student.identity)]
        row.private_remarks += [
            f"It is the same as {file}, whose marks are not counted. If it was renamed, give it "
            "its old name, or mark it again."
            for file in sorted(same)[:1]
        ]


def _are_two(*identities: str) -> bool:
    """Whether the platform has given them different numbers."""
    return len({identity.rpartition("/")[2] for identity in identities} - {""}) > 1
