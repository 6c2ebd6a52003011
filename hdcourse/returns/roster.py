"""The class, as a platform's gradebook export or a plain list has it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from hdcourse.returns.tables import Record, Table, heading, read_table

_NAMES = {"student", "students", "name", "names", "fullname", "studentname", "participant"}
_FIRST = {"firstname", "first", "givenname", "forename", "vorname", "prénom", "nombre"}
_LAST = {"lastname", "last", "familyname", "surname", "nachname", "nom", "apellidos"}
_IDS = {"id", "sid", "studentid", "studentnumber", "studentno", "idnumber", "identifier", "number"}
_IDS |= {"user", "userid", "username", "login", "netid", "email", "emailaddress", "orgdefinedid"}
_IDS |= {"sisuserid", "sisloginid", "github", "githubusername", "rosteridentifier"}
_TIMES = {"lastmodifiedsubmission", "submitted", "submissiontime", "submissiontimestamp"}
_GROUPS = {"group", "groupname", "team"}
PERSONAL = _NAMES | _FIRST | _LAST | _IDS | _TIMES | _GROUPS

_PARTICIPANT = re.compile(r"([^\W\d][^\d@]{2,})(\d+)")  # "Participant 104", in any language
_FEWEST_MOODLE_COLUMNS = 7


@dataclass(frozen=True, eq=False)
class Member:
    record: Record
    name: str
    number: str  # the id that the platform also puts in its downloads
    ids: tuple[str, ...]  # those that hold for the whole term
    groups: tuple[str, ...]
    handed_in: str

    def __str__(self) -> str:
        id_ = next(iter(self.ids), self.number)
        return (
            f"{self.name} ({id_})" if self.name and id_ not in ("", self.name) else self.name or id_
        )


@dataclass(frozen=True)
class Roster:
    table: Table
    platform: str  # empty for a plain list
    members: list[Member]


def read_roster(path: Path) -> Roster:
    table = read_table(path, PERSONAL)
    platform = _platform(table)
    if not platform and not table.columns(PERSONAL - _TIMES - _GROUPS):
        table = _with_header(table)
    members = [_member(record, table, platform) for record in table.filled]
    # Canvas's rows of points and of posting rules have no number, and nor has a row of sums.
    members = [
        one for one in members if one.number or (platform in ("", "Brightspace") and str(one))
    ]
    if not members:
        raise ValueError(f"{path} lists no students below its header.")
    return Roster(table, platform, members)


def _platform(table: Table) -> str:
    names = list(map(heading, table.header.cells))
    if {"student", "id", "section"} <= set(names):
        return "Canvas"
    if "endoflineindicator" in names:
        return "Brightspace"
    if "username" in names and any(re.search(r"\|\d+$", name) for name in table.header.cells):
        return "Blackboard"
    words = Counter(match[1] for one in table.filled if (match := _participant(one, table)))
    for word, count in words.most_common(1):
        is_wide = len(names) >= _FEWEST_MOODLE_COLUMNS and not word.isupper()
        if 2 * count > len(table.filled) and (is_wide or heading(word) == "participant"):
            return "Moodle"
    return ""


def _participant(record: Record, table: Table) -> re.Match[str] | None:
    return _PARTICIPANT.fullmatch(record[table.column("identifier") or 0])


def _with_header(table: Table) -> Table:
    """One student to a line needs no header."""
    if len(table.header.cells) > 1:
        raise ValueError(
            f"{table.path} needs a first row that names its columns. One of them must be name, "
            "id, username or email, or two of them first name and last name."
        )
    header = Record(0, ["student"], "student\n")
    return replace(table, header=header, records=[table.header, *table.records])


def _member(record: Record, table: Table, platform: str) -> Member:
    def cells(headings: set[str]) -> list[str]:
        return [record[place] for place in table.columns(headings) if record[place]]

    name = " ".join(cells(_FIRST) + (cells(_LAST) or cells(_NAMES))[:1])
    if table.columns({"githubusername"}):  # its `name` is a profile's
        labels = cells({"identifier", "rosteridentifier"})
        name = next((label for label in labels if " " in label), name)
    ids = [id_.removeprefix("#") for id_ in cells(_IDS)]  # Brightspace's sign for text
    ids += [cell.strip() for cell in record.cells if re.fullmatch(r"\s*[^\s@]+@[\w.-]+\s*", cell)]
    number, groups = "", cells(_GROUPS)
    if platform in ("Canvas", "Blackboard"):
        number = record[table.column("id" if platform == "Canvas" else "username")]
    elif platform == "Moodle" and (participant := _participant(record, table)):
        # Its number is for one assignment only.
        number, ids = participant[2], [id_ for id_ in ids if id_ != participant[0]]
        if table.column("grade") is None:  # the headings are translated
            name, groups = record[1], [cell.strip() for cell in record.cells[2:]]
    elif len(record.cells) == 1:  # it may be a list of usernames
        ids += [name] * (len(name.split()) == 1)
    time = "".join(cells(_TIMES)[:1]).strip("-")
    return Member(record, name, number, tuple(dict.fromkeys(filter(None, ids))), (*groups,), time)
