"""One run of a student's program with some tests, which starts again if the kernel is lost."""

from base64 import b64encode
from collections.abc import Mapping
from itertools import takewhile
from math import ceil
from pathlib import Path
from time import monotonic
from typing import Any

from hdcourse.running.examiner import Reply
from hdcourse.running.kernel import Kernel, KernelFailure, new_kernel
from hdcourse.running.program import Step, program_of
from hdcourse.running.sandbox import Sandbox
from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell, Unusable
from hdcourse.submissions.sheets import Task

_SETUP_SECONDS = 120
TIMEOUTS_IN_ALL = 20

Replies = dict[Cell | Step, Reply]  # to the student's cells, the tests, and the sheet's own steps


class _KernelLost(Exception):
    pass


class Sitting:
    def __init__(
        self,
        work: Work,
        tests: Mapping[Task, list[Cell]],
        files: Mapping[str, Path],
        timeout: float,
        lost: Replies | None = None,
        literal: bool = False,
    ) -> None:
        """`files` are for the tests alone. `lost` has the cells that have cost a kernel before.

        A `literal` run is Jupyter's: no cell is moved up, and an error ends its cell.
        """
        self._work, self._tests, self._files, self._timeout = work, tests, files, timeout
        self._program, self._literal = program_of(work, literal), literal
        self._seconds_left = TIMEOUTS_IN_ALL * timeout
        self.replies = dict(lost or {})
        self.tasks = [step for step in self._program if isinstance(step, Task)]
        self.cells = [s.cell for s in self._program if isinstance(s, Step) and s.action == "run"]

    async def complete(self, sandbox: Sandbox) -> None:
        while True:
            async with new_kernel(sandbox, self._work.sheet.files) as kernel:
                try:
                    return await self._sit(kernel)
                except _KernelLost:
                    continue

    def reply(self, cell: Cell | Step | None) -> Reply:
        return self.replies.get(cell, Reply()) if cell else Reply()

    def passed(self, test: Cell) -> bool:
        return test in self.replies and self.replies[test].passed

    def score(self, task: Task) -> tuple[bool, float]:
        """Whether it passed, and the points of the parts that did."""
        parts = sum(part.points for part in task.parts if self.passed(part.test))
        return all(map(self.passed, self._tests[task])), parts

    def took_liberties(self) -> bool:
        """Whether a literal run would have gone otherwise."""
        went_on = any(reply.went_on for reply in self.replies.values())
        return went_on or self._program != program_of(self._work, literal=True)

    def used_by(self, task: Task) -> set[str]:
        """Its answer's and its tests' names, and those of the functions that they call."""
        cells = [*self._work.answers[task.id], *self._tests[task]]
        used, waiting = set[str](), [name for cell in cells for name in cell.names.needed]
        while waiting:
            if (name := waiting.pop()) not in used:
                used.add(name)
                waiting += self._work.functions.get(name, ())
        return used

    def lost_cells(self) -> Replies:
        return {cell: self.replies[cell] for cell in self.cells if self.reply(cell).fatal}

    def setup_faults(self) -> list[str]:
        return [_fault(reply) for reply in self._setup_replies() if not reply.passed]

    def overruled(self) -> set[str]:
        """The set-up's names that the student had rebound when a later set-up cell used them."""
        return {name for reply in self._setup_replies() for name in reply.replaced}

    def _setup_replies(self) -> list[Reply]:
        return [reply for step, reply in self.replies.items() if isinstance(step, Step)]

    async def _sit(self, kernel: Kernel) -> None:
        """Go as far as this kernel lasts. A step that cost an earlier kernel is left out."""
        opening = await self._open(kernel)
        for step in self._program[opening:]:
            if isinstance(step, Task):
                await self._test(kernel, step)
            elif not self.reply(key := step.cell if step.action == "run" else step).fatal:
                await self._step(kernel, key, step.action, step.cell.source, *step.rest)

    async def _open(self, kernel: Kernel) -> int:
        """Run and count the set-up cells above the first task, which no student can spoil."""
        files = {name: b64encode(path.read_bytes()).decode() for name, path in self._files.items()}
        lifetime = ceil(min(3 * _SETUP_SECONDS + self._seconds_left + 2 * self._timeout, 1e6))
        sheet = self._work.sheet
        opening = list(takewhile(lambda step: isinstance(step, Cell), sheet.steps))
        tasks = [task.id for task in sheet.tasks]
        calls: list[tuple[Any, ...]] = [("prepare", tasks, files, lifetime, self._literal)]
        for call in calls + [("set_up", cell.source) for cell in sheet.setup[: len(opening)]]:
            if not (reply := await kernel.step(_SETUP_SECONDS, *call)).passed:
                raise KernelFailure(f"The set-up of {sheet.name} {_fault(reply)}.")
        await kernel.keep_bytecode()
        return len(opening)

    async def _test(self, kernel: Kernel, task: Task) -> None:
        if any(self.reply(cell).stop for cell in self._work.answers[task.id]):
            return
        used = sorted(self.used_by(task))
        for test in (test for test in self._tests[task] if test not in self.replies):
            source = self._work.sheet.runnable[test]
            await self._step(kernel, test, "test", source, task.id, sorted(task.names), used)

    async def _step(self, kernel: Kernel, key: Cell | Step, *call: Any) -> None:
        if self._seconds_left < 0:
            limit = TIMEOUTS_IN_ALL * self._timeout
            raise Unusable("too slow", f"The notebook ran for more than {limit:g} s in all.")
        start, is_ours = monotonic(), isinstance(key, Step)
        self.replies[key] = await kernel.step(_SETUP_SECONDS if is_ours else self._timeout, *call)
        self._seconds_left -= 0 if is_ours else monotonic() - start
        if self.replies[key].fatal:
            raise _KernelLost


def _fault(reply: Reply) -> str:
    return reply.stop or f"raised {reply.error}"
