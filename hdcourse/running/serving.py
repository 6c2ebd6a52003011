"""The program of a student's kernel: an IPython shell that takes its steps from the grader."""

import asyncio
import json
import os
import shutil
import sys
from dataclasses import asdict
from importlib import import_module
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from hdcourse.running.examiner import Examiner


class _Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """`%matplotlib` calls this. There are no windows."""


class _Deferred(ModuleType):
    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self.__name__), name)


def serve() -> None:
    # Every sheet imports the figures and few answers draw, yet they are most of the time to start.
    vars(sys.modules["hdteach"])["show"] = _Deferred("hdteach.show")
    asyncio.run(_answer_requests())  # as in a notebook, cells run inside an event loop


async def _answer_requests() -> None:
    examiner = Examiner(_Shell.instance(config=Config(HistoryManager={"enabled": False})))
    # The pipes move to private numbers, so that nothing printed or read can touch them.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as answers:
        nothing, pid = os.open(os.devnull, os.O_RDWR), os.getpid()
        for standard in (0, 1, 2):
            os.dup2(nothing, standard)
        for request in requests:
            token, action, *arguments = json.loads(request)
            answer: object = {}
            if action == "start":
                shutil.copytree(
                    arguments[0], ".", copy_function=shutil.copyfile, dirs_exist_ok=True
                )
            elif action == "sources":
                answer = _sources()
            else:
                answer = asdict(await examiner.step(action, *arguments))
            if os.getpid() != pid:  # a student's fork
                break
            answers.write(f"{token}{json.dumps(answer)}\n".encode())
            answers.flush()
    os._exit(0)  # without waiting for a student's threads


def _sources() -> list[str]:
    specs = (getattr(module, "__spec__", None) for module in list(sys.modules.values()))
    return [spec.origin for spec in specs if spec and spec.cached]
