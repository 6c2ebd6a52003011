"""Finds each file's student on the roster: by id, and only then by name. It never guesses."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from unicodedata import combining, normalize

from hdcourse.returns.roster import Member, Roster
from hdcourse.submissions.platforms import Person
from hdcourse.submissions.students import Student, naming_words


@dataclass
class Match:
    members: list[Member] = field(default_factory=list)
    problem: str = ""  # why there are none, or too few for a group
    suspects: list[Member] = field(default_factory=list)  # whose it may be, if it is nobody's
    oddity: str = ""
    by_group: bool = False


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


def match_all(students: list[Student], roster: Roster) -> dict[str, Match]:
    """By each student's identity."""
    index = _Index(roster)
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

    def match(self, student: Student, ids_shared: bool) -> Match:
        # Moodle numbers a group's folder by the group, and a student may have that number too.
        name = student.label.name if student.label else student.name
        if not student.doubt and (group := self._find("group", "".join(words(name)))):
            return Match(group, by_group=True)
        if not student.people:
            anonymous = "It is anonymous. Download it again once the names are shown."
            return Match(problem=student.doubt or anonymous)
        each = [self._person(person, student.platform, ids_shared) for person in student.people]
        return Match(
            [member for one in each for member in one.members],
            " ".join(one.problem for one in each if one.problem),
            [member for one in each for member in one.suspects],
            " ".join(one.oddity for one in each if one.oddity),
        )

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
