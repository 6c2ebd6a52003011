"""What sets or changes a variable. A test runs alone, so it needs such lines of earlier tests."""

import ast
import re
from collections.abc import Iterator

from hdcourse.submissions.code import names_in, parse

_TESTING = re.compile(r"(\w+\.)*(assert\w*|check|require\w*)")
_CHANGING = re.compile(
    r"add\w*|append|clear|extend|fill|fit|insert|pop|remove\w*|reverse|sort|update"
)


def preparation(names: set[str], above: str) -> str:
    """What sets or changes these names, less its tests, whose failure is paid for elsewhere."""
    needed, kept, tree = set(names), [], parse(above)
    _WithoutTests().visit(tree)
    for statement in reversed(tree.body):
        source = ast.unparse(statement)
        own = names_in(source)
        if needed & {*own.defined, *_changed(statement)}:
            needed |= own.needed
            kept.append(source)
    return "".join(f"{source}\n" for source in reversed(kept))


def surely_changed(source: str) -> set[str]:
    """The v of `v[0] = 1`, `v.sort()` and `v = v[1:]`, outside any function."""
    names = names_in(source)
    changed = names.defined & names.needed
    nodes: list[ast.AST] = [parse(source)] if names.needed else []  # broken code needs none
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Lambda():
                continue
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                changed.add(_root(node))
            case ast.Expr(ast.Call(ast.Attribute(owner, method), _, options)):
                if _CHANGING.fullmatch(method) or any(one.arg == "inplace" for one in options):
                    changed.add(_root(owner))
        nodes += ast.iter_child_nodes(node)
    return changed & names.needed


class _WithoutTests(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> ast.AST:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return node
            case ast.Assert() | ast.Raise():
                return ast.Pass()
            case ast.Expr(ast.Call(function)) if _TESTING.fullmatch(ast.unparse(function)):
                return ast.Pass()
        return self.generic_visit(node)


def _changed(statement: ast.stmt) -> Iterator[str]:
    """The v of `v[0] = 1`, `v.append(1)` and `shuffle(v)`."""
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                yield _root(node)
            case ast.Expr(ast.Call(function, arguments)) if _root(function) != "print":
                yield from map(_root, [function] * isinstance(function, ast.Attribute) + arguments)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
