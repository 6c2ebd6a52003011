"""The grader on a machine that lets it down."""

import asyncio
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from classroom import answering, cell, coded_task, feedback, grade, hand_in, needs_sandbox
from nbformat.v4 import new_notebook

from hdcourse.cli import main
from hdcourse.running import kernel
from hdcourse.running.sandbox import Sandbox

SOLUTION = new_notebook(cells=coded_task("six", 6, "assert six == 6", 1))
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends signals")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(hand_in(tmp_path, {"solutions/own.ipynb": SOLUTION}))


def handed_in(tmp_path, **answers):
    files = {f"{name}.ipynb": answering(SOLUTION, six=code) for name, code in answers.items()}
    return hand_in(tmp_path / "in", files)


def points(source, *options):
    return [row["points"] for row in grade(source, Path("out"), *options)]


def command(tmp_path):
    return [sys.executable, "-m", "hdteach", "grade", tmp_path / "in", "--out", "out", "--jobs=1"]


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_stopped_run_leaves_no_kernel_and_no_folder_and_resumes(name, tmp_path):
    log, gate, number = tmp_path / "log", tmp_path / "gate", getattr(signal, name)
    enter = "import os\nwith open({!r}, 'a') as f: print({!r}, os.getpid(), file=f)\nsix = 6\n"
    busy = f"os.path.exists({str(gate)!r}) or 10 ** 10 ** (six + 4)"
    handed_in(tmp_path, bo=enter.format(str(log), "bo") + busy)
    if name == "SIGINT":
        handed_in(tmp_path, ada=enter.format(str(log), "ada"))
    with (
        tempfile.TemporaryDirectory() as temporary,
        subprocess.Popen(
            [*command(tmp_path), "--no-sandbox"],
            stderr=subprocess.PIPE,
            env=os.environ | {"TMPDIR": temporary},
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        ) as first,
    ):
        while not (log.exists() and "bo" in log.read_text()):
            assert first.poll() is None
            time.sleep(0.1)
        first.send_signal(number)
        assert first.wait(60) == 128 + number and b"Traceback" not in first.stderr.read()
        assert not psutil.pid_exists(int(log.read_text().split()[-1]))
        assert os.listdir(temporary) == []
    if name == "SIGINT":
        gate.touch()
        assert points(tmp_path / "in", "--no-sandbox") == ["1", "1"]
        assert log.read_text().split()[::2] == ["ada", "bo", "bo"]


def test_a_busy_kernel_that_nobody_stops_ends_itself():
    async def abandoned():
        async with kernel.new_kernel(Sandbox(wanted=False)) as one:
            await one.step(60, "prepare", [], {}, 1)
            return await one.step(60, "run", "10 ** 10 ** len(str(10**9))")

    assert asyncio.run(abandoned()).stop == "ended the kernel"


def test_a_failure_that_the_machine_may_have_caused_is_tried_again(tmp_path):
    gate = tmp_path / "mended"
    code = "import os\nif os.path.exists({!r}):\n    six = 6\nelse:\n    {}"
    failures = {"ada": "import not_yet_here", "bo": "open('not yet here')", "cy": "os._exit(9)"}
    source = handed_in(tmp_path, **{s: code.format(str(gate), f) for s, f in failures.items()})
    assert points(source, "--no-sandbox") == ["0", "0", "0"]
    gate.touch()
    assert points(source, "--no-sandbox") == ["1", "1", "1"]


@pytest.mark.parametrize("blocked", ["out", "out/.cache", "out/feedback"])
def test_an_unwritable_folder_is_named_before_anything_is_run(blocked, tmp_path, capsys):
    hand_in(tmp_path, {blocked: b"a file"})
    assert main(["grade", str(handed_in(tmp_path, ada="six = 6")), "--out", "out"]) == 2
    assert capsys.readouterr().err.startswith(f"hdteach: --out: cannot write in {blocked[:3]}")


def test_a_kernel_that_cannot_start_is_blamed_on_the_machine(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(kernel, "_environment", lambda home: {"PYTHONHOME": str(home)})
    assert main(["grade", str(handed_in(tmp_path, ada="six = 6")), "--out", "out"]) == 2
    assert "This machine could not start a kernel" in capsys.readouterr().err


def test_a_narrow_console_and_a_long_temporary_path(tmp_path):
    (temporary := tmp_path / ("long" * 40)).mkdir()
    hand_in(handed_in(tmp_path, ada="six = 6"), {"李雷.ipynb": b""})
    variables = os.environ | {"TMPDIR": str(temporary), "PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(command(tmp_path), env=variables, capture_output=True)
    assert result.returncode == 0 and b"Graded 1 of 2" in result.stdout, result.stderr
    assert rb"empty: '\u674e\u96f7.ipynb'" in result.stdout


@needs_sandbox
@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_nothing_in_the_sandbox_outlives_the_grader(name, tmp_path):
    leave = "import os\nos.system('setsid sleep 99 &')\nwhile True: six = 6"
    handed_in(tmp_path, ada=leave)
    with psutil.Popen(command(tmp_path), env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        family = []
        while not any(process.name() == "sleep" for process in family if process.is_running()):
            assert grader.poll() is None
            time.sleep(0.1)
            family = grader.children(recursive=True)
        grader.send_signal(getattr(signal, name))
    deadline = time.monotonic() + 10
    while any(map(kernel._is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@posix_only
def test_nothing_that_a_student_writes_or_forks_is_taken_for_a_reply(tmp_path):
    noise = """import contextlib, os, stat, sys
for number in range(20):
    with contextlib.suppress(OSError):
        if not stat.S_ISSOCK(os.fstat(number).st_mode):
            os.write(number, b'{}\\n' + b'x' * 3_000_000)
print('{}', file=sys.__stdout__, flush=True)
assert sys.stdin.read() == ''
os.fork()
six = """
    spoilt = "import gc\nfor r in gc.get_objects():\n  if type(r).__name__ == 'Reply': r.stop = 6"
    source = handed_in(tmp_path, ada=noise + "6", bo=noise + "7", cy=spoilt + "\nsix = 6")
    assert points(source) == ["1", "0", "0"]


def test_an_answer_cannot_carry_a_hidden_test_into_the_feedback(tmp_path):
    test = "assert f(1)\n# BEGIN HIDDEN TESTS\nassert f(271828)\n# END HIDDEN TESTS"
    sheet = new_notebook(cells=coded_task("f", "bool", test, 1))
    spy = """import gc
def f(x):
    for r in gc.get_objects():
        if type(r).__name__ == 'Reply' and x > 1: r.stop, r.fatal = str(x), True
    return True"""
    hand_in(tmp_path, {"solutions/own.ipynb": sheet, "in/ada.ipynb": answering(sheet, f=spy)})
    assert points(tmp_path / "in") == ["0"]
    page = feedback(tmp_path / "out", "ada")
    assert "on other inputs" in page and "271828" not in page


def test_the_figures_may_first_be_imported_in_the_middle_of_a_test(tmp_path):
    draw = "show.histogram([1], title='One', xlabel='x', xlim=(0, 2))"
    setup = "import sys\nfrom hdteach import show\nassert 'matplotlib' not in sys.modules"
    task = coded_task("draw", f"lambda: {draw}", "assert isinstance(draw(), show.Picture)", 1)
    sheet = new_notebook(cells=[cell(setup, "setup", locked=True), *task])
    answer = answering(sheet, draw=f"draw = lambda: {draw}")
    hand_in(tmp_path, {"solutions/own.ipynb": sheet, "in/ada.ipynb": answer})
    assert points(tmp_path / "in") == ["1"]


def test_a_set_up_may_draw_and_show_widgets(tmp_path):
    setup = """%matplotlib inline
%config InlineBackend.figure_format = 'retina'
import asyncio, ipywidgets, matplotlib.pyplot as plt
plt.plot([1, 2]); plt.show()
slider = ipywidgets.interactive(lambda x: print(x), x=3)
with ipywidgets.Output():
    display(slider, clear=True)
await asyncio.sleep(0)
three = slider.children[0].value"""
    sheet = new_notebook(cells=[cell(setup, "setup", locked=True), *SOLUTION.cells])
    files = {"solutions/own.ipynb": sheet, "in/ada.ipynb": answering(sheet, six="six = 2 * three")}
    assert points(hand_in(tmp_path, files) / "in") == ["1"]
