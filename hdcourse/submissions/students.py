"""Works out whose each file is. Where its name leaves that in doubt, files are kept apart."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile
from pathlib import Path, PurePosixPath

from hdcourse.submissions import platforms
from hdcourse.submissions.download import File
from hdcourse.submissions.exports import GRADESCOPE_LIST, exported
from hdcourse.submissions.platforms import COPY, Label, Person

_NOBODY = re.compile(  # words that anyone may put in the name of a file or a folder
    r"answers?|assignments?|batch|class|completed?|copy|corrected|done|downloads?|draft|ex"
    r"|exercises?|final|fixed|hdteach|homework|hw|ipynb|lab|late|my|new|notebooks?|ps|pset"
    r"|(work)?sheets?|solutions?|solved|(re)?submi(ssions?|tted)|subs|untitled|uploads?|v|version"
    r"|week|(mon|tues|wednes|thurs|fri)day|\d\d?"
)


@dataclass(frozen=True)
class Student:
    name: str  # as the reports show it
    identity: str  # unchanged when a namesake joins the class
    label: Label | None = None  # what the platform says of this one file
    doubt: str = ""  # why the name may not stand for one student
    lookalike: str = ""  # the name that it shares with others, but for an ending such as (1)

    @property
    def numbered(self) -> bool:
        """Whether the platform vouches that all these files are one student's."""
        return bool(self.label)

    @property
    def platform(self) -> str:
        return self.label.platform if self.label else ""

    @property
    def group(self) -> str:
        """Moodle may give each member of a group a copy of its work."""
        return self.label.group if self.label else ""

    @property
    def people(self) -> tuple[Person, ...]:
        if self.label or self.doubt:
            return self.label.people if self.label else ()
        return (Person(self.name, (self.name, *re.findall(r"[a-zA-Z]?\d{5,}", self.name))),)


def handed_in(
    files: list[File], source: Path, sheet_names: list[str]
) -> tuple[list[File], list[Student]]:
    """The students' own files, without the platform's, and whose each is."""
    labels = exported(files, source.resolve().name.removesuffix(".zip"))
    skipped = platforms.paperwork([file.path for file in files])
    files = [f for f in files if f.path not in skipped and f.path.name != GRADESCOPE_LIST]
    return files, _students_of([file.path for file in files], sheet_names, labels)


def _students_of(
    paths: list[PurePosixPath], sheet_names: list[str], known: dict[PurePosixPath, Label]
) -> list[Student]:
    """Each file's student. Namesakes are told apart by their numbers on the platform."""
    names = "|".join(map(re.escape, sorted(sheet_names, key=len, reverse=True)))
    sheet = re.compile(rf"(?<![^\W_])({names})(?![^\W_])", re.IGNORECASE)
    notebooks = [path for path in paths if path.suffix.lower() == ".ipynb"]
    unsorted = [path for path in notebooks if _below_headings(path, sheet) == path]
    wrapper = _wrapper(unsorted or notebooks or paths, sheet)
    inner = [path.relative_to(wrapper) if wrapper in path.parents else path for path in paths]
    inner = [_below_headings(path, sheet) for path in inner]
    labels = platforms.labels_of(inner, lambda name: _names_nobody(sheet.sub("", name)))
    return _told_apart(
        [
            _owner(below, known.get(path) or labels.get(below), sheet)
            for path, below in zip(paths, inner, strict=True)
        ]
    )


def naming_words(name: str) -> set[str]:
    """The words and numbers in a name or a path that could tell one student from another."""
    words = re.findall(r"\d+|[^\W\d_]+", name.casefold())
    return {word for word in words if not _NOBODY.fullmatch(word)}


def _wrapper(paths: list[PurePosixPath], sheet: re.Pattern[str]) -> PurePosixPath:
    """The folder that holds the whole class, which is no student's own."""
    folders = os.path.commonprefix([path.parent.parts for path in paths])
    shared = PurePosixPath(*takewhile(lambda name: not platforms.is_given(name), folders))
    below = {_own_name(path.relative_to(shared), sheet) for path in paths}
    several = len({name.casefold() for name in below} - {""}) > 1
    numbered = len(below) > 1 and any(map(COPY.search, below))
    platform = any(map(platforms.may_be_given, below))
    return shared if several or numbered or platform else PurePosixPath()  # or a class of one


def _below_headings(path: PurePosixPath, sheet: re.Pattern[str]) -> PurePosixPath:
    """Without the folders at its start that sort the class, as `late` and `week 2` do."""

    def is_heading(name: str) -> bool:
        has_words = any(map(str.isalpha, name))
        is_section = name.casefold().startswith("section")
        sorts = is_section or (has_words and _names_nobody(sheet.sub("", name)))
        return sorts and not platforms.is_given(name)

    return PurePosixPath(*dropwhile(is_heading, path.parent.parts), path.name)


def _owner(path: PurePosixPath, label: Label | None, sheet: re.Pattern[str]) -> Student:
    if label:
        return Student(label.name, f"{label.name.casefold()}/{label.number}", label)
    name = _own_name(path, sheet)
    if len(path.parts) == 1 and _names_nobody(COPY.sub("", name)):
        doubt = "The file's name does not say whose it is."
        return Student(_stem(path), f"{_stem(path).casefold()}/", doubt=doubt)
    return Student(name, f"{name.casefold()}/")


def _own_name(path: PurePosixPath, sheet: re.Pattern[str]) -> str:
    """The first folder's name, or what a student has added to the name of the sheet."""
    if len(path.parts) > 1:
        return path.parts[0]
    copy = COPY.search(stem := _stem(path))
    name = COPY.sub("", stem)
    name = sheet.sub("", name).strip(" _-") if sheet.search(name) else name
    return name + (copy[0] if copy else "")


def _stem(path: PurePosixPath) -> str:
    return path.name.partition(".ipynb")[0] if ".ipynb" in path.name else path.stem


def _names_nobody(name: str) -> bool:
    return name.casefold().startswith("copy of") or not naming_words(name)


def _told_apart(students: list[Student]) -> list[Student]:
    """One spelling for each student, which no other has."""
    first = {student.identity: student for student in reversed(students)}
    alike = defaultdict(list)
    for student in first.values():
        alike[COPY.sub("", student.name).casefold()].append(student)
    for lookalike, group in alike.items():
        for student in group:
            if student.doubt:
                continue
            if len(group) == 1:
                shown = replace(student, name=COPY.sub("", student.name))
            elif student.numbered:
                number = student.identity.rpartition("/")[2]
                shown = replace(student, name=f"{student.name} ({number})")
            else:
                doubt = "Another file has nearly this name. They may be one student's, or two."
                shown = replace(student, doubt=doubt, lookalike=lookalike)
            first[student.identity] = shown
    return [replace(first[student.identity], label=student.label) for student in students]
