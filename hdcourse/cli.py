"""The `hdteach` command."""

import argparse
import getpass
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from hdcourse.folder import SHIPPED, course_folder, init, notebooks
from hdteach import __version__


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the letters of a name
        sys.stdout.reconfigure(errors="backslashreplace")
    # jsonschema, under nbformat, would spend two seconds on this optional check of addresses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    ours, jupyter_options = _split_jupyter_options(sys.argv[1:] if argv is None else argv)
    arguments = _parser().parse_args(ours, argparse.Namespace(jupyter_options=jupyter_options))
    try:
        code = arguments.run(arguments) or 0
        sys.stdout.flush()
        return code
    except BrokenPipeError:  # as after `| head`; Python flushes once more when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (OSError, ValueError) as error:
        print(f"hdteach: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt as interrupt:
        with suppress(OSError):  # the terminal may be gone
            print("hdteach: interrupted. Run the same command to carry on.", file=sys.stderr)
        return 128 + next(iter(interrupt.args), signal.SIGINT)


def _split_jupyter_options(argv: list[str]) -> tuple[list[str], list[str]]:
    """JupyterLab gets what follows `lab [DIR]`. argparse would read `--port 9000` as DIR 9000."""
    if argv[:1] != ["lab"] or {"-h", "--help"} & set(argv):
        return argv, []
    first = next((i for i, word in enumerate(argv) if word.startswith("-")), len(argv))
    return argv[:first], argv[first:]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hdteach",
        description="A course on analogical reasoning with high-dimensional vectors.",
    )
    parser.add_argument("--version", action="version", version=f"hdteach {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(
        run: Callable[[argparse.Namespace], int | None], summary: str, epilog: str | None = None
    ) -> Callable[..., argparse.Action]:
        one = commands.add_parser(run.__name__[1:], help=summary, epilog=epilog)
        one.set_defaults(run=run)
        return one.add_argument

    folder: dict[str, object] = {"type": _path, "metavar": "DIR"}
    option = command(
        _lab,
        "open the first lecture in JupyterLab",
        "Options after DIR go to JupyterLab, for example --no-browser or --port 9000.",
    )
    where = "set up first if need be (default: the course folder you are in, or ./hdteach-course)"
    option("folder", nargs="?", help=where, **folder)

    option = command(_init, "copy the lectures and sheets that a folder lacks")
    option("folder", **folder)

    option = command(_status, "run your saved sheets afresh, and show how each task stands")
    where = "a sheet or a folder (default: this folder, and the course folder that it is in)"
    option("path", nargs="?", type=_path, metavar="PATH", help=where)
    option("--timeout", type=_positive, default=30.0, metavar="S", help="for a cell (default: 30)")
    option("--no-sandbox", action="store_true", help="let the code use your files and the network")

    option = command(_start, "start a solution notebook for an assignment of your own")
    option("file", type=_path, metavar="FILE", help="the new notebook")
    option("tasks", nargs="*", metavar="TASK", help="ids such as 02-stack (default: two examples)")
    option("--solutions", help="where those are; default: the course's solutions/", **folder)

    option = command(_release, "make one student's copy, or regenerate exercises/ from solutions/")
    option("file", nargs="?", type=_path, metavar="FILE", help="a solution to prove and hand out")
    option("--out", help="where FILE's copy for students goes", **folder)
    option("--timeout", type=_positive, default=30.0, metavar="S", help="for a cell (default: 30)")
    option("--no-sandbox", action="store_true", help="prove FILE as `grade --no-sandbox` marks it")
    option("--url", default="", metavar="ADDRESS", help="the site that Colab installs hdteach from")
    option("--check", action="store_true", help="change nothing; fail if exercises/ is stale")

    option = command(
        _grade,
        "mark a class's sheets, and write their feedback",
        "This runs the students' code, in a sandbox that needs Linux and bubblewrap.",
    )
    option("submissions", type=_path, metavar="SUBMISSIONS", help="a folder or a zip archive")
    option("--out", required=True, help="where the results go; reuse it to regrade", **folder)
    option("--solutions", help="or one file; default: as last time, or solutions/", **folder)
    option("--timeout", type=_positive, default=30.0, metavar="S", help="for a cell (default: 30)")
    file: dict[str, object] = {"type": _path, "metavar": "FILE"}
    option("--roster", help="a gradebook export or a list; gives upload.csv, feedback.zip", **file)
    option("--column", metavar="NAME", help="the roster's column for this assignment")
    option("--deadline", metavar="WHEN", help="such as '2026-02-03 23:59'")
    option("--late", metavar="RULE", help="such as 10%%/day, 2/day or 20%%")
    jobs = min(os.cpu_count() or 1, 4)  # each may take 2 GB
    option("--jobs", type=_count, default=jobs, metavar="N", help=f"at a time (default: {jobs})")
    option("--no-sandbox", action="store_true", help="let the code use your files and the network")

    option = command(_mark, "mark written and held answers on a page in your browser")
    option("results", help="the --out of `hdteach grade`", **folder)
    option("--marker", metavar="NAME", help="for the history (default: your login name)")
    option("--port", type=int, default=0, metavar="N", help="default: any that is free")
    option("--no-browser", action="store_true", help="only print the page's address")

    option = command(_term, "sum the term's assignments in one table")
    option("results", nargs="+", help="each assignment's --out", **folder)
    option("--out", required=True, help="the table, such as term.csv", **file)

    option = command(_publish, "build the course site and the slides")
    option("--out", required=True, help="a new folder, or an earlier build", **folder)
    option("--with-solutions", action="store_true", help="publish the answers too")
    option("--offline", action="store_true", help="copy in the pages' scripts, fetched with npm")
    option("--url", metavar="ADDRESS", help="where it will be, so that notebooks run on Colab")
    option("--github", default="", metavar="OWNER/REPO/BRANCH", help="which has its notebooks/")
    only = "add a PDF handout of each page; or build only those of the notebooks named"
    option("--pdf", nargs="*", type=_path, metavar="NOTEBOOK", help=only)

    command(_merging, "set up this clone, so that `git pull` merges notebooks cell by cell")
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _positive(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not float(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number")
    return float(text)


def _count(text: str) -> int:
    return max(1, int(_positive(text)))


def _init(arguments: argparse.Namespace) -> None:
    added = init(arguments.folder)
    print(f"Added {len(added)} notebooks to {arguments.folder}; existing files were left alone.")


def _lab(arguments: argparse.Namespace) -> None:
    from hdcourse.lab import launch

    arguments.folder = arguments.folder or course_folder() or Path("hdteach-course")
    if not notebooks(arguments.folder / "solutions"):  # an instructor's selection stays as it is
        _init(arguments)
    launch(arguments.folder, arguments.jupyter_options)


def _status(arguments: argparse.Namespace) -> int:
    from hdcourse.status.report import status

    return status(arguments.path, arguments.timeout, not arguments.no_sandbox)


def _start(arguments: argparse.Namespace) -> None:
    from hdcourse.authoring.start import start

    usual = [root / "solutions" for root in (course_folder(), SHIPPED) if root]
    solutions = [arguments.solutions] if arguments.solutions else usual
    print(start(arguments.file, arguments.tasks, solutions))


def _release(arguments: argparse.Namespace) -> int:
    if not (arguments.file or arguments.out or arguments.url):
        return _release_course(arguments)
    if arguments.check or not (arguments.file and arguments.out):
        raise ValueError("give FILE and --out DIR together, and without --check.")
    from hdcourse.authoring.assignment import release_one

    running = arguments.timeout, not arguments.no_sandbox
    print(release_one(arguments.file, arguments.out, *running, arguments.url))
    return 0


def _release_course(arguments: argparse.Namespace) -> int:
    from hdcourse.authoring.blanking import read_solution
    from hdcourse.authoring.handout import listed
    from hdcourse.authoring.release import misstated_points, release, stale

    root = course_folder() or Path.cwd()
    for warning in misstated_points(root):
        print(f"warning: {warning}", file=sys.stderr)
    if not arguments.check:
        for path, kept in release(root).items():
            note = f" (the old file is now {kept.relative_to(root)})" if kept else ""
            print(f"{'wrote' if path.exists() else 'removed'} {path.relative_to(root)}{note}")
            if path.exists():
                print(*listed(read_solution(root / "solutions" / path.name)[0]), sep="\n")
    elif outdated := stale(root):
        names = ", ".join(path.name for path in outdated)
        print(f"exercises/ is stale: {names}. Run `hdteach release`.", file=sys.stderr)
        return 1
    print("exercises/ is up to date.")
    return 0


def _grade(arguments: argparse.Namespace) -> None:
    from hdcourse.grading import grade
    from hdcourse.returns.options import Options

    given = arguments.roster, arguments.column, arguments.deadline, arguments.late
    named = arguments.solutions
    if named and named.exists():  # unlike the word `none`
        named = named.absolute()
    options = Options(*(str(one or "") for one in (*given, named)))
    own = (course_folder() or SHIPPED) / "solutions"
    usual = own if own.exists() else SHIPPED / "solutions"
    solutions = Path(options.after_those_in(arguments.out).solutions or usual)
    running = arguments.timeout, arguments.jobs, not arguments.no_sandbox
    print(grade(arguments.submissions, arguments.out, solutions, options, *running))


def _mark(arguments: argparse.Namespace) -> None:
    from hdcourse.grading import mark

    if not 0 <= arguments.port < 2**16:
        raise ValueError("--port is a number up to 65535.")
    marker = arguments.marker or getpass.getuser()
    print(mark(arguments.results, marker, arguments.port, not arguments.no_browser))


def _term(arguments: argparse.Namespace) -> None:
    from hdcourse.returns.term import write_term

    print(write_term(arguments.results, arguments.out))


def _publish(arguments: argparse.Namespace) -> None:
    from hdcourse.publishing.downloads import Hosting
    from hdcourse.publishing.site import publish

    if arguments.github and not arguments.url:
        raise ValueError("--github needs --url, since Colab installs the course from the site.")
    hosting = Hosting(arguments.url, arguments.github) if arguments.url else None
    course = course_folder() or SHIPPED
    out, pdf = arguments.out, arguments.pdf
    options = arguments.with_solutions, arguments.offline, pdf, hosting
    copied, left_out = publish(course, out, *options)
    for warning in left_out:
        print(f"warning: {warning}", file=sys.stderr)
    if not pdf:
        print(f"Published the course in {course}.", *(f"  with {n}" for n in copied), sep="\n")
        print(f"Open {out / 'index.html'}. The decks are in {out / 'slides'}.")
    if pdf is not None:
        print(f"The handouts are in {out / 'handouts'}.")


def _merging(_: argparse.Namespace) -> None:
    from hdcourse.merging.setup import set_up

    print(*set_up(), sep="\n")
