"""grades.csv, the feedback pages, a page for each written task, and the class summary."""

import re
from collections import defaultdict
from contextlib import closing

from hdcourse.marking.folder import ResultsFolder
from hdcourse.marking.rendering import CONVERTER, PAGES
from hdcourse.marking.results import Grading, Heading, Row, digest
from hdcourse.returns.overview import overview
from hdcourse.tables import Value, as_csv


def write_grades(out: ResultsFolder, rows: list[Row]) -> list[str]:
    """If the old grades.csv was edited it is set aside, and a notice says where."""
    in_order = sorted(rows, key=lambda row: row.exercise)
    tasks = list(dict.fromkeys(result.task.id for row in in_order for result in row.results))
    first = ["student", "exercise", "status", "points", "max_points", "points_to_mark"]
    is_adjusted = any(one.points for row in rows for one in row.adjustments)
    last = ["adjustment"] * is_adjusted + ["remarks", "file"]
    headings = [f"task {task}" if task in first + last else task for task in tasks]
    text = as_csv([*first, *headings, *last], (_grades(row, tasks, is_adjusted) for row in rows))
    text = text if text.isascii() else "\ufeff" + text  # Excel needs the mark to show accents

    path, written, notices = out.path / "grades.csv", out.cache / "grades.csv", []
    known = {text.encode(), written.read_bytes() if written.exists() else None}
    if path.exists() and (old := path.read_bytes()) not in known:
        kept = path.replace(out.path / f"grades-edited-{digest(old.hex())[:6]}.csv")
        notices.append(f"grades.csv had been edited, and is now {kept}. It is never read.")
    out.write("grades.csv", text)
    written.write_bytes(text.encode())
    return notices


def _grades(row: Row, tasks: list[str], is_adjusted: bool) -> list[Value]:
    points = {result.task.id: result.points for result in row.results}
    total = None if row.undecided else row.total
    totals = [total, row.max_points, row.points_to_mark] if points else [None] * 3
    start: list[Value] = [row.student.name, row.exercise, row.status, *totals]
    adjustment = [row.total - row.points or None] * is_adjusted
    remarks = " ".join(row.all_remarks)
    return [*start, *map(points.get, tasks), *adjustment, remarks, row.file]


def write_pages(out: ResultsFolder, grading: Grading, to_do: list[str], notices: list[str]) -> None:
    rows = grading.rows
    by_page, by_sheet = defaultdict(list), defaultdict(list)
    for row in rows:
        by_page[row.page].append(row)
        if row.results:
            by_sheet[row.exercise].append(row)
    by_task = defaultdict(list)
    for row in rows:
        for result in (result for result in row.results if not result.task.is_tested):
            by_task[_task_page(row.exercise, result.task)].append((row, result))
    for path in [*out.path.glob("feedback/*.html"), *out.path.glob("answers/*.html")]:
        name = path.relative_to(out.path).as_posix()
        is_ours = re.search(r"-[0-9a-f]{6}$", path.stem)
        if is_ours and name not in by_page and name not in by_task:
            out.withdraw(name)

    def write(name: str, template: str, **values: object) -> None:
        out.write(name, PAGES.get_template(template).render(values))

    with closing(CONVERTER):
        for name, theirs in by_page.items():
            write(name, "feedback.html", rows=theirs)
        for name, answers in by_task.items():
            row, result = answers[0]
            question = grading.questions[row.exercise][result.task.id]
            write(name, "answers.html", question=question, answers=answers)
    sheets = {name: overview(theirs) for name, theirs in sorted(by_sheet.items())}
    lists = {"rows": rows, "sheets": sheets, "to_do": to_do, "notices": notices}
    write("summary.html", "summary.html", page=_task_page, **lists)


def _task_page(sheet: str, task: Heading) -> str:
    name = re.sub(r"\W+", "-", task.id.casefold())[:40]
    return f"answers/{name}-{digest(f'{sheet}/{task.id}')[:6]}.html"
