"""Two platforms say whose a folder is from outside it: Gradescope, and GitHub Classroom."""

from pathlib import PurePosixPath
from typing import Any

import yaml

from hdcourse.submissions.cells import Unusable, printable
from hdcourse.submissions.download import File
from hdcourse.submissions.platforms import Label, Person

GRADESCOPE_LIST = "submission_metadata.yml"


def exported(files: list[File], download: str) -> dict[PurePosixPath, Label]:
    """`download` is the name of the folder or archive that holds the files."""
    folders = _repositories(files, download)
    lists = [file for file in files if file.path.name == GRADESCOPE_LIST]
    # One that lies deeper was handed in by a student.
    for file in lists:
        if len(file.path.parts) == min(len(one.path.parts) for one in lists) and not folders:
            folders = _gradescope(file)
    return {
        file.path: folders[folder]
        for file in files
        for folder in (file.path, *file.path.parents)
        if folder in folders
    }


def _repositories(files: list[File], download: str) -> dict[PurePosixPath, Label]:
    """`hw2-submissions/hw2-ada/` is ada's."""
    folders = {}
    for file in files:
        parts = (download, *file.path.parts[: -1 if file.open else None])
        for depth, (parent, name) in enumerate(zip(parts, parts[1:], strict=False)):
            assignment = parent.removesuffix("submissions")
            if parent.endswith("-submissions") and name.startswith(assignment):
                user = name.removeprefix(assignment)
                label = Label("GitHub", user, user.casefold(), (Person(user, (user,)),))
                folders[PurePosixPath(*parts[1 : depth + 2])] = label
                break
    return folders


def _gradescope(file: File) -> dict[PurePosixPath, Label]:
    try:
        # This loader builds no objects, and leaves a student's number 007 as text.
        listed = yaml.load(file.read(), yaml.BaseLoader)
        return {file.path.parent / name: _submission(name, one) for name, one in listed.items()}
    except (yaml.YAMLError, Unusable, AttributeError, KeyError, TypeError, RecursionError):
        raise ValueError(
            f"{file.path} does not list each submission's :submitters. Export it again."
        ) from None


def _submission(folder: str, stored: dict[str, Any]) -> Label:
    people = tuple(
        Person(printable(one[":name"]), tuple(filter(None, (one.get(":sid"), one.get(":email")))))
        for one in stored[":submitters"]
    )
    name = " & ".join(sorted(person.name for person in people)) or folder
    # A resubmission has a new folder, so the folder's number cannot stand for the student.
    number = " ".join(sorted(person.ids[-1] for person in people if person.ids)) or folder
    return Label(
        "Gradescope", name, number, people, handed_in=stored.get(":created_at", "").strip()
    )
