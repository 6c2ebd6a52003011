"""The grader on a machine that lets it down."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from classroom import (
    answering,
    cell,
    coded_task,
    grade,
    grading,
    hand_in,
    needs_sandbox,
    table,
)
from nbformat.v4 import new_notebook

from hdcourse.cli import main
from hdcourse.running import exam, kernel

pytestmark = pytest.mark.slow

SOLUTION = new_notebook(cells=coded_task("six", 6, "assert six == 6", 1))
posix_only = pytest.mark.skipif(os.name != "posix", reason="sends signals")


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(hand_in(tmp_path, {"solutions/own.ipynb": SOLUTION}))


def handed_in(tmp_path, **answers):
    files = {f"{name}.ipynb": answering(SOLUTION, six=code) for name, code in answers.items()}
    return hand_in(tmp_path / "in", files)


def points(source, *options):
    """Empty where the task is held."""
    return [
        row["points"] * (row["points_to_mark"] == "0")
        for row in grade(source, Path("out"), *options)
    ]


def command(tmp_path):
    return [sys.executable, "-m", "hdteach", *grading(tmp_path / "in", "out", "--jobs=1")]


def left_behind(temporary):
    """Each process of a run has its home in the temporary folder."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if kernel.is_alive(process) and process.environ().get("HOME", "").startswith(temporary):
                found.append(process)
    return found


@posix_only
@pytest.mark.parametrize("delay", [0, 0.02, 0.1, 0.3, 0.6, 1])
def test_ctrl_c_while_a_kernel_starts_ends_the_run_and_leaves_nothing(delay, tmp_path):
    handed_in(tmp_path, ada="while True: six = 6", bo="while True: six = 7")
    with (
        tempfile.TemporaryDirectory() as temporary,
        subprocess.Popen(
            [*command(tmp_path), "--jobs=2"],
            stderr=subprocess.PIPE,
            env=os.environ | {"TMPDIR": temporary},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as grader,
    ):
        while not list(Path(temporary).glob("hdteach-*")):
            assert grader.poll() is None
            time.sleep(0.005)
        time.sleep(delay)
        grader.send_signal(signal.SIGINT)
        assert grader.wait(25) == 130 and b"Traceback" not in grader.stderr.read()
        assert left_behind(temporary) == os.listdir(temporary) == []


def test_a_regrade_uses_the_same_solutions_from_any_folder(tmp_path, monkeypatch, capsys):
    source = handed_in(tmp_path, ada="six = 6")
    Path("solutions").rename("mine")
    grade(source, tmp_path / "out", "--solutions", "mine")
    monkeypatch.chdir(source)
    assert [row["points"] for row in grade(source, tmp_path / "out")] == ["1"]
    (tmp_path / "mine").rename(tmp_path / "moved")
    assert main(grading(source, tmp_path / "out")) != 0 and "mine" in capsys.readouterr().err
    assert [row["points"] for row in table(tmp_path / "out/grades.csv")] == ["1"]
    monkeypatch.chdir(tmp_path)
    Path("moved").rename("solutions")
    grade(source, tmp_path / "out", "--solutions", "none")
    assert [row["points"] for row in grade(source, tmp_path / "out")] == ["1"]


def test_two_runs_on_one_folder_do_not_collide(tmp_path):
    handed_in(tmp_path, ada="six = 6", bo="six = 7")
    hand_in(tmp_path, {"out/written-ana.csv": b"student,task,mark\nbo,six,0.5"})
    runs = [subprocess.Popen(command(tmp_path), stderr=subprocess.PIPE) for _ in range(3)]
    errors = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [0, 0, 0], errors
    assert [row["points"] for row in table(tmp_path / "out/grades.csv")] == ["1", "0.5"]
    assert len(table(tmp_path / "out/history.csv")) == 1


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
        assert left_behind(temporary) == []
        assert os.listdir(temporary) == []
    if name == "SIGINT":
        gate.touch()
        # Not in this process, where importing setuptools changes which libraries are found.
        subprocess.run([*command(tmp_path), "--no-sandbox"], check=True)
        assert [row["points"] for row in table(tmp_path / "out/grades.csv")] == ["1", "1"]
        assert log.read_text().split()[::2] == ["ada", "bo", "bo"]


def test_a_notebook_that_is_slow_throughout_is_stopped_and_held(tmp_path, monkeypatch):
    monkeypatch.setattr(exam, "TIMEOUTS_IN_ALL", 0)
    monkeypatch.setattr(exam, "_SET_UP_SECONDS", 8)
    (row,) = grade(handed_in(tmp_path, ada="import time\ntime.sleep(20)\nsix = 6"), Path("out"))
    assert row["six"] == "" and "took the notebook past 8 s" in row["remarks"]


def test_a_failure_that_the_machine_may_have_caused_is_tried_again(tmp_path):
    gate = tmp_path / "mended"
    code = "import os\nif os.path.exists({!r}):\n    six = 6\nelse:\n    {}"
    failures = {"ada": "import not_yet_here", "bo": "open('not yet here')", "cy": "os._exit(9)"}
    source = handed_in(tmp_path, **{s: code.format(str(gate), f) for s, f in failures.items()})
    assert points(source, "--no-sandbox") == ["", "", ""]
    gate.touch()
    assert points(source, "--no-sandbox") == ["1", "1", "1"]


@pytest.mark.parametrize("blocked", ["out", "out/.cache", "out/feedback"])
def test_an_unwritable_folder_is_named_before_anything_is_run(blocked, tmp_path, capsys):
    hand_in(tmp_path, {blocked: b"a file"})
    assert main(grading(handed_in(tmp_path, ada="six = 6"), "out")) == 2
    assert capsys.readouterr().err.startswith(f"hdteach: --out: cannot write in {blocked[:3]}")


def test_a_kernel_that_cannot_start_is_blamed_on_the_machine(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(kernel, "_environment", lambda home: {"PYTHONHOME": str(home)})
    assert main(grading(handed_in(tmp_path, ada="six = 6"), "out")) == 2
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
    while any(map(kernel.is_alive, family)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@posix_only
def test_nothing_that_a_student_prints_is_taken_for_a_verdict(tmp_path):
    noise = """import os, sys
line = '{"type": "Trial", "task": "six", "cell": 1, "points": 1, "passed": true}\\n'
print(line), print(line, file=sys.__stdout__, flush=True), os.write(1, line.encode() * 10_000)
six = """
    assert points(handed_in(tmp_path, ada=noise + "6", bo=noise + "7")) == ["1", "0"]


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
