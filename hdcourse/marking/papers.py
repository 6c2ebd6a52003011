"""A paper is one student's work on one sheet, followed from run to run. Marks belong to papers."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from hdcourse.marking.marks import Key
from hdcourse.marking.results import Row, digest
from hdcourse.submissions.platforms import attachment
from hdcourse.submissions.students import naming_words


@dataclass(frozen=True)
class Paper:
    """As it was when last seen."""

    student: str
    identity: str
    exercise: str
    file: str
    content: str
    answers: dict[str, tuple[str, float]]  # each task's fingerprint and points
    signs: list[str]  # the names and ids that find it
    present: bool = True  # in the last run
    is_imported: bool = False  # an earlier release saw it last

    def key(self, id_: str, task: str) -> Key:
        return Key(id_, task, *self.answers[task])


def paper_of(row: Row) -> Paper:
    answers = {result.task.id: (result.fingerprint, result.task.points) for result in row.results}
    name, identity = row.student.name, row.student.identity
    return Paper(name, identity, row.exercise, row.file, row.content, answers, row.signs)


def follow(known: dict[str, Paper], rows: list[Row]) -> dict[str, Row]:
    """Each row under its paper's id. No paper passes to another student, whatever it says."""
    by_student, by_file, anonymous = defaultdict(list), defaultdict(list), defaultdict(list)
    for id_, paper in known.items():
        by_student[paper.identity].append(id_)
        by_file[paper.file].append(id_)
        if paper.student.startswith("anon_") and attachment(paper.file):
            anonymous[attachment(paper.file)].append(id_)
    files = Counter((row.student.identity, row.exercise) for row in rows)

    def is_unchanged(row: Row, paper: Paper) -> bool:  # whatever it is now taken for
        return row.content == paper.content

    def is_overwritten(row: Row, paper: Paper) -> bool:
        return row.exercise == paper.exercise and not row.student.doubt

    def is_the_only_one(row: Row, paper: Paper) -> bool:
        sheets = [known[id_].exercise for id_ in by_student[paper.identity]]
        alone = files[paper.identity, paper.exercise] == sheets.count(paper.exercise) == 1
        certain = not row.student.doubt or row.content == paper.content
        # A folder may be a group's: in monday/, bo.ipynb does not replace ada.ipynb.
        renamed = naming_words(row.file) ^ naming_words(paper.file)
        certain &= row.student.numbered or renamed <= naming_words(
            f"{row.exercise} {paper.student}"
        )
        return row.exercise == paper.exercise and alone and certain

    papers: dict[str, Row] = {}
    placed: set[int] = set()
    for is_same in (is_unchanged, is_overwritten, is_the_only_one):
        for index, row in enumerate(rows):
            candidates = {
                is_unchanged: by_file[row.file] + anonymous[attachment(row.file)],
                is_overwritten: by_file[row.file],
                is_the_only_one: by_student[row.student.identity],
            }
            for id_ in candidates[is_same]:
                if index not in placed and id_ not in papers and is_same(row, known[id_]):
                    papers[id_] = row
                    placed.add(index)
    for row in (row for index, row in enumerate(rows) if index not in placed):
        id_ = digest("\n".join([row.student.identity, row.exercise, row.file, row.content]))
        while id_ in known or id_ in papers:
            id_ = digest(id_)
        papers[id_] = row
    return papers
