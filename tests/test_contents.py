"""What a test does to the set-up's objects is undone, and a student's change is noticed."""

import random
from collections import Counter, OrderedDict, deque
from copy import deepcopy
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from hdcourse.running.contents import Contents
from hdteach.vsa import MAP, Codebook

CHANGES = [
    ([3, 1, 2], list.sort),
    ({"a": [1], "b": 2}, lambda table: table["a"].append(2)),
    (({1}, 2), lambda pair: pair[0].add(2)),
    (Counter("aab"), lambda counts: counts.update("a")),
    (OrderedDict(a=1, b=2), lambda table: table.move_to_end("a")),
    (deque([1, 2], maxlen=2), lambda queue: queue.append(3)),
    (np.array([np.nan, 1.0]), lambda array: array.fill(0)),
    (pd.DataFrame({"x": [1.0, None]}), lambda frame: frame.pop("x")),
    (pd.DataFrame({"x": [1.0]}), lambda frame: frame.insert(0, "y", 2)),
    (pd.Series([2, 1]), lambda series: series.__setitem__(0, 5)),
    (SimpleNamespace(coins=1), lambda purse: setattr(purse, "coins", 0)),
    (SimpleNamespace(coins=[1]), lambda purse: purse.coins.pop()),
]


@pytest.mark.parametrize(("original", "change"), CHANGES)
def test_a_change_is_seen_and_undone(original, change):
    value = deepcopy(original)
    contents = Contents([value])
    assert not contents.has_changed(value)
    change(value)
    assert contents.has_changed(value) and repr(value) != repr(original)
    contents.restore()
    assert not contents.has_changed(value) and repr(value) == repr(original)


def test_draws_and_caches_are_no_change_and_are_undone_too():
    rng, plain, book = np.random.default_rng(0), random.Random(0), Codebook(MAP(64, seed=0), "a b")
    contents = Contents(values := [rng, plain, book])
    first = rng.random(), plain.random(), book.algebra.random().tolist()
    book.cleanup(book["a"])
    assert not any(map(contents.has_changed, values))
    contents.restore()
    assert (rng.random(), plain.random(), book.algebra.random().tolist()) == first


def test_a_librarys_private_data_is_put_back():
    graph, book = nx.path_graph(3), Codebook(MAP(64, seed=0), "a b")
    contents = Contents([graph, book])
    graph.remove_node(1)
    book.cleanup(book.add("c"))
    contents.restore()
    assert list(graph.edges) == [(0, 1), (1, 2)]
    assert list(book.cleanup(book["a"]).scores) == ["a", "b"]
