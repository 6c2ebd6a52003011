"""The pairs that a hierarchy implies, and how well a table of scores recovers them."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from hdteach.vsa.algebras import Vector

Link = tuple[str, str]

MAX_NAMES = 5_000
_MAX_PAIRS = 200_000


def ancestor_pairs(links: Iterable[Link]) -> list[Link]:
    """Every (name, ancestor) that follows from (child, parent) links.

    >>> ancestor_pairs([("poodle", "dog"), ("dog", "mammal")])
    [('poodle', 'dog'), ('poodle', 'mammal'), ('dog', 'mammal')]
    """
    import networkx as nx

    graph = nx.DiGraph(list(links))
    if len(graph) > MAX_NAMES:
        raise ValueError(f"There are {len(graph):,} names, and the limit is {MAX_NAMES:,}.")
    if not nx.is_directed_acyclic_graph(graph):
        loop = " → ".join(str(child) for child, _ in nx.find_cycle(graph))
        raise ValueError(f"A name cannot be its own ancestor, but these form a loop: {loop}.")
    pairs: list[Link] = []
    for name in graph:
        pairs += [(name, ancestor) for ancestor in sorted(nx.descendants(graph, name))]
        if len(pairs) > _MAX_PAIRS:
            raise ValueError(f"There are more ancestor pairs than the limit of {_MAX_PAIRS:,}.")
    return pairs


def rank(
    scores: ArrayLike,
    names: Sequence[str],
    pairs: Sequence[Link],
    tested: Sequence[Link] | None = None,
) -> dict[str, float]:
    """The "mean rank" and "MAP" of each name's ancestors among its non-ancestors.

    `scores` has a row and a column for each name. `tested` limits this to some of the `pairs`.
    A tie counts against the ancestor.

    >>> scores = [[9, 1, 2], [0, 9, 0], [0, 0, 9]]  # for poodle, cat is ahead of dog
    >>> rank(scores, ["poodle", "dog", "cat"], [("poodle", "dog")])
    {'mean rank': 2.0, 'MAP': 0.5}
    """
    table = np.broadcast_to(scores, (len(names), len(names)))
    if np.isnan(table).any():
        raise ValueError("The scores hold NaN, which cannot be ranked. Did the training diverge?")
    rows, barred = indexed(pairs, names)
    rows = rows if tested is None else indexed(tested, names)[0]
    ranks, precisions = [], []
    for child in np.unique(rows[:, 0]):
        own = np.sort(table[child, rows[rows[:, 0] == child, 1]])[::-1]
        ahead = (table[child, ~barred[child]] >= own[:, None]).sum(axis=1)
        found = np.arange(1, len(own) + 1)
        ranks.append(1 + ahead)
        precisions.append(np.mean(found / (found + ahead)))
    return {"mean rank": float(np.concatenate(ranks).mean()), "MAP": float(np.mean(precisions))}


def indexed(pairs: Sequence[Link], names: Sequence[str]) -> tuple[Vector, Vector]:
    """The pairs as numbers, and a table that marks each name itself and its ancestors."""
    number = {name: index for index, name in enumerate(names)}
    if unknown := [name for pair in pairs for name in pair if name not in number]:
        raise ValueError(f"{unknown[0]!r} is in a pair, but is not among the embedded names.")
    if not pairs:
        raise ValueError("There are no pairs.")
    rows = np.array([[number[child], number[ancestor]] for child, ancestor in pairs])
    barred = np.eye(len(names), dtype=bool)
    barred[rows[:, 0], rows[:, 1]] = True
    return rows, barred
