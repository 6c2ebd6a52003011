"""Runs inside a student's kernel, and tests a task when the notebook comes to its check.

The test runs in a fork, so the notebook goes on exactly as it would in Jupyter. This keeps
accidents and easy cheats from earning or costing points. `sandbox` guards the machine.
"""

import ast
import asyncio
import builtins
import multiprocessing
import os
import random
import shutil
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import walk_tb
from typing import Any, cast

import msgspec
import numpy as np
from IPython.core.getipython import get_ipython

from hdcourse.running.messages import (
    ENDED,
    PROBE,
    Event,
    Job,
    Ran,
    Sources,
    Test,
    Trial,
    obstacle_in,
)
from hdteach.checks.judging import registry
from hdteach.checks.judging.verdicts import Verdict

_MOST_TRIALS = 3  # at one place, which may be in a loop
_MESSAGE_LENGTH = 2000
_FILE = "<test>"


def install(job: bytes) -> None:
    setattr(builtins, PROBE, Probe(msgspec.json.decode(job, type=Job)))


class Probe:
    def __init__(self, job: Job) -> None:
        self._job, self._folder = job, Path.cwd()
        self._shell = cast(Any, get_ipython())
        self._visits = Counter[tuple[int, int]]()
        self._is_testing = False
        for test in job.tests:
            registry.load_judges(test.task)
        self._guarded = _functions()
        self._shell.events.register("post_run_cell", self._note_obstacle)

    def __call__(self, number: int, place: int) -> None:
        self._visits[number, place] += 1
        if self._is_testing or self._visits[number, place] > _MOST_TRIALS:
            return
        test, self._is_testing = self._job.tests[number], True
        try:
            with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                run = self._try_in_a_fork if self._job.forks else self._try
                self._send(run(test, Path(scratch)))
        finally:
            self._is_testing = False

    def list_sources(self) -> None:
        paths = (getattr(module, "__dict__", {}).get("__file__") for module in sys.modules.values())
        self._send(Sources([str(path) for path in paths if str(path).endswith(".py")]))

    def _note_obstacle(self, result: Any) -> None:
        """Only here is the error more than a name, and seen even under %%capture."""
        if self._shell.exit_now:  # after exit(), the kernel would run a few more cells
            self._send(Ran(obstacle=ENDED))
        elif error := result and (result.error_before_exec or result.error_in_exec):
            self._send(Ran(error=_described(error), obstacle=obstacle_in(error)))

    def _send(self, event: Event) -> None:
        kernel = self._shell.kernel
        kernel.session.send(kernel.iopub_socket, "hdteach", msgspec.to_builtins(event))

    def _try_in_a_fork(self, test: Test, scratch: Path) -> Trial:
        state, report = random.getstate(), scratch / "trial"

        def in_child() -> None:
            random.setstate(state)  # a fork reseeds it
            self._shell.display_pub.publish = lambda *_, **__: None
            report.write_bytes(msgspec.json.encode(self._try(test, scratch)))
            os._exit(0)

        child = multiprocessing.get_context("fork").Process(target=in_child)
        with warnings.catch_warnings(action="ignore"):  # the child needs none of the threads
            child.start()
        try:
            child.join(self._job.seconds)
            if child.is_alive():
                return Trial(test.task, obstacle=f"ran for more than {self._job.seconds:g} s")
        finally:
            child.kill()
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.json.decode(report.read_bytes(), type=Trial)
        return Trial(test.task, obstacle=ENDED)

    def _try(self, test: Test, scratch: Path) -> Trial:
        """A part is earned if none of its statements fails."""
        self._undo_patches()
        names, trial, failed = self._shell.user_ns, Trial(test.task), set[int]()
        trial.missing = [n for n in test.reads if n not in names and not hasattr(builtins, n)]
        trial.shadowed = [n for n in test.reads if n in names and hasattr(builtins, n)]
        with self._apart(scratch):
            self._restore_judges(test, names)
            for part, block in test.blocks:
                is_last = failed | {part} >= set(range(len(test.points)))
                if not self._passes(block, names, trial, goes_on=not is_last):
                    failed.add(part)
        if self._undo_patches():
            trial.obstacle = "changes a function that the tests use"
        earned = [points for part, points in enumerate(test.points) if part not in failed]
        trial.points, trial.passed = round(sum(earned), 6), not failed
        return trial

    def _passes(self, block: str, names: dict[str, Any], trial: Trial, goes_on: bool) -> bool:
        """If it `goes_on`, an error ends only its statement, since a later part needs the rest."""
        verdicts: list[Verdict] = []
        registry.listeners[:] = [verdicts.append]
        code, before = self._shell.transform_cell(block), len(trial.objections)
        for statement in ast.parse(code).body:
            try:
                _execute(statement, names)
            except BaseException as error:
                said = _described(error) if type(error) is not AssertionError else _brief(error)
                verdicts.append(Verdict("not yet", said or "The check fails."))
                trial.obstacle = trial.obstacle or obstacle_in(error)
                trial.line = trial.line or _line_of(error, code)
                if not goes_on:
                    break
        for verdict in (verdict for verdict in verdicts if not verdict.correct):
            start = "Not attempted. " * (verdict.state == "not attempted")
            trial.objections.append(_brief(start + verdict.advice))
            trial.obstacle = trial.obstacle or obstacle_in(verdict.error or Exception())
        registry.listeners.clear()
        return len(trial.objections) == before

    @contextmanager
    def _apart(self, scratch: Path) -> Iterator[None]:
        """In silence, and in a copy of the working folder that also has the hidden files."""
        copy, here = scratch / "work", Path.cwd()
        shutil.copytree(self._folder, copy, symlinks=True)
        if self._job.hidden:
            shutil.copytree(self._job.hidden, copy, dirs_exist_ok=True)
        with suppress(ValueError):
            here = copy / here.relative_to(self._folder)
        with (
            open(os.devnull, "w") as void,
            redirect_stdout(void),
            redirect_stderr(void),
            chdir(here),
        ):
            yield

    def _restore_judges(self, test: Test, names: dict[str, Any]) -> None:
        for task, judge in list(registry.notebook_judges.items()):
            if judge.__module__ == "__main__":
                del registry.notebook_judges[task]
        for name in {"check", "checking", "judge"} & names.keys() & set(test.reads):
            names[name] = getattr(registry, name)
        for statement in test.judges:
            with suppress(Exception):  # its check then fails, for want of a judge
                exec(statement, names)

    def _undo_patches(self) -> bool:
        patched = [one for one in self._guarded if vars(one[0]).get(one[1]) is not one[2]]
        for patch in patched:
            setattr(*patch)
        return bool(patched)


def _functions() -> list[tuple[Any, str, Any]]:
    """Those that tests rely on, each with its owner and name. Each cell gets a new `input`."""
    ours = [module for name, module in sys.modules.items() if name.startswith("hdteach")]
    members = (value for module in ours for value in vars(module).values())
    classes = {v for v in members if isinstance(v, type) and v.__module__.startswith("hdteach")}
    return [
        (owner, name, value)
        for owner in (*ours, *classes, np, np.linalg, np.testing, builtins)
        for name, value in vars(owner).items()
        if callable(value) and name != "input"
    ]


def _execute(statement: ast.stmt, names: dict[str, Any]) -> None:
    code = compile(ast.Module([statement], []), _FILE, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if waiting := eval(code, names):
        with ThreadPoolExecutor() as pool:  # this thread's event loop is the kernel's
            pool.submit(asyncio.run, waiting).result()


def _line_of(error: BaseException, code: str) -> str:
    lines = [n for frame, n in walk_tb(error.__traceback__) if frame.f_code.co_filename == _FILE]
    return _brief("".join(code.split("\n")[lines[-1] - 1 : lines[-1]])) if lines else ""


def _described(error: BaseException) -> str:
    return _brief(f"{type(error).__name__}: {error}")


def _brief(message: object) -> str:
    text = str(message).encode(errors="replace").decode().strip()
    return text[:_MESSAGE_LENGTH] + "…" * (len(text) > _MESSAGE_LENGTH)
