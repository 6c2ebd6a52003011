"""What a sheet's set-up cells have made. The student's code and the tests share its objects."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import update_wrapper
from types import FunctionType
from typing import Any

from hdcourse.running.contents import Contents, is_same
from hdcourse.submissions.code import names_in, parse, statements_in

Names = dict[str, Any]


class Setup:
    """A cell is run once for both, so that they agree on its classes and its random draws."""

    def __init__(self, sheet: Names, student: Names) -> None:
        self._sheet, self._student = sheet, student
        self.names: Names = {}  # as the cells bound them, whatever the student has bound since
        self._handed: Names = {}
        self._as_made: dict[str, Contents] = {}
        self._made_by: dict[str, set[str]] = {}  # a cell's names, even those of an `import *`
        self._variables: set[str] = set()  # shared with the student, such as a global counter
        self._given_up: set[str] = set()

    def take(self, source: str, bound: Names, changed: set[str]) -> None:
        """After a cell has run. The student's code had `changed` these names before it did."""
        declared = (node for node in ast.walk(parse(source)) if isinstance(node, ast.Global))
        self._variables.update(name for node in declared for name in node.names)
        handed = {name: self._for_student(value) for name, value in bound.items()}
        own = self._rebound() - self._variables
        self._handed |= handed
        self._made_by[source] = (
            names_in(source).defined | self._made_by.get(source, set()) | set(bound)
        )
        self._hand_over(name for name in handed if name not in own)
        self.names = self.names | bound
        touched = self._reached(names_in(source).needed) - changed | bound.keys()
        self._as_made |= dict.fromkeys(touched, Contents(self.names[name] for name in touched))

    def own_statements(self, source: str, originals: Sequence[str]) -> Iterator[ast.stmt]:
        """Those that a student added to the set-up or changed in it, and any that use them.

        Each of the others hands over its names in its turn, as a line above may have bound them.
        """
        given = {ast.dump(statement) for one in originals for statement in statements_in(one)}
        made = {name for one in originals for name in self._made_by.get(one, ())}
        self._hand_over(made)
        changed: set[str] = set()
        for statement in statements_in(source):
            names, is_given = names_in(ast.unparse(statement)), ast.dump(statement) in given
            if is_given and not changed & names.needed:
                changed -= names.defined
                self._hand_over(names.defined)
                continue
            changed |= names.defined
            if not (is_given and isinstance(statement, ast.ClassDef)):  # or isinstance would fail
                yield statement
            self._hand_over(made - self._student.keys())  # after a `%reset`, say

    def give_up(self, names: Iterable[str]) -> None:
        """A task asks to change these objects, so from here on the student's versions count."""
        self._given_up.update(names)
        self._variables |= self._given_up

    def variables(self, among: Names) -> Names:
        return {name: among[name] for name in self._variables & among.keys()}

    def replaced(self) -> list[str]:
        """The set-up's names to which the student has given other values."""
        rebound = self._rebound() & self._handed.keys() - self._variables
        return [name for name in rebound if not is_same(self._student[name], self._handed[name])]

    def changed(self, used: set[str]) -> set[str]:
        """Those of these objects of the set-up that the student's code has changed in place."""
        kept = self._reached(used) - self._given_up
        return {name for name in kept if self._as_made[name].has_changed(self.names[name])}

    def _hand_over(self, names: Iterable[str]) -> None:
        self._student.update({name: self._handed[name] for name in names if name in self._handed})

    def _rebound(self) -> set[str]:
        return {n for n, value in self._student.items() if self._handed.get(n, self) is not value}

    def _reached(self, names: set[str]) -> set[str]:
        """Also the variables of the set-up's functions among them."""
        found = list(names & self.names.keys())
        for name in found:
            if self._is_ours(function := self.names[name]):
                found += (self.names.keys() & function.__code__.co_names) - set(found)
        return set(found)

    def _for_student(self, value: Any) -> Any:
        """As in a notebook, a function sees the student's variables, and a test's does not."""
        if not self._is_ours(value) or self._variables.intersection(value.__code__.co_names):
            return value
        parts = value.__code__, self._student, None, value.__defaults__, value.__closure__
        twin = FunctionType(*parts)
        twin.__kwdefaults__ = value.__kwdefaults__
        update_wrapper(twin, value)
        twin.__dict__ = value.__dict__  # it may count its calls there
        return twin

    def _is_ours(self, value: Any) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is self._sheet
