"""Lets a signal stop the grader in good order, so that its kernels and their folders go too."""

import asyncio
import signal
import threading
from collections.abc import Coroutine
from typing import Any

_NAMES = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"]  # each system has only some


def run_until_stopped(work: Coroutine[Any, Any, None]) -> None:
    """Like asyncio.run. After a signal it raises KeyboardInterrupt, with the signal's number."""
    received: list[int] = []
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        task = loop.create_task(work)

        def stop(number: int, _: object) -> None:
            if not received:  # a second one would break off the tidying
                loop.call_soon_threadsafe(task.cancel)
            received.append(number)

        old = {number: signal.signal(number, stop) for number in _heeded()}
        try:
            loop.run_until_complete(task)
        except asyncio.CancelledError:
            if not received:
                raise
        finally:
            for number, handler in old.items():
                signal.signal(number, handler)
    if received:
        raise KeyboardInterrupt(received[0])


def _heeded() -> list[int]:
    """Not those that the caller has chosen to ignore, as nohup does."""
    if threading.current_thread() is not threading.main_thread():
        return []
    numbers = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
