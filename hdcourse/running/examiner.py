"""Runs inside a student's kernel. The grader calls one method of `Examiner` for each step.

This keeps accidents and easy cheats from earning or costing points. `sandbox` guards the machine.
"""

import ast
import builtins
import faulthandler
import io
import sys
from base64 import b64decode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from inspect import CO_COROUTINE
from pathlib import Path
from traceback import walk_tb
from typing import Any, NoReturn

import numpy as np

from hdcourse.running.contents import Contents
from hdcourse.running.given import Names, Setup
from hdcourse.submissions.cells import printable
from hdcourse.submissions.code import names_in, parse, statements_in
from hdteach.checks.judging import registry
from hdteach.checks.judging.verdicts import Verdict

MAX_OUTPUT = 10_000_000  # characters in one step
_MESSAGE_LENGTH = 2000


@dataclass
class Reply:
    """How a step went."""

    stop: str = ""  # the limit that was hit, worded to follow "Your code"
    error: str = ""  # the first thing that was raised
    objections: list[str] = field(default_factory=list)  # each verdict other than correct
    line: str = ""  # the test's assert that failed; for no student
    lacks: list[str] = field(default_factory=list)  # modules that could not be imported
    replaced: list[str] = field(default_factory=list)  # set-up names that the student has rebound
    changed: list[str] = field(default_factory=list)  # set-up objects changed in place
    by_machine: bool = False  # another machine, or another day, might not fail so
    fatal: bool = False  # the kernel cannot be used again
    skipped: bool = False  # a shell line was not run
    went_on: bool = False  # lines below an error were run, which Jupyter would not have done

    @property
    def passed(self) -> bool:
        return not (self.stop or self.error or self.objections)


class Stop(BaseException):
    """Not an Exception, so that a check or a student's `except Exception` lets it through."""


class _Output(io.TextIOBase):
    """Counts what is printed, and keeps none of it."""

    encoding = "utf-8"
    size = 0

    def write(self, text: str) -> int:
        self.size += len(text)
        if self.size > MAX_OUTPUT:
            raise Stop("printed without end")
        return len(text)


class Examiner:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._student: Names = shell.user_ns
        self._shells_own = dict(self._student)
        self._sheet: Names = {}  # where the set-up and the tests run
        self._setup = Setup(self._sheet, self._student)
        self._judges: Names = {}  # the set-up's
        self._given: dict[str, tuple[Names, Names]] = {}  # its names and judges, above each task
        self._hidden_files: dict[Path, bytes] = {}
        self._guarded: list[tuple[Any, Names]] = []
        self._reply = Reply()
        self._literal = False
        shell.display_pub.publish = lambda data, *_, **__: print(*map(str, data.values()))
        shell.system = self._skip

    async def step(self, action: str, *arguments: Any) -> Reply:
        """Call a method, and say how it went."""
        self._reply = reply = Reply()
        sys.stdout = sys.stderr = _Output()
        # IPython's own exit would return, and end the kernel during some later step.
        self._student.update(input=_ask, exit=sys.exit, quit=sys.exit)
        try:
            await getattr(self, action)(*arguments)
        except Stop as reason:
            reply.stop = str(reason)
        except SystemExit:
            reply.stop = "called exit()"
        except BaseException as error:
            self._note(error)
        sys.stdout = sys.stderr = _Output()
        with suppress(Exception):  # most sheets never import it
            sys.modules["matplotlib.pyplot"].close("all")  # as a notebook does after each cell
        return reply

    async def prepare(
        self, tasks: list[str], files: dict[str, str], seconds: int, literal: bool = False
    ) -> None:
        """The files, in base64, are for the hidden tests. If `literal`, an error ends its cell."""
        self._literal = literal
        # This ends a busy kernel on any system, even if the grader was killed.
        faulthandler.dump_traceback_later(seconds, file=2, exit=True)
        self._hidden_files = {Path(name): b64decode(content) for name, content in files.items()}
        for task in tasks:
            registry.load_judges(task)
        self._guard()

    async def set_up(self, source: str) -> None:
        """Run one of the sheet's own cells, on the names that the earlier ones left."""
        before = self._shells_own | self._setup.names | self._setup.variables(self._student)
        needed = names_in(source).needed
        changed = self._setup.changed(needed)
        self._reply.replaced = [name for name in self._setup.replaced() if name in needed]
        _refill(self._sheet, before)
        _refill(registry.notebook_judges, self._judges)
        self._undo_patches()
        await self._run_each(statements_in(source), self._sheet)
        bound = {n: value for n, value in self._sheet.items() if before.get(n, self) is not value}
        self._setup.take(source, bound, changed)
        self._judges = dict(registry.notebook_judges)
        self._guard()

    async def reach(self, stub: str, task: str, *changes: str) -> None:
        """Note what a task is given, and fill in from its blank what the student has left out."""
        self._given[task] = self._setup.names, self._judges
        self._setup.give_up(changes)
        self._shell.history_manager.input_hist_raw.insert(0, stub)
        own, lacking = dict(self._student), names_in(stub).defined - self._student.keys()
        for statement in statements_in(stub) if lacking else ():
            if lacking & names_in(ast.unparse(statement)).defined:
                with suppress(Exception):  # a blank answer may well raise
                    await self._execute([statement], self._student)
        self._student.update(own)

    async def run(self, source: str, *originals: str) -> None:
        """Run a student's cell, less what it has of these set-up cells, which have been run."""
        self._shell.history_manager.input_hist_raw.append(source)  # where a check looks for slips
        statements = (
            self._setup.own_statements(source, originals) if originals else statements_in(source)
        )
        await self._run_each(statements, self._student)

    async def test(self, source: str, task: str, answer_names: list[str], used: list[str]) -> None:
        """Run a test on the student's answers and the set-up's names, and undo what it changes."""
        given, judges = self._given.get(task, (self._setup.names, self._judges))
        given = given | self._setup.variables(self._student)
        variables = dict(self._student)
        answers = {name: variables[name] for name in answer_names if name in variables}
        unshadowed = {name: v for name, v in variables.items() if not hasattr(builtins, name)}
        self._reply.replaced = [name for name in self._setup.replaced() if name not in answers]
        self._undo_patches()
        self._reply.changed = sorted(self._setup.changed(set(used)))
        _refill(self._sheet, unshadowed | self._shells_own | given | answers)
        _refill(registry.notebook_judges, judges)
        contents = Contents([*given.values(), *answers.values()])
        registry.listeners[:] = [self._hear]
        try:
            with _placed(self._hidden_files):
                await self._execute(parse(source).body, self._sheet)
        except AssertionError as error:
            self._reply.objections.append(_brief(error) or "The check fails.")
            self._reply.line = _brief(_line_of(error, parse(source)))
        finally:
            registry.listeners.clear()
            contents.restore()
            _refill(self._student, variables)
        if self._undo_patches():
            raise Stop("changed a function that the tests use")

    async def _run_each(self, statements: Iterable[ast.stmt], names: Names) -> None:
        """A line that fails here may have worked on the student's machine, so the rest go on."""
        for statement in statements:
            if names is self._student:
                if self._reply.error and self._literal:
                    return
                self._reply.went_on = bool(self._reply.error)
                _refill(self._sheet, names)  # for set-up methods, and functions with a `global`
            before = self._setup.variables(self._sheet)
            try:
                await self._execute([statement], names)
            except Exception as error:
                self._note(error)
            after = self._setup.variables(self._sheet)
            names.update({n: one for n, one in after.items() if before.get(n, self) is not one})

    async def _execute(self, statements: list[ast.stmt], names: Names) -> None:
        # The shell's compiler remembers a `from __future__ import`, as in a notebook.
        with self._shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            code = self._shell.compile(ast.Module(statements, []), "<cell>", "exec")
        result = eval(code, names)
        if code.co_flags & CO_COROUTINE:
            await result

    def _skip(self, command: str) -> None:
        """`!pip install` would change the instructor's Python. A missing library has its remark."""
        self._reply.skipped |= "install" not in command

    def _hear(self, verdict: Verdict) -> None:
        if not verdict.correct:
            start = "Not attempted. " if verdict.state == "not attempted" else ""
            self._reply.objections.append(_brief(start + verdict.advice))
        if verdict.error:
            self._suspect_the_machine(verdict.error)

    def _note(self, error: BaseException) -> None:
        self._reply.error = self._reply.error or _brief(f"{type(error).__name__}: {error}")
        self._suspect_the_machine(error)

    def _suspect_the_machine(self, error: BaseException) -> None:
        self._reply.by_machine |= isinstance(error, ImportError | OSError | MemoryError)
        if isinstance(error, MemoryError):
            self._reply.stop = "used too much memory"
        if isinstance(error, ModuleNotFoundError) and error.name:
            self._reply.lacks.append(_brief(error.name))

    def _guard(self) -> None:
        """Note what the tests rely on, while it is as the sheet has it."""
        ours = [module for name, module in sys.modules.items() if name.startswith("hdteach")]
        members = (value for module in ours for value in vars(module).values())
        classes = {v for v in members if isinstance(v, type) and v.__module__.startswith("hdteach")}
        self._guarded = [
            (owner, {name: value for name, value in vars(owner).items() if callable(value)})
            for owner in (*ours, *classes, np, np.linalg, np.testing, builtins)
        ]

    def _undo_patches(self) -> bool:
        patched = [
            (owner, name, value)
            for owner, saved in self._guarded
            for name, value in saved.items()
            if vars(owner).get(name) is not value
        ]
        for patch in patched:
            setattr(*patch)
        return bool(patched)


def _line_of(error: AssertionError, test: ast.Module) -> str:
    """The test's own assert that raised it, if one did."""
    lines = [line for _, line in walk_tb(error.__traceback__)]
    asserts = (node for node in ast.walk(test) if isinstance(node, ast.Assert))
    start = lines[2] if len(lines) > 2 else 0  # below `test` and `_execute`
    return next((ast.unparse(a) for a in asserts if a.lineno <= start <= (a.end_lineno or 0)), "")


@contextmanager
def _placed(files: dict[Path, bytes]) -> Iterator[None]:
    """A hidden test's files are there only while it runs."""
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    try:
        yield
    finally:
        for path in files:
            with suppress(OSError):  # Windows keeps a file that is open
                path.unlink()


def _brief(message: object) -> str:
    text = printable(str(message)).strip()
    return text[:_MESSAGE_LENGTH] + "…" * (len(text) > _MESSAGE_LENGTH)


def _refill(names: Names, values: Names) -> None:
    """In place, since functions keep hold of the dictionary in which they were defined."""
    names.clear()
    names.update(values)


def _ask(*_: Any) -> NoReturn:
    raise Stop("waited for input()")
