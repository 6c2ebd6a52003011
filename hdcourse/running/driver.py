"""*Restart and Run All*, with errors allowed. This is the program that the sandbox runs.

It reads a job, and writes a line of JSON for each cell and each test. The notebook runs in another
process, a plain ipykernel, whose own output is never passed on as it stands.
"""

import ast
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL
from time import monotonic

import msgspec
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from hdcourse.running.messages import ENDED, PROBE, Event, Job, Ran, Ready, Sources, Trial

_START_SECONDS, _SECONDS_TO_STOP = 120, 5
_MOST_PRINTED, _MOST_READ = 3000, 20_000_000  # characters of a cell


class Notebook:
    def __init__(self, job: Job, folder: Path) -> None:
        self._job, self._untested = job, {test.task for test in job.tests}
        # With no folders to search, the kernel is this Python's. A socket's path has to be short.
        where = {"transport": "ipc", "ip": "../kernel"} if os.name == "posix" else {}
        os.chdir(folder)
        self.manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **where)
        options = ["--HistoryManager.enabled=False"]
        self.manager.start_kernel(extra_arguments=options, stdout=DEVNULL, stderr=DEVNULL)
        self._client = self.manager.client()

    def run_all(self) -> None:
        """As far as the last check. A task whose check was not reached is tested at the end."""
        job = self._job
        self._client.start_channels(stdin=False, hb=False, control=False)
        self._client.wait_for_ready(_START_SECONDS)
        text = msgspec.json.encode(msgspec.structs.replace(job, cells=[]))
        start = f"__import__('hdcourse.running.probe', fromlist=['']).install({text!r})"
        if error := self._run(start, _START_SECONDS, silent=True).error:
            sys.exit(error)
        _tell(Ready())
        last = max((n for n, (code, _) in enumerate(job.cells) if PROBE in code), default=-1)
        for number, (code, seconds) in enumerate(job.cells):
            if number <= last or self._untested:
                _tell(self._run(code, seconds, number))
        for number, test in enumerate(job.tests):
            if test.task in self._untested:
                self._run(f"{PROBE}({number}, -1)", 2 * job.seconds, len(job.cells), silent=True)
        if job.lists_sources:
            self._run(f"{PROBE}.list_sources()", _START_SECONDS, silent=True)

    def _run(self, code: str, seconds: float, number: int = -1, silent: bool = False) -> Ran:
        request = self._client.execute(code, silent, allow_stdin=False, stop_on_error=False)
        ran, printed, size = Ran(), list[str](), 0
        deadline = monotonic() + seconds
        while True:
            if monotonic() > deadline:
                if ran.obstacle:
                    self._give_up(ran)
                ran.obstacle = f"ran for more than {seconds:g} s"
                self.manager.interrupt_kernel()
                deadline = monotonic() + _SECONDS_TO_STOP
            try:
                message = self._client.get_iopub_msg(timeout=0.1)
            except Empty:
                if not self.manager.is_alive():
                    self._give_up(Ran(obstacle=ENDED))
                continue
            kind, content = message["msg_type"], message["content"]
            is_ours = message["parent_header"].get("msg_id") == request
            if kind == "hdteach":
                self._hear(msgspec.convert(content, Event), ran, number)
            elif kind == "error":
                ran.error = (
                    ran.error or f"{content['ename']}: {content['evalue']}"[:_MOST_PRINTED].strip()
                )
            elif kind in ("stream", "execute_result") and size < _MOST_READ:
                printed.append(content.get("text") or f"{content['data'].get('text/plain', '')}\n")
                size += len(printed[-1])
            elif is_ours and content.get("execution_state") == "idle":
                break
        text = "".join(printed).encode(errors="replace").decode()
        ran.printed = text[:_MOST_PRINTED].strip()
        ran.error = ran.error.encode(errors="replace").decode().removeprefix("KeyboardInterrupt:")
        ran.praised = [line[-200:] for line in text.splitlines() if ": correct." in line][:100]
        if ran.error.startswith("SyntaxError") and _is_newer_python(code):
            ran.obstacle = "is written for a newer Python than the grader's"
        return ran

    def _hear(self, event: Event, ran: Ran, number: int) -> None:
        if isinstance(event, Ran):
            ran.obstacle, ran.error = ran.obstacle or event.obstacle, ran.error or event.error
            if ran.obstacle == ENDED:
                self._give_up(ran)
        elif isinstance(event, Trial):
            self._untested.discard(event.task)
            _tell(msgspec.structs.replace(event, cell=number))
        elif isinstance(event, Sources) and self._job.lists_sources:
            _tell(event)

    def _give_up(self, ran: Ran) -> None:
        _tell(ran)
        sys.exit()


def _is_newer_python(code: str) -> bool:
    """LibCST reads the latest grammar on any Python. `status` can do without it."""
    from IPython.core.inputtransformer2 import TransformerManager

    with suppress(Exception):
        plain = TransformerManager().transform_cell(code)
        try:
            ast.parse(plain)
        except SyntaxError:
            import libcst

            return bool(libcst.parse_module(plain))
    return False


def _tell(event: Event) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(event) + b"\n")
    sys.stdout.buffer.flush()


def main() -> None:
    job, home = msgspec.json.decode(sys.stdin.buffer.read(), type=Job), Path.cwd()
    shutil.copytree(Path(sys.argv[1], "home"), home, dirs_exist_ok=True)
    notebook = Notebook(job, home / "work")
    try:
        notebook.run_all()
    finally:
        notebook.manager.shutdown_kernel(now=True)


if __name__ == "__main__":
    main()
