"""Confines a kernel with bubblewrap: no network, and of the files only Python and the system's."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from hdcourse.folder import PACKAGES, SHIPPED

MAX_WRITTEN = 250_000_000  # bytes in each folder that can be written, all of which are in memory

# Root would keep its capabilities, and could lift the covers.
_ISOLATION = ["--unshare-all", "--cap-drop", "ALL", "--new-session", "--die-with-parent"]
_PROGRAMS = ["bin", "lib", "lib64", "pyvenv.cfg"]  # of a prefix, which may hold anything besides
_SYSTEM = ["/usr/share", "/usr/local/share/fonts", "/sys/devices/system/cpu", "/etc/alternatives"]
_SYSTEM += ["/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/matplotlibrc"]


class Sandbox:
    """Nothing is in sight unless Python needs it. What is `private` is covered even there."""

    def __init__(self, private: Iterable[Path] = (), confines: bool = True) -> None:
        self._private, self.confines = list(private), confines
        if confines and obstacle():
            raise ValueError(
                f"students' code needs a sandbox, and {obstacle()}. On Debian or Ubuntu, run "
                "`sudo apt install bubblewrap`. On Windows do that in WSL 2, and on macOS in a "
                "virtual machine. Or give --no-sandbox, which lets that code use your files and "
                "the network."
            )

    def around(self, command: list[str], home: Path, given: Path) -> list[str]:
        """The command, confined. It sees an empty folder in place of `home`, and reads `given`."""
        if not self.confines:
            return command
        own = [*_scratch(home), "--ro-bind", given, given, "--chdir", home]
        return _confined(command, self._view, own)

    @cached_property
    def _view(self) -> list[str | Path]:
        places = [*self._private, SHIPPED / "solutions", Path(os.path.expanduser("~"))]
        private = {Path(os.path.realpath(place)) for place in places}
        histories = {parent / ".git" for place in private for parent in place.parents}
        return _view({place for place in private | histories if os.path.exists(place)})


@cache
def obstacle() -> str:
    """Why there can be no sandbox, if so. Bubblewrap is often installed and yet forbidden."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    command = _confined([sys.executable, "-S", "-c", ""], _view(set()), [])
    try:
        trial = subprocess.run(command, env={}, input=b"", capture_output=True, timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"bubblewrap does not work here ({type(error).__name__})"
    said = " ".join(trial.stderr.decode(errors="replace").split())[:300]
    return f"bubblewrap does not work here ({said})" if trial.returncode else ""


def _confined(command: list[str], view: list[str | Path], own: list[str | Path]) -> list[str]:
    system = ["--proc", "/proc", "--dev", "/dev", *_scratch("/dev/shm"), *_scratch("/tmp")]
    sealed = ["--remount-ro", "/dev", "--remount-ro", "/"]  # or they could be filled
    # A cover is sealed last, since `own` may need a mount point in it.
    for option, place in zip(view, view[1:], strict=False):
        sealed += ["--remount-ro", str(place)] * (option == "--tmpfs")
    return list(map(str, [_bwrap(), *_ISOLATION, *system, *view, *own, *sealed, *command]))


def _bwrap() -> str:
    return os.path.abspath(shutil.which("bwrap") or "bwrap")


def _scratch(folder: str | Path) -> list[str | Path]:
    return [*["--size", str(MAX_WRITTEN)] * _can_limit_size(), "--tmpfs", folder]


@cache
def _can_limit_size() -> bool:
    with suppress(OSError):
        return b"--size" in subprocess.run([_bwrap(), "--help"], capture_output=True).stdout
    return False


def _view(private: set[Path]) -> list[str | Path]:
    """Each folder is mounted at its real path alone, so that no link leads round a cover."""
    needed = [path for path in _needed(private) if os.path.exists(path)]
    wanted = {path.resolve(): True for path in needed} | dict.fromkeys(private, False)
    mounted: dict[Path, bool] = {}

    def in_sight(path: Path) -> bool:
        return next((mounted[parent] for parent in path.parents if parent in mounted), False)

    options: list[str | Path] = []
    for path, show in sorted(wanted.items()):  # a folder comes before what is in it
        if show != in_sight(path):
            mounted[path] = show
            cover = ["--tmpfs"] if path.is_dir() else ["--ro-bind", os.devnull]
            options += ["--ro-bind", path, path] if show else [*cover, path]
    for link in sorted({link for path in needed for link in _links_to(path)}):
        options += [] if in_sight(link) else ["--symlink", os.readlink(link), link]
    return options


def _needed(private: set[Path]) -> Iterator[Path]:
    prefixes = ["/", "/usr", "/usr/local", sys.prefix, sys.base_prefix, sys.base_exec_prefix]
    yield from (Path(prefix, part) for prefix in prefixes for part in _PROGRAMS)
    yield from [*map(Path, [*_SYSTEM, sys.executable]), *PACKAGES]
    # `python -m` puts the current folder first, whatever it holds.
    for entry in sys.path[Path(sys.path[0]) in (Path(), Path.cwd()) :]:
        folder = Path(os.path.abspath(entry))
        if folder.resolve() in private:
            continue
        if os.path.isfile(folder) or any(folder.glob("*.dist-info")):  # installed libraries
            yield folder
        else:  # such as a checkout, where solutions lie beside the package
            yield from (path for kind in ("*.py", "*.so") for path in folder.glob(kind))
            yield from (path.parent for path in folder.glob("*/__init__.py"))


def _links_to(path: Path) -> Iterator[Path]:
    """Every symbolic link that is followed on the way to a path."""
    for step in (path, *path.parents):
        if step.is_symlink():
            yield (link := step.parent.resolve() / step.name)
            yield from _links_to(link.parent / os.readlink(link))
