"""Finds each file's student on the roster: by id, and only then by name. It never guesses."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar
from unicodedata import combining, normalize

from hdcourse.submissions.platforms import Person
from hdcourse.submissions.roster import GROUPS, Member, Roster
from hdcourse.submissions.students import Student, naming_words

Item = TypeVar("Item")


@dataclass
class Match:
    members: list[Member] = field(default_factory=list)
    problem: str = ""  # why there are none, or too few for a group
    suspects: list[Member] = field(default_factory=list)  # whose it may be, if it is nobody's
    oddity: str = ""
    by_group: bool = False
    doubt: str = ""  # what to say of the suspects


def words(name: str) -> list[str]:
    """Platforms drop accents, capitals and punctuation."""
    letters = "".join(c for c in normalize("NFKD", name.casefold()) if not combining(c))
    return re.findall(r"[^\W_]+", letters)


def spellings(name: str) -> set[str]:
    """With the family name first or last, and run together, as Canvas writes it."""
    parts = words(name)[:20]
    return {"".join(parts[turn:] + parts[:turn]) for turn in range(len(parts))}


def plain_id(text: str) -> str:
    """A spreadsheet drops a number's leading zeros, and pandas may add .0 to it."""
    text = normalize("NFKC", text.strip().casefold()).removesuffix(".0")
    return text.lstrip("0") or text if text.isdecimal() else text


def share_a_word(name: str, other: str) -> bool:
    ours = words(name) + words(name.encode("ascii", "ignore").decode())  # Canvas may write mller
    run_together = "".join(words(other))
    return not (name and other) or any(w in run_together for w in ours if not w.isdigit())


def signs_of(student: Student, match: Match) -> list[str]:
    """Every name and id by which a `Directory` finds this student's work."""
    people = [(one.name, one.ids) for one in student.people]
    people += [(one.name, (one.number, *one.ids)) for one in match.members]
    signs = {sign for name, ids in people for sign in (*spellings(name), *map(plain_id, ids))}
    return sorted(signs - {""})


class Directory(Generic[Item]):
    """Finds what a person means: by the name in grades.csv, or else an id, or else a full name."""

    def __init__(self, entries: Iterable[tuple[Item, str, list[str]]]) -> None:
        self._shown, self._signs = defaultdict(list), defaultdict(list)
        for item, shown, signs in entries:
            self._shown[shown.casefold()].append(item)
            for sign in signs:
                self._signs[sign].append(item)

    def find(self, text: str) -> list[Item]:
        by_name = [item for one in sorted(spellings(text)) for item in self._signs[one]]
        return self._shown[text.casefold()] or self._signs[plain_id(text)] or by_name


def match_all(students: list[Student], roster: Roster, assignment: str) -> dict[str, Match]:
    """By each student's identity."""
    index, is_alone = _Index(roster), len({student.identity for student in students}) == 1
    students = [index.with_usernames(student, assignment, is_alone) for student in students]
    # Once a platform's ids are seen to be the roster's, a name cannot make up for a missing one.
    shared = {index.platform} - {""} | {
        student.platform
        for student in students
        if student.platform and any(map(index.with_id_and_name, student.people))
    }
    return {one.identity: index.match(one, one.platform in shared) for one in students}


class _Index:
    def __init__(self, roster: Roster) -> None:
        # Brightspace's export lacks the numbers that its downloads have.
        self.platform = roster.platform if roster.members[0].number else ""
        self._roster = roster
        self._members: dict[tuple[str, str], list[Member]] = defaultdict(list)
        for member in roster.members:
            ids = {member.number, *member.ids, *(id_.partition("@")[0] for id_ in member.ids)}
            keys = {
                "number": {plain_id(member.number)},
                "id": set(map(plain_id, ids)),
                "name": spellings(member.name),
                "word": set(words(member.name)),
                "group": {"".join(words(group)) for group in member.groups},
            }
            for kind, values in keys.items():
                for value in values - {""}:
                    self._members[kind, value].append(member)

    def _find(self, kind: str, *values: str) -> list[Member]:
        found = (member for value in values for member in self._members.get((kind, value), []))
        return list(dict.fromkeys(found))

    def with_id_and_name(self, person: Person) -> list[Member]:
        """Another system's numbers may equal the roster's by chance, so the name must fit too."""
        found = self._find("id", *map(plain_id, person.ids))
        return [m for m in found if person.name in person.ids or share_a_word(m.name, person.name)]

    def with_usernames(self, student: Student, assignment: str, is_alone: bool) -> Student:
        """`HW_bo_ng` is bo_ng's if the assignment is HW. Failing that, it may be ng's too."""
        label = student.label
        if not (label and label.usernames):
            return student
        fits = [
            u for u in label.usernames if words(label.number.removesuffix(u)) == words(assignment)
        ]
        is_unknown = is_alone and not self._find("id", plain_id(label.name))
        usernames = tuple(fits) or label.usernames[: 1 if is_unknown else None]
        return replace(student, label=replace(label, people=(Person(usernames[0], usernames),)))

    def match(self, student: Student, ids_shared: bool) -> Match:
        # Moodle numbers a group's folder by the group, and a student may have that number too.
        name = student.label.name if student.label else student.name
        if not student.doubt and (group := self._find("group", "".join(words(name)))):
            return Match(group, by_group=True)
        if not student.people:
            anonymous = "It is anonymous. Download it again once the names are shown."
            return Match(problem=student.doubt or anonymous)
        each = [self._person(person, student.platform, ids_shared) for person in student.people]
        if (
            student.platform == "Canvas"
            and each[0].members
            and not _is_named(name, each[0].members[0])
        ):
            return self._canvas_group(name, each[0])
        return Match(
            [member for one in each for member in one.members],
            " ".join(one.problem for one in each if one.problem),
            [member for one in each for member in one.suspects],
            " ".join(one.oddity for one in each if one.oddity),
        )

    def _canvas_group(self, name: str, uploader: Match) -> Match:
        """A group's file has the group's name and one member's id, and the export has no groups."""
        everyone, groups = self._roster.members, uploader.members[0].groups
        if groups:
            return Match([one for one in everyone if one.groups == groups], by_group=True)
        if self._roster.table.columns(GROUPS):
            return uploader
        doubt = (
            f"They may be in a group, such as {name}. Add a column `group` to the roster, and "
            "leave it empty for those who are in none."
        )
        return replace(uploader, suspects=everyone, doubt=doubt)

    def _person(self, person: Person, platform: str, ids_shared: bool) -> Match:
        typed = [w for w in words(person.name) if w.isalpha() and naming_words(w)]
        named = self._find("name", "".join(words(person.name)), "".join(typed) * (not platform))
        is_own = bool(platform) and platform == self.platform
        if is_own and (found := self._find("number", *map(plain_id, person.ids))):
            fits = person.name in person.ids or share_a_word(found[0].name, person.name)
            is_blind = "".join(words(person.name)) in "".join(words(found[0].record[0]))
            oddity = f"{person.name} was matched by id to {found[0]}." * (not fits and not is_blind)
            return _only(found, person, oddity)
        if found := [] if is_own else self.with_id_and_name(person):
            # A file called ada may be from any Ada, whoever has that username.
            others = [] if platform else named + self._find("word", plain_id(person.name))
            return _only(list(dict.fromkeys(found + others)), person)
        if ids_shared and person.ids and any(member.number or member.ids for member in named):
            problem = f"The roster lacks its id, and has {_listed(named)}."
            return Match(problem=problem, suspects=named)
        return _only(named, person)


def _is_named(name: str, member: Member) -> bool:
    """Whether the name is made of the member's, as Canvas runs it together."""
    rest = "".join(words(name))
    parts = words(member.name) + words(member.name.encode("ascii", "ignore").decode())
    for part in sorted(parts, key=len, reverse=True):
        rest = rest.replace(part, "", 1)
    return not (member.name and rest)


def _only(found: list[Member], person: Person, oddity: str = "") -> Match:
    # A student who is in two sections may have two rows.
    alike = {(one.number, one.ids, one.name) if one.number or one.ids else one for one in found}
    if len(alike) == 1:
        return Match(found, oddity=oddity)
    if found:
        return Match(problem=f"{person.name} may be {_listed(found)}.", suspects=found)
    return Match(problem=f"The roster has no id or full name that fits {person.name}.")


def _listed(members: list[Member]) -> str:
    return " or ".join(map(str, members[:5]))
