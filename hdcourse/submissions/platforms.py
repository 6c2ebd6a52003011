"""What a teaching platform says of a file in the name that it gives it."""

import os
import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_")
_BLACKBOARD = re.compile(r"(?P<id>.+)_attempt_(?P<time>\d{4}(-\d\d){5})")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>(?:(?! - ).)*\b20\d\d\b(?:(?! - ).)*)"
)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^\W_]{5}))_(?P<file>\d+)_")
_QUIZ = re.compile(r"(?P<name>.*?)(?P<id>\d+)_question_\d+_(?P<file>\d+)_")
_NBGRADER = re.compile(r"(?P<name>[^+]+)\+[^+]+\+\d{4}-\d\d-\d\d")
# Anyone may name a file like this, so `_believable` looks for reasons to doubt it.
_CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*)"
    r"_(?:(?P<file>[1-9]\d*)_|(?:text|link)\.html$)"
)
_YEAR_OR_DATE = re.compile(r"20[23]\d([01]\d[0-3]\d)?")
# "Mary-Ann Lee" is no group, so a group is known by a digit, or by the word for one.
_MOODLE_GROUP = re.compile(r"(?i)(.*\d[^-]*|(?:team|gr[ou]{1,2}p\w*)\b[^-]*)-(.+)")
COPY = re.compile(r"( ?\(\d+\)|-Copy\d+|( -)? copy( \d+)?)+$", re.IGNORECASE)


@dataclass(frozen=True)
class Person:
    name: str
    ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Label:
    platform: str
    name: str
    number: str  # tells namesakes apart
    people: tuple[Person, ...]  # several for a group, and none if the work is anonymous
    reply: str = ""  # the name under which the platform takes feedback back
    handed_in: str = ""  # as the platform wrote it
    late: bool | None = None  # None if the platform does not say
    group: str = ""
    usernames: tuple[str, ...] = ()  # each way to read Blackboard's `number`, the likeliest first


def is_given(name: str) -> bool:
    """Whether only a platform would name a file or a folder so."""
    kinds = _MOODLE, _BLACKBOARD, _BRIGHTSPACE, _ANONYMOUS, _QUIZ, _NBGRADER
    return any(kind.match(name) for kind in kinds)


def may_be_given(name: str) -> bool:
    return is_given(name) or bool(_CANVAS.match(name))


def attachment(file: str) -> str:
    """Canvas's number for a file, which stays the same when anonymous work is given its names."""
    name = PurePosixPath(file).name
    match = _ANONYMOUS.match(name) or _CANVAS.match(name)
    return (match and match["file"]) or ""


def labels_of(
    paths: list[PurePosixPath], names_nobody: Callable[[str], bool]
) -> dict[PurePosixPath, Label]:
    """Deeper in a student's own folder, a name like a platform's is a coincidence."""
    names = [path.parts[0] for path in paths]
    canvas, usernames = _believable(names, names_nobody), _usernames(names)
    labels = {path: _label(path, canvas, usernames) for path in paths}
    return {path: label for path, label in labels.items() if label}


def paperwork(paths: list[PurePosixPath]) -> set[PurePosixPath]:
    """The platform's own files: Brightspace's index, and Blackboard's receipts for other files."""
    found = set()
    for path in paths:
        if attempt := _BLACKBOARD.match(path.name):
            found |= {path.with_name(f"{attempt[0]}.txt")} - {path}
        for depth, name in enumerate(path.parts):
            if _BRIGHTSPACE.match(name):
                found.add(PurePosixPath(*path.parts[:depth], "index.html"))
    return found


def _label(path: PurePosixPath, canvas: set[str], usernames: dict[str, list[str]]) -> Label | None:
    first = path.parts[0]
    reply = f"{first}/feedback.html" if len(path.parts) > 1 else f"{path.stem}.html"
    if match := _MOODLE.match(first):
        grouped = _MOODLE_GROUP.fullmatch(match["name"])
        group, name = grouped.groups() if grouped else ("", match["name"])
        person = Person(name, (match["id"],))
        return Label("Moodle", match["name"], match["id"], (person,), reply, group=group)
    if match := _BLACKBOARD.match(first):
        name, time = usernames[first][0], "{}-{}-{} {}:{}:{}".format(*match["time"].split("-"))
        people, readings = (Person(name, (name,)),), tuple(usernames[first])
        return Label("Blackboard", name, match["id"], people, reply, time, usernames=readings)
    if match := _BRIGHTSPACE.match(first):
        person, time = Person(match["name"], (match["id"],)), _brightspace_time(match["time"])
        return Label("Brightspace", person.name, match["id"], (person,), reply, time)
    if match := _ANONYMOUS.match(first):
        return Label("Canvas", match["name"], match["id"], (), reply, late=bool(match["late"]))
    if match := _QUIZ.match(first):
        person = Person(match["name"] or match["id"], (match["id"],))
        # Canvas would read the question's number in the downloaded name as a student's.
        reply = f"quiz_{match['id']}_{match['file']}_feedback.html"
        return Label("Canvas quiz", person.name, match["id"], (person,), reply)
    if match := _NBGRADER.match(first):
        name = match["name"]
        return Label("nbgrader", name, name, (Person(name, (name,)),))
    if first in canvas and (match := _CANVAS.match(first)):
        person = Person(match["name"], (match["id"],))
        return Label("Canvas", person.name, match["id"], (person,), reply, late=bool(match["late"]))
    return None


def _brightspace_time(text: str) -> str:
    """A file's name cannot hold a colon, so 1:05 PM comes as 105 PM."""
    try:
        clock = re.sub(r"(\d\d) ([AP]M)", r":\1 \2", text.strip())
        return str(datetime.strptime(clock, "%b %d, %Y %I:%M %p"))
    except ValueError:
        return ""  # another language's


def _believable(names: list[str], names_nobody: Callable[[str], bool]) -> set[str]:
    """The names that Canvas gave: a student's name and number, and then the file's own number."""
    matches = {name: m for name in names if (m := _CANVAS.match(name)) and not is_given(name)}
    by_number, by_student = defaultdict(set), defaultdict(set)
    for name, match in matches.items():
        ending = name[match.end() :]
        by_number[match.group("name", "id", "file")].add(ending)
        by_student[match.group("name", "id")].add(COPY.sub("", PurePosixPath(ending).stem))

    def is_typed(match: re.Match[str]) -> bool:
        return (
            names_nobody(match["name"])
            or (len(match["id"]) < 3 and bool(_YEAR_OR_DATE.fullmatch(match["file"] or "")))
            or len(by_number[match.group("name", "id", "file")]) > 1
            or (len(by_student) == 1 and len(by_student[match.group("name", "id")]) > 1)
        )

    return {name for name, match in matches.items() if not is_typed(match)}


def _usernames(names: list[str]) -> dict[str, list[str]]:
    """An assignment and a username may both hold underscores. The class shares the first.

    One student's files say nothing of that, so there the assignment ends with its numbers.
    """
    parts = {name: match["id"].split("_") for name in names if (match := _BLACKBOARD.match(name))}
    shared = list(os.path.commonprefix([words[:-1] for words in parts.values()]))
    cuts = list(range(len(shared), 0, -1)) or [0]
    if len(set(map(tuple, parts.values()))) == 1:
        cuts.sort(key=lambda cut: cut != 1 + len([*takewhile(str.isdecimal, shared[1:])]))
    return {name: ["_".join(words[cut:]) for cut in cuts] for name, words in parts.items()}
