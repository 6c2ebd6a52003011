"""The roster's column for this assignment, and the table that fills it in."""

import re
from dataclasses import dataclass

from hdcourse.submissions.roster import IDENTIFYING, PERSONAL, Roster
from hdcourse.tables import Record, heading, number

# What each platform adds to an assignment's name, with its points where it gives them.
_ENDINGS = {
    "Canvas": re.compile(r" \(\d+\)$"),
    "Blackboard": re.compile(r" ?(\[[^\[]*?(?P<most>\d[\d.,]*)[^\[]*\])? ?\|\d+$"),
    "Brightspace": re.compile(r" Points Grade( <[^<]*?MaxPoints:(?P<most>[\d.]+)[^<]*>| <.*>)?$"),
}
_MARKS = "grade", "mark", "points", "score"
_NO_MARKS = {"section", "status", "maximumgrade", "endoflineindicator", "total", "weightedtotal"}
_REQUIRED = {"lastmodifiedgrade", "endoflineindicator"}  # by Moodle, and by Brightspace
_EXCUSED = {"ex", "excused", "exempt"}


@dataclass(frozen=True)
class Column:
    roster: Roster
    place: int  # past the last, if it is added to a plain list
    name: str

    @property
    def assignment(self) -> str:
        ending = _ENDINGS.get(self.roster.platform)
        return ending.sub("", self.name) if ending else self.name

    @property
    def most(self) -> float | None:
        """The points that the platform expects."""
        return number(self._most)

    @property
    def _most(self) -> str:
        table, platform = self.roster.table, self.roster.platform
        if platform == "Moodle":  # where its heading is translated, it is the next column
            return self.roster.members[0].record[table.column("maximumgrade") or self.place + 1]
        if platform == "Canvas":
            rows = table.records[: table.records.index(self.roster.members[0].record)]
            return next((row[self.place] for row in rows if number(row[self.place])), "")
        ending = _ENDINGS[platform].search(self.name) if platform else None
        return (ending and ending["most"]) or ""

    def is_closed(self, record: Record) -> bool:
        """Whether the platform says that this student's mark is not to be changed."""
        is_locked = record[self.roster.table.column("gradecanbechanged")].casefold() == "no"
        return is_locked or record[self.place].casefold() in _EXCUSED

    def filled(self, points: dict[int, float]) -> bytes:
        """`points` is by the number of a row. An import writes every cell, so no other is there."""
        table, places = self.roster.table, sorted({*self._identifying, self.place})
        cells = " ".join([self._most, *(record[self.place] for record in table.records)])
        commas = re.search(r"\d,\d\d?\b", cells) or (
            table.style.separator == ";" and "." not in cells
        )
        new = {row: f"{round(mark, 2):g}" for row, mark in points.items()}
        new = {row: text.replace(".", ",") if commas else text for row, text in new.items()}
        new[table.header.number] = self.name
        return table.style.written(
            [new[one.number] if place == self.place else one[place] for place in places]
            for one in (table.header, *table.records)
            if one.number in new
        )

    @property
    def _identifying(self) -> list[int]:
        """With those that the platform requires. Canvas knows its own by their places."""
        table, platform = self.roster.table, self.roster.platform
        places = table.columns(IDENTIFYING | _REQUIRED)
        if platform == "Canvas":
            places += table.columns({"integrationid", "rootaccount", "section"})
        if platform == "Moodle" and table.column("grade") is None:  # the headings are translated
            places += [0, 1, *(n for n, name in enumerate(table.header.cells) if "(" in name)]
        return places


def find_column(roster: Roster, name: str) -> Column:
    table, ending = roster.table, _ENDINGS.get(roster.platform)
    names = [cell.strip() for cell in table.header.cells]
    bare = [ending.sub("", one) if ending else one for one in names]
    open_ = [i for i, one in enumerate(bare) if one and heading(one) not in PERSONAL | _NO_MARKS]
    # Canvas's sums, such as Current Score, have no ending.
    open_ = [i for i in open_ if bare[i] != names[i]] or open_
    if name:
        found = _places(names, name) or _places(bare, name)
    else:
        found = open_ if ending else table.columns(_MARKS)
    if not found and not roster.platform:
        return Column(roster, len(names), name or "points")
    if len(found) == 1 and found[0] in open_:
        return Column(roster, found[0], names[found[0]])
    problem = "which column takes the marks?"
    if name:
        problem = f"{name!r} fits {'several columns' if found[1:] else 'no column of marks'}."
    raise ValueError(
        f"{table.path}: {problem} Give --column one of: {'; '.join(names[i] for i in open_)}. "
        "If yours is not there, create the assignment on the platform, and export again."
    )


def _places(names: list[str], wanted: str) -> list[int]:
    return [
        i for i, name in enumerate(names) if name.casefold().split() == wanted.casefold().split()
    ]
