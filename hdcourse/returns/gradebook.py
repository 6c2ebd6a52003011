"""Writes all of a results folder's reports from its ledger. No notebook is run for that."""

from collections.abc import Mapping
from textwrap import shorten

from hdcourse.marking.book import enter_run, take_marks
from hdcourse.marking.folder import ResultsFolder
from hdcourse.marking.ledger import open_ledger
from hdcourse.marking.marking_sheet import COMMON, history_text, sheet_text
from hdcourse.marking.results import Grading, Row
from hdcourse.returns.options import Options
from hdcourse.returns.registrar import Registrar
from hdcourse.returns.reports import write_grades, write_pages
from hdcourse.returns.standings import gaps

_MOST_LISTED = 20


def write_results(
    out: ResultsFolder, given: Options, new: Grading | None, more: Mapping[str, str]
) -> list[str]:
    """Of a `new` run, or else of the last. `more` has other files to write, by name.

    Gives what the instructor should be told. After a slip in any of their files, nothing changes.
    """
    with out.locked():
        registrar = Registrar(out.path, given)
        with open_ledger(out.path) as ledger:
            if not (grading := new or ledger.last_run()):
                raise ValueError(
                    f"{out.path} has no run of this release. Run `hdteach grade` first."
                )
            rows = grading.rows
            registrar.name(rows)
            papers = enter_run(ledger, out.path, new) if new else ledger.papers
            notices = grading.notices + take_marks(ledger, out.path, rows, papers)
            notices += registrar.adjust(rows)
            files = {COMMON: sheet_text(ledger, rows), "history.csv": history_text(ledger), **more}
        for name, text in files.items():
            out.write(name, text)
        totals = registrar.standings(rows)
        notices += write_grades(out, rows) + registrar.write_marks(out, totals)
        to_do = _waiting(rows, out) + gaps(totals) + grading.to_do
        write_pages(out, grading, to_do, notices)
        registrar.pack_feedback(out, rows)
    return _odd_files(rows) + notices + to_do


def _waiting(rows: list[Row], out: ResultsFolder) -> list[str]:
    waiting = [result for row in rows for result in row.results if result.is_waiting]
    held = sum(bool(result.held) for result in waiting)
    counts = {"Written answers left to mark": len(waiting) - held, "Held for you to decide": held}
    words = "".join(f"{what}: {count}. " for what, count in counts.items() if count)
    return [f"{words}Run `hdteach mark {out.path}`."] * bool(waiting)


def _odd_files(rows: list[Row]) -> list[str]:
    odd = [row for row in rows if row.status != "graded" or row.all_remarks]
    odd.sort(key=lambda row: row.status == "graded")
    lines = [
        f"  {row.status}: {row.file!r}. {shorten(' '.join(row.all_remarks), 300)}"
        for row in odd[:_MOST_LISTED]
    ]
    return lines + [f"  and {len(odd) - _MOST_LISTED} more"] * (len(odd) > _MOST_LISTED)
