"""What the grader sends into the sandbox, and what comes back."""

from msgspec import Struct, field

PROBE = "__hdteach_probe__"  # a builtin of the kernel, which is called in front of each check
ENDED = "ended the kernel"

_OBSTACLES: dict[str, str] = {
    "KeyboardInterrupt": "ran for too long",
    "MemoryError": "used too much memory",
    "StdinNotImplementedError": "waited for input()",
    "EOFError": "waited for input()",
    "SystemExit": "called exit()",
    "ImportError": "needs a library that the grader lacks",
    "OSError": "needs a file or a connection that the grader lacks",
}


def obstacle_in(error: BaseException) -> str:
    """Why this error may not be the student's fault, worded to follow "The code"."""
    kinds = (kind.__name__ for kind in type(error).__mro__)
    return next(filter(None, map(_OBSTACLES.get, kinds)), "")


class Test(Struct):
    task: str
    points: tuple[float, ...]  # of each part
    blocks: tuple[tuple[int, str], ...]  # its code in order, each piece with its part
    judges: list[str]  # the set-up's statements that register one
    reads: list[str]  # the names that it takes from the sheet or from Python


class Job(Struct):
    cells: list[tuple[str, float]]  # each one's code, and the seconds that it may take
    tests: list[Test]
    seconds: float  # for a test
    forks: bool  # if not, the job has one test
    hidden: str = ""  # a folder of files for the tests alone
    lists_sources: bool = False


class Trial(Struct, tag=True):
    """A task's test, run at one place."""

    task: str
    cell: int = -1  # one past the last, if no check was reached
    points: float = 0
    passed: bool = False
    objections: list[str] = field(default_factory=list)
    line: str = ""  # of the test, where it first failed
    obstacle: str = ""
    missing: list[str] = field(default_factory=list)  # of the names that it reads
    shadowed: list[str] = field(default_factory=list)  # builtins among those, with another value


class Ran(Struct, tag=True):
    """A cell that has been run."""

    printed: str = ""
    praised: list[str] = field(default_factory=list)
    error: str = ""
    obstacle: str = ""


class Ready(Struct, tag=True):
    """The kernel has started. So far, none of the notebook's code has run."""


class Sources(Struct, tag=True):
    paths: list[str]  # of the modules that the kernel has imported


Event = Ready | Ran | Trial | Sources
