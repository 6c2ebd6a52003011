"""Flexible `align`, its test against chance, and `Index`, each beside the dullest method."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import stories
from measure import Row, once

from hdteach.data import AnalogyPair, load_analogies
from hdteach.models.analogy import Index, align, retrieve
from hdteach.relations import Proposition, Term, entities, propositions

WAYS: dict[str, Callable[[stories.Lines, stories.Lines], dict[str, str]]] = {
    "pair by frequency": stories.by_frequency,
    "pair by places": stories.by_places,
    "strict": lambda base, target: align(base, target).mapping,
    "structure alone": lambda base, target: align(base, target, vectors=False).mapping,
    "flexible": lambda base, target: align(base, target, flexible=True).mapping,
}


def generated(size: int, seed: int) -> AnalogyPair:
    """About `size` propositions a side, a quarter of them distractors, with every name changed."""
    rng = np.random.default_rng(seed)
    names = [f"e{i}" for i in range(max(size // 5, 4))]

    def lines(count: int) -> list[Proposition]:
        found: list[Proposition] = []
        while len(propositions(found)) < count:
            if len(found) > 3 and rng.random() < 0.2:
                a, b, c = (found[i] for i in rng.choice(len(found), 3, replace=False))
                if len(propositions([a, b, c])) < 7:
                    first = Proposition("and", (a, b)) if rng.random() < 0.5 else a
                    found.append(Proposition(f"link{rng.integers(2)}", (first, c)))
            else:
                args = rng.choice(names, rng.choice([1, 2, 2, 2, 3]), replace=False).tolist()
                found.append(Proposition(f"r{len(args)}x{rng.integers(size // 10 + 2)}", (*args,)))
        return found

    shared = lines(size * 3 // 4)
    base, target = (shared + lines(size // 4) for _ in range(2))
    old = sorted({*names, *(fact.predicate for fact in propositions(target))} - {"and"})
    new = {name: f"n{i}" for name, i in zip(old, rng.permutation(len(old)), strict=True)}

    def disguised(term: Term) -> Any:
        if isinstance(term, str):
            return new[term]
        args = tuple(map(disguised, term.args))
        if term.predicate == "and":
            return Proposition("and", args[:: rng.choice([1, -1])])
        return Proposition(new[term.predicate], args)

    # An entity that is mentioned once cannot be told from a distractor.
    uses = [arg for fact in propositions(shared) for arg in fact.args]
    expected = {name: new[name] for name in entities(shared) if uses.count(name) > 1}
    hidden = tuple(disguised(target[i]) for i in rng.permutation(len(target)))
    return AnalogyPair(tuple(base), hidden, expected, (), "")


def _sets() -> dict[str, list[AnalogyPair]]:
    return {
        "two writers, tuning": list(stories.pairs(held_out=False)),
        "two writers, held out": list(stories.pairs(held_out=True)),
        "bundled": list(load_analogies().values()),
        "one writer, tuning": _pairs("tuning.toml"),
        "one writer, held out": _pairs("held_out.toml"),
    }


def rows() -> Iterator[Row]:
    """A pair is right if every expected entity has its partner. No vocabulary lines are given."""
    sets = _sets() | {
        "two writers, more tuning": list(stories.pairs(False, "more_stories.toml")),
        "two writers, more held out": list(stories.pairs(True, "more_stories.toml")),
        "two writers, fresh": list(stories.fresh_pairs()),
    }
    for label in [label for label in sets if label.startswith("two writers")]:
        apart = label.replace("two writers", "no shared verb")
        sets[apart] = list(stories.worded_apart(sets[label]))
    for size, count in [(20, 40), (50, 20), (100, 20)]:
        sets[f"generated, {size} a side"] = [generated(size, 1000 + i) for i in range(count)]
    align("a(b)", "c(d)", flexible=True)  # so that no row pays for the imports
    yield "pairs", "how many", *WAYS, "slowest, s"
    for label, pairs in sets.items():
        cells = []
        for way in WAYS.values():
            timed = [once(partial(way, pair.base, pair.target)) for pair in pairs]
            right = (
                p.expected.items() <= m.items() for p, (_, m) in zip(pairs, timed, strict=True)
            )
            cells.append(str(sum(right)))
        slowest = max(seconds for seconds, _ in timed)  # of the last way
        yield label, str(len(pairs)), *cells, f"{slowest:.1f}"


def chance_rows() -> Iterator[Row]:
    """How often a base is convincing with its own target, and with that of another story."""
    yield "pairs", "own target", "another's"
    for label, pairs in _sets().items():
        shifts = range(1, 10) if label == "bundled" else [3, 7] if len(pairs) < 60 else [3]
        crossed = [(p, pairs[(n + d) % len(pairs)]) for n, p in enumerate(pairs) for d in shifts]
        counts = []
        for cases in ([(pair, pair) for pair in pairs], crossed):
            found = [align(a.base, b.target, runs=16, flexible=True).chance for a, b in cases]
            counts.append(f"{sum(chance.convincing for chance in found)} of {len(found)}")
        yield label, *counts


def retrieval_rows() -> Iterator[Row]:
    """How often a pair's target calls its own base to mind first."""
    sets = {name: pairs for name, pairs in _sets().items() if "two" not in name}
    for half in ("tuning", "held out"):  # the first writer's, probed with the second's
        sets[f"two writers, {half}"] = list(stories.pairs(half == "held out"))[::3]
    library = {f"{name} {n}": p.base for name, pairs in sets.items() for n, p in enumerate(pairs)}
    ten = {name: base for name, base in library.items() if name.startswith("bundled")}
    yield (
        "probes",
        "how many",
        "among",
        "bag of words",
        "`retrieve`",
        "`Index`",
        "`Index`, then `align`",
    )
    for name, knowledge in [("bundled", ten), *((name, library) for name in sets)]:
        index = Index(knowledge)
        ways: list[Callable[..., Any]] = [
            partial(bag_of_words, knowledge),
            partial(retrieve, knowledge=knowledge),
            index.search,
            index.analogies,
        ]
        firsts = [
            sum(next(iter(way(p.target))) == f"{name} {n}" for n, p in enumerate(sets[name]))
            for way in ways
        ]
        yield name, str(len(sets[name])), str(len(knowledge)), *map(str, firsts)
    many = dict(zip(map(str, range(1000)), islice(cycle(library.values()), 1000), strict=True))
    seconds, index = once(partial(Index, many))
    query = median(
        once(partial(index.search, pair.target))[0] for pair in sets["two writers, held out"]
    )
    yield (
        f"building takes {seconds:.1f} s, and a query {1000 * query:.1f} ms",
        "",
        "1000",
        *[""] * 4,
    )


def bag_of_words(knowledge: dict[str, stories.Lines], probe: stories.Lines) -> list[str]:
    """MAC's content vectors: the cosine of the counts of the predicates."""

    def bag(lines: stories.Lines) -> dict[str, float]:
        counts = Counter(fact.predicate for fact in propositions(lines))
        length = float(np.linalg.norm(list(counts.values())))
        return {name: count / length for name, count in counts.items()}

    ours = bag(probe)
    return sorted(
        knowledge, key=lambda k: -sum(v * ours.get(w, 0) for w, v in bag(knowledge[k]).items())
    )


def _pairs(file: str) -> list[AnalogyPair]:
    return list(load_analogies(Path(__file__).with_name(file)).values())
