"""Remembers what objects hold, so that a test which sorts a list spoils no other test."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from random import Random
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

_CONTAINERS = (list, dict, set, deque, np.ndarray)


class Contents:
    """What some values hold now, however nested: containers, tables, attributes and generators.

    What it cannot see into, such as an open file, stays as a test leaves it, as in a notebook.
    """

    def __init__(self, values: Iterable[Any]) -> None:
        self._saved: dict[int, tuple[Any, Any]] = {}
        waiting = list(values)
        while waiting:
            value = waiting.pop()
            if type(value) not in (str, int, float) and id(value) not in self._saved:
                with suppress(Exception):  # a student's class may do anything
                    self._saved[id(value)] = value, _state(value)
                    waiting += _parts(value)

    def restore(self) -> None:
        """In place, since the student's names and the tests' lead to the same objects."""
        for value, state in self._saved.values():
            with suppress(Exception):  # a read-only array, say
                _put_back(value, state)

    def has_changed(self, value: Any) -> bool:
        """Drawing random numbers is no change, and nor is filling a cache."""
        waiting, seen = [value], set()
        while waiting:
            if id(part := waiting.pop()) in self._saved and id(part) not in seen:
                seen.add(id(part))
                with suppress(Exception):
                    then = self._public_attributes(part)
                    now = [vars(part).get(name) for name in then]
                    if _differs(part, self._saved[id(part)][1]) or not _same(now, [*then.values()]):
                        return True
                    waiting += [*_items(part), *now]
        return False

    def _public_attributes(self, value: Any) -> dict[str, Any]:
        saved = self._saved[id(vars(value))][1] if _has_attributes(value) else {}
        return {name: one for name, one in saved.items() if name[0] != "_" and one is not None}


def _state(value: Any) -> Any:
    if _is_table(value) or isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, dict):
        return dict(value)
    if isinstance(value, _CONTAINERS):
        return list(value)
    if isinstance(value, np.random.Generator):
        return value.bit_generator.state
    return value.getstate() if isinstance(value, Random) else None


def _put_back(value: Any, state: Any) -> None:
    if isinstance(value, np.random.Generator):
        value.bit_generator.state = state
    elif isinstance(value, Random):
        value.setstate(state)
    elif not _differs(value, state):
        return
    elif _is_table(value):
        vars(value).clear()
        vars(value).update(vars(state))
    elif isinstance(value, np.ndarray):
        value[...] = state
    else:
        value.clear()
        (value.extend if isinstance(value, list | deque) else value.update)(state)


def _differs(value: Any, state: Any) -> bool:
    if _is_table(value):
        return not value.equals(state)
    if isinstance(value, np.ndarray):
        return bool(value.shape != state.shape or value.tobytes() != state.tobytes())
    if isinstance(value, dict):
        return not _same([*value, *value.values()], [*state, *state.values()])
    if isinstance(value, set):
        return value != set(state)
    return isinstance(value, _CONTAINERS) and not _same(list(value), state)


def _same(now: list[Any], then: list[Any]) -> bool:
    return len(now) == len(then) and all(map(is_same, now, then))


def is_same(one: Any, other: Any) -> bool:
    """The same object, or an equal constant."""
    is_constant = type(one) is type(other) and type(one) in (int, float, str)
    return one is other or (is_constant and one == other)


def _parts(value: Any) -> list[Any]:
    return [*_items(value), vars(value)] if _has_attributes(value) else _items(value)


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple | deque) else []


def _has_attributes(value: Any) -> bool:
    """Not those of code, nor of a library's figures and widgets, which lead to the whole kernel."""
    if isinstance(value, type | ModuleType | FunctionType | Enum) or not hasattr(value, "__dict__"):
        return False
    return _library(value) in ("__main__", "hdteach", "networkx", "gensim", "sklearn", "types")


def _is_table(value: Any) -> bool:
    return _library(value) == "pandas" and type(value).__name__ in ("DataFrame", "Series")


def _library(value: Any) -> str:
    return type(value).__module__.partition(".")[0]
