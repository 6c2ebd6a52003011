"""Runs jobs side by side, so that a signal at any moment stops them all in good order."""

import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import TypeVar

_NAMES = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"]  # each system has only some

Job = TypeVar("Job")
Done = TypeVar("Done")

stopping = threading.Event()  # a job that takes long looks at this, and raises Stopped


class Stopped(Exception):
    """A job has left off, since the others have to."""


def each_of(jobs: Iterable[Job], do: Callable[[Job], Done], at_a_time: int = 1) -> list[Done]:
    """After a signal this raises KeyboardInterrupt with its number, once all jobs have tidied up.

    The signal itself raises nothing, or it could fall between starting a kernel and noting it.
    """
    received: list[int] = []
    old = {one: signal.signal(one, lambda number, _: received.append(number)) for one in _heeded()}
    pool = ThreadPoolExecutor(at_a_time)
    try:
        futures = [pool.submit(do, job) for job in jobs]
        waiting, errors = set(futures), list[BaseException]()
        while waiting and not (received or errors):
            done, waiting = wait(waiting, 0.1, FIRST_EXCEPTION)
            errors += filter(None, (future.exception() for future in done))
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)
        stopping.clear()
        for number, handler in old.items():
            signal.signal(number, handler)
    if received or errors:
        raise KeyboardInterrupt(received[0]) if received else errors[0]
    return [future.result() for future in futures]


def _heeded() -> list[int]:
    """Not those that the caller has chosen to ignore, as nohup does."""
    if threading.current_thread() is not threading.main_thread():
        return []
    numbers = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
