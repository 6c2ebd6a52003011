"""One Python process in a folder of its own, held to limits of time and memory.

It is sent a line of JSON for each step, and answers with one. `serving` is the other end.
"""

import asyncio
import compileall
import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

import psutil

from hdcourse.running.examiner import Reply
from hdcourse.running.sandbox import Sandbox

MAX_MEMORY = 2e9  # bytes
_MAX_REPLY = 2_000_000  # bytes
_START_SECONDS = 120
_SERVE = f"from {__package__}.serving import serve; serve()"


class KernelFailure(Exception):
    """A kernel failed before any of a student's code had run."""


class Kernel(asyncio.SubprocessProtocol):
    def __init__(self) -> None:
        self._said = {1: b"", 2: b""}  # the end of its output, and of its errors
        self._news = asyncio.Event()

    def connection_made(self, transport: Any) -> None:
        self._transport: Any = transport

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self._said[fd] = (self._said[fd] + data)[-_MAX_REPLY:]
        self._news.set()

    def process_exited(self) -> None:
        self._news.set()

    async def start(self, given: Path) -> None:
        if (await self.step(_START_SECONDS, "start", str(given))).fatal:
            said = self._said[2].decode(errors="replace").strip().splitlines() or ["no answer"]
            raise KernelFailure(f"This machine could not start a kernel: {said[-1].rstrip('.')}.")

    async def step(self, seconds: float, action: str, *arguments: Any) -> Reply:
        """Call a method of the kernel's `Examiner`."""
        try:
            reply = Reply(**await self._ask(seconds, action, *arguments))
            words = [reply.stop, reply.error, reply.line, *reply.objections]
            "".join([*words, *reply.lacks, *reply.replaced]).encode()
        except _Lost as reason:
            return Reply(str(reason), by_machine=True, fatal=True)
        except (TypeError, ValueError, RecursionError):  # one student must not stop the whole run
            return Reply("interfered with the grader", fatal=True)
        reply.fatal = False  # or its words, which may quote a hidden test, would reach the feedback
        return reply

    async def keep_bytecode(self) -> None:
        """Compile what it has imported, which a sandbox cannot save. uv installs no bytecode.

        The answer is trusted, so ask before any of a student's code has run.
        """
        with suppress(_Lost):
            sources = await self._ask(_START_SECONDS, "sources")
            await asyncio.to_thread(list, map(_compile, sources))  # the others' clocks are running

    async def _ask(self, seconds: float, *request: Any) -> Any:
        token, deadline = token_hex(), monotonic() + seconds
        self._said[1] = b""
        self._transport.get_pipe_transport(0).write(f"{json.dumps([token, *request])}\n".encode())
        look = monotonic() + 0.1
        while True:
            answer, whole, _ = self._said[1].partition(token.encode())[2].partition(b"\n")
            if whole:
                return json.loads(answer)
            if self._transport.get_returncode() is not None:
                raise _Lost("ended the kernel")
            if monotonic() > deadline:
                raise _Lost(f"ran for more than {seconds:g} s")
            if monotonic() > look:
                look = monotonic() + 0.1
                if self._memory() > MAX_MEMORY:
                    raise _Lost("used too much memory")
            self._news.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(0.1):
                    await self._news.wait()

    def _memory(self) -> int:
        total = 0
        for process in self._family():
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            if self._transport.get_returncode() is None:
                first = psutil.Process(self._transport.get_pid())
                return [first, *first.children(recursive=True)]
        return []

    async def end(self) -> None:
        """Also the processes that it started, which may have left either its group or its tree."""
        family = self._family()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._transport.get_pid(), signal.SIGKILL)
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        deadline = monotonic() + 5
        try:
            while monotonic() < deadline and (
                self._transport.get_returncode() is None or any(map(_is_alive, family))
            ):
                await asyncio.sleep(0.005)
        finally:
            self._transport.close()


class _Lost(Exception):
    """Why no answer came, worded to follow "Your code"."""


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@cache
def _compile(source: str) -> None:
    compileall.compile_file(source, quiet=2)


@asynccontextmanager
async def new_kernel(
    sandbox: Sandbox, files: Mapping[str, Path] | None = None
) -> AsyncIterator[Kernel]:
    """Its working folder starts with a copy of each of `files`, under the name that is its key."""
    with TemporaryDirectory(prefix="hdteach-", ignore_cleanup_errors=True) as temporary:
        home, given = (Path(temporary, name).resolve() for name in ("home", "given"))
        try:
            home.mkdir()
            given.mkdir()
            for name, source in {**_font_lists(), **(files or {})}.items():
                (given / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, given / name)
            _, kernel = await asyncio.get_running_loop().subprocess_exec(
                Kernel,
                *sandbox.around([sys.executable, "-c", _SERVE], home, given),
                cwd=home,
                env=_environment(home),
                # Away from the terminal's Ctrl-C, which would look like a fault in the answer.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise KernelFailure(f"This machine could not start a kernel: {error}.") from None
        try:
            await kernel.start(given)
            yield kernel
        finally:
            await kernel.end()


@cache
def _font_lists() -> dict[str, Path]:
    """Each kernel gets a copy of matplotlib's index of the fonts, or it would make its own."""
    import matplotlib.figure  # writes the index, and the bytecode for a student who draws

    lists = Path(matplotlib.get_cachedir()).glob("fontlist-*.json")
    return {f".matplotlib/{path.name}": path for path in lists}


def _environment(home: Path) -> dict[str, str]:
    """None of the instructor's variables, which may hold keys, but what Python needs to start."""
    return {
        "PATH": os.defpath,
        # Windows finds libraries by PATH, as conda's NumPy does its BLAS.
        **{name: os.environ[name] for name in ["SYSTEMROOT", "PATH"] if os.name == "nt"},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(home)),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        "VECLIB_MAXIMUM_THREADS": "1",  # macOS's BLAS
        "LOGNAME": "student",
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": str(home / ".matplotlib"),
    }
