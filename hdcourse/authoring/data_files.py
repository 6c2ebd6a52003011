"""The files beside a solution that its cells name."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from hdcourse.submissions.cells import Cell
from hdcourse.submissions.code import parse

MAX_BYTES = 20_000_000  # in all; each student's kernel gets a copy

_STRING = re.compile(r"""(?=(["'])([^"'\n]{1,255})\1)""")
_LINK = re.compile(r"""(\]\(<?|src=["'])([^"'()<>\n]{1,255})""")
_SAVES = re.compile(r"save\w*|to_\w+|write\w*|dump")
_WRITING_MODE = re.compile(r"[wax][bt]?\+?")


def named(cells: Iterable[Cell], folder: Path) -> set[Path]:
    """The files that exist, of those in a string of the code or in a link of the text."""
    names = {
        name if cell.is_code else unquote(name)
        for cell in cells
        for _, name in (_STRING if cell.is_code else _LINK).findall(cell.source)
    }
    found = {Path(name) for name in names if os.path.isfile(folder / name)}
    return {path for path in found if path.suffix != ".ipynb"}


def _written(cell: Cell) -> Iterator[Path]:
    """The strings that a saving call gets, as they are or in a `Path`."""
    with suppress(SyntaxError):
        for call in ast.walk(parse(cell.source if cell.is_code else "")):
            if isinstance(call, ast.Call):
                given = [*call.args, *(keyword.value for keyword in call.keywords)]
                strings = list(filter(None, map(_string, given)))
                name = ast.unparse(call.func).rpartition(".")[2]
                modes = list(filter(_WRITING_MODE.fullmatch, strings))
                if _SAVES.fullmatch(name) or (name == "open" and modes):
                    owner = _string(getattr(call.func, "value", None))
                    yield from map(Path, [owner] if owner else strings)


def _string(node: ast.expr | None) -> str:
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.Call(ast.Name("Path") | ast.Attribute(attr="Path"), [argument]):
            return _string(argument)
    return ""


def is_inside(path: Path) -> bool:
    return not path.anchor and ".." not in path.parts


def data_files(cells: list[Cell], folder: Path) -> dict[str, Path]:
    """Not what the notebook saves, which is left from the author's run and may be an answer."""
    paths = sorted(filter(is_inside, named(cells, folder).difference(*map(_written, cells))))
    if sum((folder / path).stat().st_size for path in paths) > MAX_BYTES:
        raise ValueError(
            f"its files ({', '.join(map(str, paths))}) are over {MAX_BYTES // 10**6} MB in all."
        )
    return {path.as_posix(): folder / path for path in paths}
