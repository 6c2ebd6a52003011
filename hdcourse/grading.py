"""Grades a whole download: reads the submissions, runs them, and keeps the gradebook."""

import asyncio
from hashlib import sha256
from pathlib import Path
from textwrap import shorten

from tqdm import tqdm

from hdcourse.copying.report import point_out_copying
from hdcourse.copying.writing import own_cells
from hdcourse.folder import notebooks
from hdcourse.marking.attempts import counted_attempts
from hdcourse.marking.book import merge_marks
from hdcourse.marking.classwide import drop_unset_tasks, flag_duplicates
from hdcourse.marking.folder import ResultsFolder
from hdcourse.marking.reports import write_grades, write_pages
from hdcourse.marking.results import Row, result_of
from hdcourse.returns.registrar import Registrar
from hdcourse.running.runner import Runner
from hdcourse.running.sandbox import Sandbox
from hdcourse.running.signals import run_until_stopped
from hdcourse.submissions.answers import find_work
from hdcourse.submissions.cells import Unusable, read_cells
from hdcourse.submissions.download import File, files_in
from hdcourse.submissions.recognition import left_out, recognise
from hdcourse.submissions.sheets import Sheet, load_sheets
from hdcourse.submissions.students import handed_in

_MOST_LISTED = 20


def grade(
    source: Path,
    out: Path,
    solutions: Path,
    registrar: Registrar,
    timeout: float,
    jobs: int,
    confine: bool,
) -> str:
    """Write the reports into `out`, and say in a few lines what is left to do."""
    if out.resolve() == source.resolve():
        raise ValueError("--out is the folder of submissions. Give the results a folder of theirs.")
    sheets = load_sheets(solutions)
    with files_in(source, out) as files:
        folder = ResultsFolder(out)
        files, students = handed_in(files, source, [sheet.name for sheet in sheets])
        rows = [Row(student, str(file.path)) for student, file in zip(students, files, strict=True)]
        sandbox = Sandbox([source, out, solutions, *notebooks(solutions)], confine)
        runner = Runner(folder.cache, timeout, sandbox)
        run_until_stopped(_fill_all(rows, files, sheets, runner, jobs))
    rows = counted_attempts(sorted(rows, key=lambda row: row.student.identity))
    flag_duplicates(rows)
    notices = drop_unset_tasks(rows) + registrar.adjust(rows) + merge_marks(folder, rows)
    notices += write_grades(folder, rows) + registrar.write_marks(folder, rows)
    notices.append(point_out_copying(folder, rows, solutions))
    write_pages(folder, rows, notices)
    registrar.pack_feedback(folder, rows)
    return "\n".join(_account(rows, out, solutions) + notices)


async def _fill_all(
    rows: list[Row], files: list[File], sheets: list[Sheet], runner: Runner, jobs: int
) -> None:
    waiting = zip(rows, files, strict=True)  # shared, so that `jobs` notebooks are in memory

    async def worker() -> None:
        for row, file in waiting:
            try:
                await _fill(row, file.read(), sheets, runner)
            except Unusable as problem:
                row.status, row.remarks = problem.status, [str(problem)]
            progress.update()
            await asyncio.sleep(0)  # lets an interrupt in, when no kernel was needed

    with tqdm(total=len(rows), unit="file", desc="grading", disable=None) as progress:
        try:
            async with asyncio.TaskGroup() as workers:  # if one fails, the rest stop in order
                for _ in range(jobs):
                    workers.create_task(worker())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None


async def _fill(row: Row, content: bytes, sheets: list[Sheet], runner: Runner) -> None:
    row.content, cells = sha256(content).hexdigest()[:16], read_cells(content)
    row.sheet, foreign = recognise(cells, sheets, row.file)
    work = find_work(cells, row.sheet)
    row.own = own_cells(work)
    outcome = await runner.outcome(work)
    row.results = [result_of(task, work, *outcome.of(task)) for task in row.sheet.tasks]
    row.left_out = left_out(row.sheet, cells) - work.answers.keys()
    row.remarks = outcome.all_remarks(work)
    if foreign:
        row.remarks.append(f"It also has {', '.join(foreign)}, which {row.exercise} does not mark.")


def _account(rows: list[Row], out: Path, solutions: Path) -> list[str]:
    graded = sum(bool(row.results) for row in rows)
    lines = [f"Graded {graded} of {len(rows)} files by {solutions}. See {out / 'summary.html'}."]
    odd = [row for row in rows if row.status != "graded" or row.remarks or row.private_remarks]
    odd.sort(key=lambda row: row.status == "graded")
    for row in odd[:_MOST_LISTED]:
        remarks = " ".join(row.private_remarks + row.remarks)
        lines.append(f"  {row.status}: {row.file!r}. {shorten(remarks, 300)}")
    lines += [f"  and {len(odd) - _MOST_LISTED} more"] * (len(odd) > _MOST_LISTED)
    if waiting := sum(r.is_waiting for row in rows for r in row.results):
        lines.append(
            f"Written answers left to mark: {waiting}. Fill in the mark column of "
            f"{out / 'written.csv'}, and run this command again."
        )
    return lines
