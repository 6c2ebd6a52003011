"""A code cell as Python, and the names that it defines and needs."""

import ast
import builtins
import dis
import re
import warnings
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

BROKEN_CODE = SyntaxError, ValueError, RuntimeError, MemoryError  # what parsing a cell may raise

# These magics only watch the code that they run, and IPython would hide that code in a string.
_WATCHING_CELL = re.compile(r"(?m)^[ \t]*%%(time|capture|prun)\b.*")
_WATCHING_LINE = re.compile(r"(?m)^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+")

# Of reading a student's code, such as a remark on a backslash.
warnings.filterwarnings("ignore", module="<cell>")


class Names(NamedTuple):
    defined: set[str]
    needed: set[str]  # from other cells
    builtin: set[str]  # needed too, but Python supplies them


def parse(source: str) -> ast.Module:
    unwatched = _WATCHING_LINE.sub(r"\1", _WATCHING_CELL.sub("", source))
    return ast.parse(TransformerManager().transform_cell(unwatched), "<cell>")


@lru_cache(1000)
def statements_in(source: str) -> tuple[str, ...]:
    """Each in one standard layout, without comments. Broken code counts as one statement.

    >>> statements_in("import os, math  # both\\nx=1")
    ('import os', 'import math', 'x = 1')
    """
    found: list[ast.stmt] = []
    try:
        for statement in parse(source).body:
            match statement:
                case ast.Import(names):
                    found += [ast.Import([name]) for name in names]
                case ast.ImportFrom(module, names, level):
                    found += [ast.ImportFrom(module, [name], level) for name in names]
                case _:
                    found.append(statement)
        return tuple(map(ast.unparse, found))
    except BROKEN_CODE:
        return (source,)


@lru_cache(1000)
def names_in(source: str) -> Names:
    """Broken code has none. This reads bytecode, since symtable may refuse a top-level await."""
    try:
        top = compile(parse(source), "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except BROKEN_CODE:
        return Names(set(), set(), set())
    defined, needed, scopes = set[str](), set[str](), [top]
    for scope in scopes:
        scopes += [inner for inner in scope.co_consts if isinstance(inner, CodeType)]
        for step in dis.get_instructions(scope):
            if step.opname in ("STORE_NAME", "STORE_GLOBAL") and scope is top:
                defined.add(step.argval)
            elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in defined:
                needed.add(step.argval)
    builtin = needed & vars(builtins).keys()
    return Names(defined - {"__doc__"}, needed - builtin, builtin)
