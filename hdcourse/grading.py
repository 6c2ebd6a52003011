"""`hdteach grade` and `hdteach mark`: a download's way through submissions, running and marking."""

from collections import defaultdict
from functools import partial
from hashlib import sha256
from pathlib import Path

from tqdm import tqdm

from hdcourse.copying.report import Handed, point_out_copying
from hdcourse.copying.writing import own_cells
from hdcourse.folder import notebooks
from hdcourse.marking import ledger, page
from hdcourse.marking.attempts import counted_attempts
from hdcourse.marking.classwide import drop_unset_tasks, flag_duplicates
from hdcourse.marking.desk import Desk
from hdcourse.marking.folder import ResultsFolder
from hdcourse.marking.results import Grading, Row, questions_of, result_of
from hdcourse.returns.gradebook import write_results
from hdcourse.returns.options import Options
from hdcourse.returns.registrar import Registrar
from hdcourse.running.exam import Examiner
from hdcourse.running.runner import Runner
from hdcourse.running.sandbox import Sandbox
from hdcourse.running.signals import each_of
from hdcourse.submissions.answers import find_work
from hdcourse.submissions.cells import Cell, Unusable, read_cells
from hdcourse.submissions.download import File, files_in
from hdcourse.submissions.recognition import left_out, recognise
from hdcourse.submissions.sheets import Sheet, load_sheets
from hdcourse.submissions.students import handed_in


def grade(
    source: Path,
    out: Path,
    solutions: Path,
    options: Options,
    timeout: float,
    jobs: int,
    confine: bool,
) -> str:
    """Write the reports into `out`, and say in a few lines what is left to do."""
    if out.resolve() == source.resolve():
        raise ValueError("--out is the folder of submissions. Give the results a folder of theirs.")
    sandbox = Sandbox([source, out, solutions, *notebooks(solutions)], confine)
    Registrar(out, options)  # so that a slip in its files is heard of before any notebook is run
    sheets = {sheet.name: sheet for sheet in load_sheets(solutions)}
    own: dict[str, list[Cell]] = {}
    with files_in(source, out) as files:
        folder = ResultsFolder(out)
        runner = Runner(folder.cache, Examiner(timeout, sandbox))
        files, students = handed_in(files, source, list(sheets))
        rows = [Row(student, str(file.path)) for student, file in zip(students, files, strict=True)]

        def fill(job: tuple[Row, File]) -> None:
            row, file = job
            try:
                own[row.file] = _fill(row, file.read(), list(sheets.values()), runner)
            except Unusable as problem:
                row.status, row.remarks = problem.status, [str(problem)]
            progress.update()

        with tqdm(total=len(rows), unit="file", desc="grading", disable=None) as progress:
            each_of(zip(rows, files, strict=True), fill, jobs)
    rows = counted_attempts(sorted(rows, key=lambda row: row.student.identity))
    flag_duplicates(rows)
    questions = {row.exercise: questions_of(sheets[row.exercise]) for row in rows if row.results}
    grading = Grading(rows, questions, drop_unset_tasks(rows), [])

    handed = defaultdict(list)
    for row in (row for row in rows if row.results and own[row.file]):
        handed[sheets[row.exercise]].append(Handed(row.student, row.file, own[row.file]))
    pairs, similar = point_out_copying(handed, solutions)
    if pairs:
        where = out / "similar.html"
        grading.to_do.append(f"Similar work: {pairs} pair{'s' * (pairs > 1)} to read in {where}.")
    lines = write_results(folder, options, grading, similar)
    graded = f"Graded {sum(bool(row.results) for row in rows)} of {len(rows)} files by {solutions}."
    return "\n".join([f"{graded} See {out / 'summary.html'}.", *lines])


def _fill(row: Row, content: bytes, sheets: list[Sheet], runner: Runner) -> list[Cell]:
    """Gives what the student wrote, to be compared with the others'."""
    row.content, cells = sha256(content).hexdigest()[:16], read_cells(content)
    sheet, foreign = recognise(cells, sheets, row.file)
    row.exercise, work = sheet.name, find_work(cells, sheet)
    outcomes = runner.outcomes(work)
    row.results = [result_of(task, work, outcomes.get(task.id)) for task in sheet.tasks]
    row.left_out, row.remarks = left_out(sheet, cells) - work.answers.keys(), work.remarks
    if foreign:
        row.remarks.append(f"It also has {', '.join(foreign)}, which {sheet.name} does not mark.")
    return own_cells(work)


def mark(out: Path, marker: str, port: int, opens_browser: bool) -> str:
    """Serve the marking page until Ctrl-C, and then say what is left to do."""
    if not (out / ledger.FILE).exists():
        raise ValueError(f"{out} has no {ledger.FILE}. Run `hdteach grade` with it as --out first.")
    write = partial(write_results, ResultsFolder(out), Options(), None, {})
    write()
    page.serve(Desk(out, marker), write, port, opens_browser)
    return "\n".join([f"The reports are up to date. See {out / 'summary.html'}.", *write()])
