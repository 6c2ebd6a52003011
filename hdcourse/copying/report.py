"""similar.csv, and similar.html with the evidence side by side. Only the instructor sees them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hdcourse.copying.evidence import MARKER, Lead
from hdcourse.copying.passages import Span
from hdcourse.copying.search import find_leads
from hdcourse.copying.writing import MOST_COMPARED, Writing, given_with, writing_of
from hdcourse.marking.rendering import PAGES
from hdcourse.submissions.cells import Cell
from hdcourse.submissions.sheets import Sheet
from hdcourse.submissions.students import Student
from hdcourse.tables import Value, as_csv

_COLUMNS = ["exercise", "student", "other", "evidence", "share", "where", "file", "other_file"]
_MOST_SHOWN, _CONTEXT = 12, 400  # cells of a pair; unmarked characters on each side of a mark


@dataclass(frozen=True)
class _Excerpt:
    label: str
    pieces: list[str]  # by turns unmarked and marked


class Handed(NamedTuple):
    student: Student
    file: str
    cells: list[Cell]  # the student's own


def point_out_copying(
    classes: Mapping[Sheet, list[Handed]], solutions: Path
) -> tuple[int, dict[str, str]]:
    """The number of pairs, and the two files by name."""
    clusters, cut = [], list[str]()
    for sheet, theirs in sorted(classes.items(), key=lambda one: one[0].name):
        given = given_with(sheet, solutions)
        # In the column `other`, that word must always mean the model answer.
        theirs = sorted(theirs, key=lambda one: one.student.name != "solution")
        writings = [writing_of(*one, given) for one in theirs]
        clusters += [(sheet.name, leads) for leads in find_leads(sheet, writings)]
        cut += (
            one.file for one in theirs if sum(len(c.source) for c in one.cells) == MOST_COMPARED
        )

    lines = [_line(exercise, lead) for exercise, leads in clusters for lead in leads]
    text = as_csv(_COLUMNS, lines)
    page = PAGES.get_template("similar.html").render(
        clusters=clusters,
        cut=cut,
        names=_names,
        share=_share,
        sides=_side_by_side,
        most=_MOST_SHOWN,
    )
    text = text if text.isascii() else "\ufeff" + text  # for Excel
    return len(lines), {"similar.csv": text, "similar.html": page}


def _line(exercise: str, lead: Lead) -> list[Value]:
    one, other = lead.one, lead.other
    labels = list(dict.fromkeys(passage.cell.label for passage in lead.passages))
    where = ", ".join(labels[:_MOST_SHOWN] + ["..."] * (len(labels) > _MOST_SHOWN))
    return [exercise, one.name, other.name, lead.reason, _share(lead), where, one.file, other.file]


def _share(lead: Lead) -> float:
    """Of the phrases of whichever wrote less."""
    return round(lead.shared / max(1, min(len(lead.one.phrases), len(lead.other.phrases))), 2)


def _names(leads: list[Lead]) -> list[str]:
    return sorted({who.name for lead in leads for who in (lead.one, lead.other) if who.student})


def _side_by_side(lead: Lead) -> Iterator[tuple[_Excerpt, list[_Excerpt]]]:
    """The cells of the evidence that share most, each beside the other's cells that it matches."""
    shared = {passage.cell: set[int]() for passage in lead.passages}
    for passage in lead.one.passages:
        if passage.cell in shared:
            shared[passage.cell] |= passage.distinct & lead.other.phrases
    for cell in sorted(shared, key=lambda cell: -len(shared[cell]))[:_MOST_SHOWN]:
        theirs = [
            _excerpt(lead.other, one, shared[cell]) for one in _homes(lead.other, shared[cell])
        ]
        yield _excerpt(lead.one, cell, shared[cell]), theirs


def _homes(writing: Writing, phrases: set[int]) -> Iterator[Cell]:
    """The few cells that hold most of these phrases, since a cell may have been split."""
    left = set(phrases)
    for _ in range(3):
        counts = Counter[Cell]()
        for passage in writing.passages:
            counts[passage.cell] += len(passage.distinct & left)
        for cell, count in counts.most_common(1):
            if 10 * count <= len(phrases):
                return
            yield cell
            left = left.difference(*(p.distinct for p in writing.passages if p.cell is cell))


def _excerpt(writing: Writing, cell: Cell, phrases: set[int]) -> _Excerpt:
    spans = [marker.span() for marker in MARKER.finditer(cell.source) if writing.student]
    for passage in writing.passages:
        if passage.cell is cell:
            spans += passage.marks(phrases)
    edges = [0, *(edge for span in _joined(sorted(spans), cell.source) for edge in span), None]
    pieces = [cell.source[start:end] for start, end in zip(edges, edges[1:], strict=False)]
    pieces[::2] = map(_shortened, pieces[::2])
    return _Excerpt(cell.label, pieces)


def _joined(spans: Iterable[Span], source: str) -> Iterator[Span]:
    """Those that have only spacing and punctuation between them become one."""
    start = end = -1
    for first, last in spans:
        if end < 0:
            start = first
        elif any(map(str.isalnum, source[end:first])):
            yield start, end
            start = first
        end = max(end, last)
    if end >= 0:
        yield start, end


def _shortened(text: str) -> str:
    is_long = len(text) > 3 * _CONTEXT
    return f"{text[:_CONTEXT]}\n[...]\n{text[-_CONTEXT:]}" if is_long else text
