"""A notebook's cells, read without trusting the file."""

import json
import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from hdcourse.submissions.code import Names, names_in

MAX_CELLS = 2000
MAX_CODE = 1_000_000  # characters; a sheet's solution has under 20,000
MAX_PRINTED = 3000
ENDINGS = ("", "-task", "-test", "-code")  # what the labels of a task's cells add to its id

_CHECK = re.compile(r"""\bcheck(?:ing)?\(\s*["']([\w-]+)["']""")
_PRAISE = re.compile(r"(?<![\w-])([\w-]++): correct\.")
_GAP = r"[^\S\n]*"
POINTS = rf"(?<![-\d.,])(?P<points>\d*[.,]?\d+){_GAP}(?:points?|pts?|marks?)"
HEADING = re.compile(
    _GAP.join([r"\s*#+", r"(?P<number>\d+)[.)]", r"(?P<title>.+?)", r"\(", POINTS, r"\)"]),
    re.IGNORECASE,
)


class Unusable(Exception):
    """Why a file gets no marks: a status for grades.csv, and a sentence for the instructor."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True, eq=False)
class Cell:
    label: str  # nbgrader's grade_id, or else the cell's own id
    is_code: bool
    source: str
    attachments: tuple[tuple[str, str], ...] = ()  # its pasted pictures: names and data addresses
    figures: tuple[str, ...] = ()  # and those among its saved outputs
    printed: str = ""  # the text of its saved outputs
    id: str = ""  # the cell's own
    praised: tuple[str, ...] = ()  # the checks that its saved output calls correct
    ran_well: bool = False  # it was run before it was saved, and raised nothing

    @cached_property
    def gist(self) -> str:
        """The source without its spacing, which editors change."""
        return "".join(self.source.split())

    @cached_property
    def form(self) -> str:
        """The gist, with the indentation that gives code its meaning."""
        lines = (line.rstrip() for line in self.source.splitlines() if line.strip())
        return "\n".join(lines) if self.is_code else self.gist

    @cached_property
    def title(self) -> str:
        """A question's heading, without the number and points that a later release may change."""
        heading = HEADING.match(self.source[:300])
        return heading["title"] if heading and not self.is_code else ""

    @property
    def asked(self) -> str:
        """The gist of a question, without its heading."""
        return "".join(self.source.strip().partition("\n")[2].split())

    @property
    def points(self) -> float:
        """Those that its heading states."""
        heading = HEADING.match(self.source[:300])
        return as_points(heading["points"]) if heading else 0

    @cached_property
    def checks(self) -> list[str]:
        """The tasks that it calls `check` on."""
        return _CHECK.findall(self.source) if self.is_code else []

    @cached_property
    def names(self) -> Names:
        return names_in(self.source if self.is_code else "")


def praised_in(printed: str) -> tuple[str, ...]:
    """The checks that this output calls correct. That can hold a task, and never earns a point."""
    return tuple(sorted(set(_PRAISE.findall(printed))))


def read_cells(content: bytes) -> list[Cell]:
    """nbformat is not used, since it would rename repeated ids and reject harmless oddities."""
    if not content.strip():
        raise Unusable("empty", "The file is empty.")
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        if b'"cells"' in content[:10_000]:
            raise Unusable("corrupt", "The notebook is damaged or cut short.") from None
        notebook = None
    if not isinstance(notebook, dict) or "cells" not in notebook:
        raise Unusable("not a notebook", "The file is not a Jupyter notebook, so it is not marked.")
    try:
        if len(notebook["cells"]) > MAX_CELLS:
            raise Unusable("too large", f"The notebook has over {MAX_CELLS:,} cells.")
        cells = list(map(as_cell, notebook["cells"]))
    except (AttributeError, KeyError, TypeError):
        raise Unusable("corrupt", "The notebook's cells are not in Jupyter's format.") from None
    if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE:
        raise Unusable("too large", f"The notebook has over {MAX_CODE:,} characters of code.")
    if not any(cell.gist for cell in cells):
        raise Unusable("empty", "The notebook has nothing in it.")
    return cells


def as_cell(stored: dict[str, Any]) -> Cell:
    source = printable("".join(stored["source"]))
    label = ((stored.get("metadata") or {}).get("nbgrader") or {}).get("grade_id")
    attached = (stored.get("attachments") or {}).items()
    used = [
        (printable(name), data)
        for name, data in attached
        if f"attachment:{name}" in unquote(source)
    ]
    outputs = [output for output in stored.get("outputs") or [] if type(output) is dict]
    printed = printable("\n".join(map(_text, outputs)).strip())
    return Cell(
        printable(str(label or stored.get("id") or "")),
        stored["cell_type"] == "code",
        source,
        tuple((name, picture) for name, data in used for picture in _pictures([data])),
        _pictures([output.get("data") for output in outputs]),
        printed[:MAX_PRINTED],
        printable(str(stored.get("id") or "")),
        praised_in(printed),
        bool(stored.get("execution_count")) and not any("ename" in one for one in outputs),
    )


def as_points(text: str) -> float:
    return int(text) if text.isdecimal() else float(text.replace(",", "."))


def printable(text: str) -> str:
    """JSON and file names can hold half a character, which no report could be written with."""
    return text.encode(errors="replace").decode()


def _text(output: dict[str, Any]) -> str:
    if "ename" in output:
        return f"{output['ename']}: {output.get('evalue', '')}"
    text = output.get("text") or (output.get("data") or {}).get("text/plain") or ""
    return "".join(map(str, text)).strip()


def _pictures(bundles: list[Any]) -> tuple[str, ...]:
    """The first picture in each of Jupyter's bundles. Only an output's SVG is not in base64."""
    addresses = []
    for bundle in filter(None, bundles):
        for kind, data in bundle.items():
            text = printable("".join(data)) if kind.startswith("image/") else ""
            if text:
                is_markup = text.lstrip().startswith("<")
                packed = b64encode(text.encode()).decode() if is_markup else "".join(text.split())
                addresses.append(f"data:{printable(kind)};base64,{packed}")
                break
    return tuple(addresses)
