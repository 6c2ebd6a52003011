"""`hdteach start`: a new solution notebook, with two examples or with tasks of other sheets."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import groupby
from pathlib import Path
from secrets import token_hex

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from hdcourse.authoring import template
from hdcourse.authoring.blanking import KERNEL, read_solution
from hdcourse.authoring.conventions import STARTED, in_words
from hdcourse.authoring.data_files import data_files
from hdcourse.authoring.identity import record_of
from hdcourse.authoring.markers import GUIDE, SOLUTION, is_explanation, pieces
from hdcourse.authoring.references import mentioned, renumbered, tasks
from hdcourse.authoring.sections import Entry, Section, sections_of
from hdcourse.folder import notebooks
from hdcourse.submissions.cells import HEADING

# Sentences of a sheet's opening that the new one replaces, or that hold only of the whole sheet.
_OF_THE_WHOLE = re.compile(
    r"^(Run (each|that|the) |Put each answer|Marking uses)|by a person|any order|on each other"
)


@dataclass(eq=False)
class _Source:
    path: Path
    opening: list[Entry]
    sections: list[Section]

    @property
    def name(self) -> str:
        numbered = re.match(r"\d\d(?=_)", self.path.stem)
        return f"sheet {numbered[0]}" if numbered else self.path.stem


@dataclass(eq=False)
class _Choice:
    id: str
    source: _Source
    section: Section

    @property
    def number(self) -> int:
        heading = HEADING.match(self.section.heading.cell.source)
        return int(heading["number"]) if heading else 0


def start(path: Path, names: list[str], solutions: list[Path]) -> str:
    """Gives an account of what was written. Tasks come from the first solutions that have them."""
    path = path if path.suffix == ".ipynb" else path.with_name(f"{path.name}.ipynb")
    for taken in filter(Path.exists, [path, record_of(path)]):
        raise ValueError(f"{taken} exists already. Choose another name.")
    offered = _offered(solutions) if names else {}
    chosen = [_find(name, offered) for name in dict.fromkeys(names)]
    cells = list(_cells(chosen)) if chosen else template.examples()
    notebook = new_notebook(metadata={"kernelspec": KERNEL, "hdteach": STARTED})
    notebook.cells = cells
    sections = sections_of(notebook)[1]
    total = in_words(sum(section.heading.cell.points for section in sections))
    title = re.sub(r"[-_]+", " ", path.stem)
    cells[:0] = template.opening(title[:1].upper() + title[1:], total, path.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(nbformat.writes(notebook) + "\n")
    account = f"Wrote {path}: {total} in {len(sections)} task{'s' * (len(sections) > 1)}."
    return "\n".join([account, *_loose_ends(chosen, offered, path.parent)])


def _offered(solutions: list[Path]) -> dict[str, _Choice]:
    paths = [
        one for place in solutions for one in ([place] if place.is_file() else notebooks(place))
    ]
    if not paths:
        raise ValueError(
            f"{solutions[0]} holds no solution notebooks. An installed hdteach has only the blank "
            "sheets: name the solutions/ folder of a copy of the course with --solutions."
        )
    offered: dict[str, _Choice] = {}
    for path in dict.fromkeys(paths):
        source = _Source(path, *sections_of(read_solution(path)[0]))
        for section in source.sections:
            if section.id:
                offered.setdefault(section.id, _Choice(section.id, source, section))
    return offered


def _find(name: str, offered: dict[str, _Choice]) -> _Choice:
    if choice := offered.get(name) or offered.get(name.casefold().strip(",")):
        return choice
    of_its_sheet = [other for other in offered if other.startswith(f"{name[:2]}-")]
    near = of_its_sheet or get_close_matches(name, offered, 5) or list(offered)[:5]
    raise ValueError(f"There is no task {name!r}. There are {', '.join(near)} and others.")


def _cells(chosen: list[_Choice]) -> Iterator[NotebookNode]:
    """A sheet's set-up comes again after another's tasks, which may give its names other values."""
    titles: dict[str, _Choice] = {}
    for choice in chosen:
        if (twin := titles.setdefault(choice.section.heading.cell.title, choice)) is not choice:
            raise ValueError(f"{twin.id} and {choice.id} have one title. Start with one of them.")
    labels: set[str] = set()
    for source, run in groupby(chosen, lambda choice: choice.source):
        new = {c.number: n for n, c in enumerate(chosen, 1) if c.source is source}
        these = list(run)
        if notes := _notes(source, new):
            whom = tasks([new[choice.number] for choice in these])
            yield new_markdown_cell(f"## Before {whom}\n\n{notes}")
        given = [entry for entry in source.opening if entry.cell.is_code]
        yield from (_copy(entry, labels) for entry in given)
        for choice in these:
            below = choice.section.below
            helpers = _helpers(choice, given, chosen)
            for entry in (choice.section.heading, *helpers, *below):
                node = _copy(entry, labels)
                if not entry.cell.is_code:
                    node.source = renumbered(node.source, choice.number, new, source.name)
                if entry is choice.section.heading:
                    node.source = re.sub(r"\d+", str(new[choice.number]), node.source, count=1)
                yield node
            given += helpers + below


def _notes(source: _Source, new: dict[int, int]) -> str:
    """What the sheet's opening says that still holds: its conventions, and its credits."""
    texts = [
        e.cell.source for e in source.opening if not (e.cell.is_code or e.node.metadata.get("tags"))
    ]
    paragraphs = []
    for paragraph in "\n\n".join(texts).split("\n\n"):
        sentences = re.split(r"(?<=\w[.?]) (?=[A-Z`])", paragraph)
        kept = " ".join(one for one in sentences if not _OF_THE_WHOLE.search(one))
        is_about_others = (numbers := mentioned(kept, 0)) and not numbers & new.keys()
        if kept and not is_about_others and not re.search(r"^# |It has [\d.]+ point", paragraph):
            paragraphs.append(renumbered(kept, 0, new, None))
    return "\n\n".join(paragraphs)


def _helpers(choice: _Choice, given: list[Entry], chosen: list[_Choice]) -> list[Entry]:
    """The cells of earlier tasks that define what this one uses. It cannot do without an answer."""
    earlier = choice.source.sections[: choice.source.sections.index(choice.section)]
    setup = {name for entry in choice.source.opening for name in entry.cell.names.defined}
    wanted: set[str] = set()
    for entry in reversed(choice.section.below):
        wanted = wanted - entry.cell.names.defined | entry.cell.names.needed
    wanted -= {
        name
        for entry in choice.section.shown
        if entry.is_answer
        for name in entry.cell.names.defined
    }
    helpers: list[Entry] = []
    for section, entry in reversed([(one, entry) for one in earlier for entry in one.shown]):
        is_students = entry.is_answer or entry.is_test
        used = entry.cell.names.defined & (wanted - setup if is_students else wanted)
        wanted -= used
        if used and is_students:
            if section not in [other.section for other in chosen[: chosen.index(choice)]]:
                raise ValueError(
                    f"{choice.id} uses `{min(used)}` of {section.id}. Choose that first."
                )
        elif used and entry not in given:
            helpers.insert(0, entry)
            wanted |= entry.cell.names.needed
    return helpers


def _copy(entry: Entry, labels: set[str]) -> NotebookNode:
    """Its label becomes its id, which is how a task is told from a copy that is pasted later."""
    node, label = deepcopy(entry.node), entry.cell.label
    if not label or label in labels:
        label = f"{label}-{token_hex(2)}"
    labels.add(label)
    node.id = label if re.fullmatch(r"[\w-]{1,64}", label, re.ASCII) else token_hex(4)
    if entry.grading:
        node.metadata.nbgrader.grade_id = label
    if entry.cell.is_code:
        node.outputs, node.execution_count = [], None
    elif region := _unmarked_region(entry):
        text = "\n".join(line for piece in pieces(node.source) for line in piece.lines).strip()
        node.source = f"BEGIN {region}\n\n{text}\n\nEND {region}"
    return node


def _unmarked_region(entry: Entry) -> str:
    """JupyterLab hides metadata and comments, so an author could not tell what is withheld."""
    if is_explanation(entry.node):
        return GUIDE
    return SOLUTION if entry.is_answer and entry.regions == {""} else ""


def _loose_ends(chosen: list[_Choice], offered: dict[str, _Choice], folder: Path) -> Iterator[str]:
    """Of two tasks of which one speaks of the other, the later builds on the earlier."""
    for choice in chosen:
        for other in (c for c in offered.values() if c.source is choice.source):
            one_way, the_other = (
                b.number in mentioned(a.section.heading.cell.source, a.number)
                for a, b in [(choice, other), (other, choice)]
            )
            builds = other.number < choice.number and (one_way or the_other)
            if other not in chosen and (builds or one_way):
                how = "builds on" if builds else "speaks of"
                yield f"Note: {choice.id} {how} {other.id}, which is left out. Reword it."
            elif builds and chosen.index(other) > chosen.index(choice):
                yield f"Note: {choice.id} builds on {other.id}, which now comes after it."
        cells = [
            e.cell for e in (*choice.source.opening, choice.section.heading, *choice.section.below)
        ]
        for name in data_files(cells, choice.source.path.parent):
            if not (folder / name).exists():
                yield f"Note: {choice.id} needs {choice.source.path.parent / name}. Copy it here."
