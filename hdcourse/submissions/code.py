"""A code cell as Python, and the names that it defines and needs."""

import ast
import builtins
import dis
import re
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

BROKEN_CODE = SyntaxError, ValueError, RuntimeError, MemoryError  # what parsing a cell may raise

# These magics only watch the code that they run, and IPython would hide that code in a string.
_WATCHING_CELL = re.compile(r"(?m)^[ \t]*%%(time|capture|prun)\b.*")
_WATCHING_LINE = re.compile(r"(?m)^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+")


class Names(NamedTuple):
    defined: set[str]
    needed: set[str]  # from other cells
    hollow: set[str]  # defined, but only as `...`, None, or a function that does nothing


def parse(source: str) -> ast.Module:
    unwatched = _WATCHING_LINE.sub(r"\1", _WATCHING_CELL.sub("", source))
    return ast.parse(TransformerManager().transform_cell(unwatched), "<cell>")


def statements_in(source: str) -> Iterator[ast.stmt]:
    """`import torch, math` counts as two."""
    for statement in parse(source).body:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([one]), statement) for one in statement.names)
        else:
            yield statement


def names_in(source: str) -> Names:
    """Broken code has none. This reads bytecode, since symtable may refuse a top-level await."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = parse(source)
            top = compile(tree, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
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
    return Names(defined - {"__doc__"}, needed - vars(builtins).keys(), _hollow(tree))


def names_inside(source: str) -> dict[str, set[str]]:
    """What each of a cell's functions and classes needs."""
    kinds = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
    try:
        found = [statement for statement in parse(source).body if isinstance(statement, kinds)]
        return {one.name: names_in(ast.unparse(one)).needed for one in found}
    except BROKEN_CODE:
        return {}


def is_same_code(one: str, other: str) -> bool:
    """Apart from comments and spacing."""
    try:
        return ast.dump(parse(one)) == ast.dump(parse(other))
    except BROKEN_CODE:
        return False


def assertions_in(source: str) -> set[str]:
    """Its asserts, and its calls of `check` and of functions such as `assert_allclose`."""
    try:
        return {ast.unparse(node) for node in ast.walk(parse(source)) if _asserts(node)}
    except BROKEN_CODE:
        return set()


def _asserts(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)):
            return name == "check" or name.startswith("assert")
    return isinstance(node, ast.Assert)


def _hollow(tree: ast.Module) -> set[str]:
    hollow: set[str] = set()
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            names, parts = {statement.name}, statement.body
        else:
            stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            names, parts = {n.id for n in stored if isinstance(n.ctx, ast.Store)}, [statement]
        hollow = hollow | names if all(map(_does_nothing, parts)) else hollow - names
    return hollow


def _does_nothing(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Raise() | ast.Expr(ast.Constant()) | ast.Return(None):
            return True
        case ast.Assign(_, ast.Constant(value)) | ast.Return(ast.Constant(value)):
            return value is None or value is ...
    return False
