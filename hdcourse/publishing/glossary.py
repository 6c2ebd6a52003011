"""The manual's glossary as a page of the site, where a search for a term finds it first."""

import re
from collections.abc import Iterable
from urllib.parse import quote

PAGE = "docs/glossary.md"

_ROW = re.compile(r"(?m)^\| (?P<terms>[^|]+) \|(?P<meaning>.+)\| (?P<lectures>\d[\d, ]*) \|$")


def as_page(text: str, lectures: Iterable[str]) -> str:
    """Each term becomes a main entry of Sphinx's index, and each lecture's number a link."""
    stems = {stem.partition("_")[0]: stem for stem in lectures}

    def term(name: str) -> str:
        return name if re.search(r"[*`$<;]", name) else f"{{index}}`{name} <!{name}>`"

    def lecture(number: str) -> str:
        return (
            f"[{number}](../lectures/{quote(stems[number])}.ipynb)" if number in stems else number
        )

    def row(found: re.Match[str]) -> str:
        terms = ", ".join(map(term, found["terms"].split(", ")))
        where = ", ".join(map(lecture, found["lectures"].split(", ")))
        return f"| {terms} |{found['meaning']}| {where} |"

    return _ROW.sub(row, text)
