"""The class, as a platform's gradebook export or a plain list has it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from hdcourse.tables import Record, Table, heading, read_table

_NAMES = {"student", "students", "name", "names", "fullname", "studentname", "participant"}
_FIRST = {"firstname", "first", "givenname", "forename", "vorname", "prénom", "nombre"}
_LAST = {"lastname", "last", "familyname", "surname", "nachname", "nom", "apellidos"}
_IDS = {"id", "sid", "studentid", "studentnumber", "studentno", "idnumber", "identifier", "number"}
_IDS |= {"user", "userid", "username", "login", "netid", "email", "emailaddress", "orgdefinedid"}
_IDS |= {"sisuserid", "sisloginid", "github", "githubusername", "rosteridentifier"}
_TIMES = {"lastmodifiedsubmission", "submitted", "submissiontime", "submissiontimestamp"}
GROUPS = {"group", "groupname", "team"}
IDENTIFYING = _NAMES | _FIRST | _LAST | _IDS
PERSONAL = IDENTIFYING | _TIMES | GROUPS

_PARTICIPANT = re.compile(r"([^\W\d][^\d@]{2,})(\d+)")  # "Participant 104", in any language
_FEWEST_MOODLE_COLUMNS = 7
_EXTENSION = re.compile(r"Extension granted until:? (.+?)(?: - |$)")
_DRAFT = re.compile(r"\w+ \([^\W\d]+ [^\W\d]+\)")  # "Draft (not submitted)", in any language
_SUMS = re.compile(
    r"(class|course|grand|overall|sub)?(totals?|mean|average|avg|median|sum|count|maximum|minimum"
    r"|pointspossible|standarddeviation|stdev)(of)?\d*(students|points|marks?|scores?|grades?)?"
)


@dataclass(frozen=True, eq=False)
class Member:
    record: Record
    name: str
    number: str  # the id that the platform also puts in its downloads
    ids: tuple[str, ...]  # those that hold for the whole term
    groups: tuple[str, ...]
    handed_in: str
    extension: str = ""  # as Moodle wrote the date
    is_draft: bool = False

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
    if not platform and not table.columns(IDENTIFYING):
        table = _with_header(table)
    members = [_member(record, table, platform) for record in table.records]
    # Canvas's rows of points and of posting rules have no number.
    members = [m for m in members if m.number or (platform in ("", "Brightspace") and str(m))]
    members = [m for m in members if not _SUMS.fullmatch(heading(m.name or str(m)))]
    if not members:
        raise ValueError(f"{path} lists no students below its header.")
    return Roster(table, platform, members)


def _platform(table: Table) -> str:
    names = list(map(heading, table.header.cells))
    if {"student", "id", "section"} <= set(names) or (
        names[:3] == ["lastname", "firstname", "id"] and "section" in names
    ):
        return "Canvas"
    if "endoflineindicator" in names:
        return "Brightspace"
    if "username" in names and any(re.search(r"\|\d+$", name) for name in table.header.cells):
        return "Blackboard"
    words = Counter(match[1] for one in table.records if (match := _participant(one, table)))
    for word, count in words.most_common(1):
        is_wide = len(names) >= _FEWEST_MOODLE_COLUMNS and not word.isupper()
        if 2 * count > len(table.records) and (is_wide or heading(word) == "participant"):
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
    header = Record(0, ["student"])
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
    number, groups, status = "", cells(GROUPS), list[str]()
    if platform in ("Canvas", "Blackboard"):
        number = record[table.column("id" if platform == "Canvas" else "username")]
    elif platform == "Moodle" and (participant := _participant(record, table)):
        # Its number is for one assignment only.
        number, ids = participant[2], [id_ for id_ in ids if id_ != participant[0]]
        status = cells({"status"})
        if table.column("grade") is None:  # the headings are translated
            name, groups = record[1], [cell.strip() for cell in record.cells[2:]]
            status = status or groups
    elif len(record.cells) == 1:  # it may be a list of usernames
        ids += [name] * (len(name.split()) == 1)
    time = "".join(cells(_TIMES)[:1]).strip("-")
    extension = _EXTENSION.search(" - ".join(status))
    told = time, extension[1] if extension else "", any(map(_DRAFT.match, status))
    return Member(record, name, number, tuple(dict.fromkeys(filter(None, ids))), (*groups,), *told)
