"""Starts `driver` in the sandbox, holds it to limits of time and memory, and ends all it began."""

import compileall
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic, sleep

import msgspec
import psutil

from hdcourse.running.messages import Event, Job, Ran, Ready, Sources, Trial
from hdcourse.running.sandbox import Sandbox
from hdcourse.running.signals import Stopped, stopping

MAX_MEMORY = 2e9  # bytes
_MAX_REPORT = 100_000_000  # bytes

Files = Mapping[str, Path]  # each under the name that its copy gets


class KernelFailure(Exception):
    """A kernel failed before any of a student's code had run."""


@dataclass
class Run:
    cells: list[Ran] = field(default_factory=list)  # as far as it came
    trials: list[Trial] = field(default_factory=list)


def run(job: Job, files: Files, hidden: Files, seconds: float, sandbox: Sandbox) -> Run:
    """The notebook's folder starts with copies of `files`. `seconds` is for the whole run."""
    with TemporaryDirectory(prefix="hdteach-", ignore_cleanup_errors=True) as temporary:
        root = Path(temporary).resolve()
        home, given = root / "home", root / "given"
        home.mkdir()
        _copy(_font_lists(), given / "home/.matplotlib")
        _copy(files, given / "home/work")
        _copy(hidden, given / "hidden")
        job = msgspec.structs.replace(job, hidden=str(given / "hidden"))
        (root / "job").write_bytes(msgspec.json.encode(job))
        command = [sys.executable, "-m", f"{__package__}.driver", str(given)]
        with (
            (root / "job").open("rb") as asked,
            (root / "events").open("wb") as told,
            (root / "errors").open("wb") as errors,
        ):
            process = subprocess.Popen(
                sandbox.around(command, home, given),
                stdin=asked,
                stdout=told,
                stderr=errors,
                cwd=home,
                env=_environment(home),
                # Away from the terminal's Ctrl-C, which would look like a fault in the answer.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        seen: set[psutil.Process] = set()
        try:
            limit = _watch(process, seen, seconds, [root / "events", root / "errors"])
        finally:
            _end(process, seen)
        return _read(root, limit)


def _copy(files: Files, folder: Path) -> None:
    folder.mkdir(parents=True)
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)


def _watch(
    process: subprocess.Popen[bytes], seen: set[psutil.Process], seconds: float, logs: list[Path]
) -> str:
    """Gives the limit that was passed, if any. `seen` gathers what may later leave the family."""
    deadline = monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
            return ""
        if stopping.is_set():
            raise Stopped
        sizes = [0]
        for member in _family(process):
            seen.add(member)
            with suppress(psutil.Error):
                sizes.append(member.memory_info().rss)
        if max(*sizes, sum(sizes) / 2) > MAX_MEMORY:  # a fork's memory is also its parent's
            return "used too much memory"
        if monotonic() > deadline:
            return f"took the notebook past {seconds:g} s"
        if sum(log.stat().st_size for log in logs) > _MAX_REPORT:
            return "interfered with the grader"


def _family(process: subprocess.Popen[bytes]) -> list[psutil.Process]:
    with suppress(psutil.Error):
        if process.returncode is None:
            first = psutil.Process(process.pid)
            return [first, *first.children(recursive=True)]
    return []


def _end(process: subprocess.Popen[bytes], seen: set[psutil.Process]) -> None:
    """They are halted first, so that none starts another while the rest are being killed."""
    halted: set[psutil.Process] = set()
    while new := set(_family(process)) - halted:
        halted |= new
        for member in new:
            with suppress(psutil.Error):
                member.suspend()
    for member in seen | halted:
        with suppress(psutil.Error):
            member.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    deadline = monotonic() + 5
    while any(map(is_alive, seen | halted)) and monotonic() < deadline:
        sleep(0.005)


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _read(root: Path, limit: str) -> Run:
    events: list[Event] = []
    with suppress(msgspec.DecodeError), (root / "events").open("rb") as lines:
        for line in lines:  # the last may be cut short
            events.append(msgspec.json.decode(line, type=Event))
    if events[:1] != [Ready()]:
        said = (root / "errors").read_text("utf-8", "replace").strip().splitlines()
        why = limit or (said or ["no answer"])[-1].rstrip(".")
        raise KernelFailure(f"This machine could not start a kernel: {why}.")
    for event in events:
        if isinstance(event, Sources):  # a sandbox cannot save bytecode, and uv installs none
            for source in event.paths:
                _compile(source)
    cells = [event for event in events if isinstance(event, Ran)]
    trials = [event for event in events if isinstance(event, Trial)]
    return Run(cells + [Ran(obstacle=limit)] * bool(limit), trials)


@cache
def _compile(source: str) -> None:
    compileall.compile_file(source, quiet=2)


@cache
def _font_lists() -> dict[str, Path]:
    """Each kernel gets a copy of matplotlib's index of the fonts, or it would make its own."""
    import matplotlib.figure  # writes the index, and the bytecode for a student who draws

    return {path.name: path for path in Path(matplotlib.get_cachedir()).glob("fontlist-*.json")}


def _environment(home: Path) -> dict[str, str]:
    """None of the instructor's variables, which may hold keys, but what Python needs to start."""
    return {
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.defpath,
        # Windows finds libraries by PATH, as conda's NumPy does its BLAS.
        **{name: os.environ[name] for name in ["SYSTEMROOT", "PATH"] if os.name == "nt"},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], str(home)),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
        "VECLIB_MAXIMUM_THREADS": "1",  # macOS's BLAS
        "LOGNAME": "student",
        "PIP_NO_INDEX": "1",  # or, with no sandbox, `!pip install` would change this Python
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLCONFIGDIR": str(home / ".matplotlib"),
    }
