"""Pairs of encodings that two writers made of one story, with the entities' names hidden."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import dok_array

from hdteach.data import AnalogyPair
from hdteach.models.analogy import similarity, softassign
from hdteach.models.analogy.vocabulary import DEFAULT, LOGICAL
from hdteach.relations import Proposition, entities, parse, propositions, substitute

Lines = tuple[Proposition, ...]
Versions = list[tuple[Lines, dict[str, str]]]


def encodings(file: str = "stories.toml") -> dict[str, Versions]:
    """For each story, each writer's lines, and the name that each character has in them."""
    stories = tomllib.loads(Path(__file__).with_name(file).read_text("utf-8"))
    rng, found = np.random.default_rng(0), dict[str, Versions]()
    for story, writers in stories.items():
        for writer, one in writers.items():
            names = entities(lines := parse(one["text"]))
            hidden = dict(
                zip(names, (f"{writer}{n}" for n in rng.permutation(len(names))), strict=True)
            )
            cast = {who: hidden[name] for who, name in one["cast"].items() if name in hidden}
            text = "\n".join(str(substitute(line, hidden)) for line in lines)
            found.setdefault(story, []).append((parse(text), cast))
    return found


def pairs(held_out: bool, file: str = "stories.toml") -> Iterator[AnalogyPair]:
    return _paired(list(encodings(file).items())[held_out::2])


def fresh_pairs() -> Iterator[AnalogyPair]:
    return _paired(encodings("fresh_stories.toml").items())


def _paired(some: Iterable[tuple[str, Versions]]) -> Iterator[AnalogyPair]:
    for story, versions in some:
        for (base, ours), (target, theirs) in combinations(versions, 2):
            expected = {name: theirs[who] for who, name in ours.items() if who in theirs}
            yield AnalogyPair(base, target, expected, (), story)


def worded_apart(some: Iterable[AnalogyPair]) -> Iterator[AnalogyPair]:
    """Without each line whose verb, in any form, the other writer uses too.

    A pair is kept if each side still has three lines, and two of the characters are on both.
    """
    for pair in some:
        base, target = _unshared(pair.base, pair.target), _unshared(pair.target, pair.base)
        left = {
            a: b for a, b in pair.expected.items() if a in entities(base) and b in entities(target)
        }
        if len(left) >= 2 and min(len(base), len(target)) >= 3:
            yield pair._replace(base=base, target=target, expected=left)


def _unshared(lines: Lines, others: Lines) -> Lines:
    def words(some: Iterable[Proposition]) -> list[str]:
        links = {*LOGICAL, DEFAULT.relation("cause")}
        names = (
            p.predicate for p in propositions(some) if DEFAULT.relation(p.predicate) not in links
        )
        return [name.partition("-")[0] for name in names] or ["none"]

    return tuple(line for line in lines if similarity(words([line]), words(others)).max() < 1)


def by_frequency(base: Lines, target: Lines) -> dict[str, str]:
    """The dullest method: the entity that is named most goes with the one that is named most."""
    counts = (
        Counter(arg for fact in propositions(lines) for arg in fact.args if isinstance(arg, str))
        for lines in (base, target)
    )
    return dict(zip(*([name for name, _ in one.most_common()] for one in counts), strict=False))


def by_places(base: Lines, target: Lines) -> dict[str, str]:
    """The least that matches role by role: a pair of propositions backs each pair of arguments."""
    facts = ours, theirs = propositions(base), propositions(target)
    rows, columns = ([*entities(some), *some] for some in facts)
    cosines = similarity([p.predicate for p in ours], [q.predicate for q in theirs]).clip(0)
    m = np.full((len(rows), len(columns)), 1 / max(len(rows), len(columns)))
    links = dok_array((m.size, m.size))
    for (p, q), cosine in zip(product(ours, theirs), cosines.flat, strict=True):
        for (j, a), (k, b) in product(enumerate(p.args), enumerate(q.args)):
            if type(a) is type(b):
                ends = [rows.index(p), rows.index(a)], [columns.index(q), columns.index(b)]
                whole, part = np.ravel_multi_index(ends, m.shape)
                links[whole, part] += (0.15 + 0.85 * cosine**2) * (1 if j == k else 0.3)
    links = (links + links.T).tocsr()
    for gain in np.linspace(1, 20, 40):
        m = softassign(gain * (links @ m.ravel()).reshape(m.shape))
    chosen = linear_sum_assignment(m[: -len(ours), : -len(theirs)], maximize=True)
    return {rows[i]: columns[j] for i, j in zip(*chosen, strict=True)}
