"""Examines students' work. It remembers outcomes, and blames no student for a faulty test."""

import asyncio
import json
import sys
from dataclasses import asdict
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from hdcourse.running.exam import Outcome, examine
from hdcourse.running.kernel import KernelFailure
from hdcourse.running.program import Step, program_of
from hdcourse.running.sandbox import Sandbox
from hdcourse.submissions.answers import Work, find_work
from hdcourse.submissions.cells import Unusable
from hdcourse.submissions.sheets import Sheet

_PACKAGE = Path(__file__).parents[1]


class Runner:
    def __init__(self, cache: Path, timeout: float, sandbox: Sandbox) -> None:
        self._cache, self._timeout, self._sandbox = cache, timeout, sandbox
        self._trials: dict[Sheet, asyncio.Task[Outcome]] = {}

    async def outcome(self, work: Work) -> Outcome:
        """Each outcome is saved as it comes, which is what lets an interrupted run resume."""
        if not work.tested_after:
            return Outcome()
        solution = [cell.source for cell in work.sheet.solution]
        files = work.sheet.files | work.sheet.hidden_files
        solution += [f"{path.stat().st_size} {path.stat().st_mtime_ns}" for path in files.values()]
        again = [step for one in work.rounds() for step in program_of(work.retested(one))]
        program = [
            [step.action, step.cell.source, *step.rest]
            if isinstance(step, Step)
            else [cell.source for cell in work.answers[step.id]]
            for step in program_of(work) + program_of(work, literal=True) + again
        ]
        tested: list[object] = [task.id for task in work.tested_after]
        for task, retests in work.retests.items():  # a remark may name both cells
            first = work.numbers[work.tested_after[task]]
            tested += [(task.id, first, work.numbers[cell], counts) for cell, counts in retests]
        saved = self._cache / _digest(
            [self._setting, self._sandbox.confines, solution, program, tested]
        )
        try:
            return Outcome(**json.loads(saved.read_bytes()))
        except (FileNotFoundError, ValueError):  # or cut short as it was written
            pass
        try:
            outcome = await examine(work, self._timeout, self._sandbox)
        except KernelFailure as failure:
            await self._prove(work.sheet)
            raise Unusable("error", f"{failure} Run the command again.") from None
        if outcome.messages or outcome.changed:
            outcome.remarks += outcome.remarks_on_changes(await self._prove(work.sheet))
        if not outcome.by_machine:
            saved.write_text(json.dumps(asdict(outcome)))
        return outcome

    @cached_property
    def _setting(self) -> str:
        """An outcome holds only for this code, and for the libraries that are installed now."""
        sources = [path.read_text("utf-8") for path in sorted(_PACKAGE.rglob("[!.]*.py"))]
        libraries = sorted(one.name for place in sys.path for one in Path(place).glob("*.*-info"))
        return _digest([sources, libraries, sys.version, self._timeout])

    async def _prove(self, sheet: Sheet) -> Outcome:
        """Before a student loses a point, the tests must prove passable on this machine today."""
        if sheet not in self._trials:
            self._trials[sheet] = asyncio.create_task(self._try_solution(sheet))
        return await self._trials[sheet]

    async def _try_solution(self, sheet: Sheet) -> Outcome:
        work = find_work(sheet.solution, sheet)
        hint = " If it needs your files or the network, see --no-sandbox." * self._sandbox.confines
        try:
            outcome = await examine(work, self._timeout, self._sandbox)
        except KernelFailure as failure:
            raise ValueError(f"No marks were written. {failure}{hint}") from None
        except Unusable as problem:
            raise ValueError(f"The solution of {sheet.name} does not run. {problem}") from None
        for task, message in outcome.messages.items():
            raise ValueError(
                f"The solution itself fails {task}, so no marks were written. Mend it, or "
                f'raise --timeout. A student would have been told: "{message}"{hint}'
            )
        return outcome


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()
