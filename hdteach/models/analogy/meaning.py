"""How alike two names are in meaning, by word vectors and by a thesaurus."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import dropwhile, product
from typing import Any

import numpy as np

from hdteach.data.analogies import load_thesaurus
from hdteach.relations import Proposition, _canonical, entities, propositions
from hdteach.vsa.algebras import Vector, normalize

NEAR = 0.4  # the cosine from which two names count as near-synonyms
OPPOSITE = 0.05  # the kinship below which, negated, they count as opposites
SYNONYM = 0.15  # the kinship above which to deny one is to deny the other
_SMALL_WORDS = {"a", "an", "the", "is", "are", "has", "of", "to", "by", "in", "on", "for", "with"}
_ENDINGS = {"s": [""], "es": [""], "ies": ["y"], "ied": ["y"], "ed": ["e", ""], "ing": ["e", ""]}
_DENIAL = re.compile(r"(?:un(?!der)|non|dis(?=[aoltb]))(?P<after>\w{4,})|(?P<before>\w{3,})less")
_ANY_TWO = 0.2  # about the cosine of the synonyms of two verbs that are picked at random
_WIDTH = 128  # of the bundled vectors
_INFLECTION = 0.4  # a lower cosine means a false stem, as "even" is of "evening"


def similarity(names: Sequence[str], others: Sequence[str], vectors: Any = None) -> Vector:
    """The cosine of each name with each of the others. A name is the sum of its words.

    `vectors` maps words to vectors, and None is the bundled table. A word that it lacks is like
    itself and nothing else.

    >>> similarity(["attacks", "zorp"], ["is-attacking", "sells", "zorp"]).round().astype(int)
    array([[1, 0, 0],
           [0, 0, 1]])
    """
    vectors = _table(vectors)
    bags = [_words(name, vectors) for name in (*names, *others)]
    words = sorted({word for bag in bags for word in bag})
    units = {i: unit for i, word in enumerate(words) if (unit := _unit(word, vectors)) is not None}
    cosines = np.eye(len(words))
    if units:
        table = np.array([*units.values()])
        cosines[np.ix_([*units], [*units])] = table @ table.T
    counts = np.array([[word in bag for word in words] for bag in bags], float, ndmin=2)
    dots = counts @ cosines @ counts.T
    lengths = np.sqrt(dots.diagonal().clip(1e-12))
    return (dots / np.outer(lengths, lengths))[: len(names), len(names) : len(bags)].round(9)


def kinship(names: Sequence[str], others: Sequence[str]) -> Vector:
    """From 1 for names with the same senses in WordNet, to −1 for opposites.

    It is the cosine of two sparse vectors, with an entry of ±1 for each of a word's senses.

    >>> np.sign(kinship(["loves"], ["adores", "hates", "sells", "loveless"]))
    array([[ 1., -1.,  0., -1.]])
    """
    ours, theirs = list(map(senses, names)), list(map(senses, others))
    cosines = [[sum(a[sense] * b[sense] for sense in a.keys() & b) for b in theirs] for a in ours]
    return np.array(cosines, float).reshape(len(ours), len(theirs)).round(9)


def likeness(names: Sequence[str], others: Sequence[str], vectors: Any = None) -> Vector:
    """The cosine of two names or of their synonyms, whichever is higher, or −1 for opposites.

    >>> likeness(["attacks"], ["assaults", "defends", "zorp"]).round()
    array([[ 1., -1.,  0.]])
    """
    ours, theirs = (np.reshape([*map(synonyms, some)], (-1, _WIDTH)) for some in (names, others))
    beyond_chance = ((ours @ theirs.T - _ANY_TWO) / (1 - _ANY_TWO)).clip(0).round(6)
    alike = np.maximum(similarity(names, others, vectors), beyond_chance)
    return np.where(kinship(names, others) < -OPPOSITE, -1, alike)


def between(
    base: Sequence[Proposition], target: Sequence[Proposition], vectors: Any = None
) -> dict[tuple[str, str], float]:
    """The likeness of each name in one domain to each name in the other."""
    ours, theirs = (
        sorted({*entities(lines), *(fact.predicate for fact in propositions(lines))})
        for lines in (base, target)
    )
    values = likeness(ours, theirs, vectors).ravel().tolist()
    return dict(zip(product(ours, theirs), values, strict=True))


def vector(name: str, vectors: Any = None) -> Vector | None:
    """The sum of its words' vectors, at length 1, if any of them is known."""
    table = _table(vectors)
    units = [
        unit for word in sorted(_words(name, table)) if (unit := _unit(word, table)) is not None
    ]
    return normalize(np.sum(units, axis=0)) if units else None


def synonyms(name: str) -> Vector:
    """The bundled vectors of the words that share a sense with it, as one vector of length 1.

    So a rare word that has no vector of its own, such as `cudgel`, is near `beat` and `hit`.
    """
    own = [sense for sense, value in senses(name).items() if value > 0]
    return normalize(_sense_vectors()[own].sum(axis=0, dtype=float))


@lru_cache(100_000)
def senses(name: str) -> dict[int, float]:
    """Of the longest start of the name that the thesaurus has, as `let-go` is of `lets-go-of`."""
    thesaurus, words = load_thesaurus(), re.split("[-_]", name)
    first, *rest = list(dropwhile(_SMALL_WORDS.__contains__, words)) or words
    denied = _DENIAL.fullmatch(first)
    if denied and (opposite := senses(denied["after"] or denied["before"])):
        return {sense: -value for sense, value in opposite.items()}
    for length, stem in product(range(len(rest), -1, -1), _forms(first)):
        if numbers := thesaurus.get("-".join([stem, *rest[:length]]), "").split():
            return {abs(int(n)): math.copysign(len(numbers) ** -0.5, int(n)) for n in numbers}
    return {}


def _forms(word: str) -> list[str]:
    """The word, after whatever it may be a regular inflection of."""
    stems = []
    for ending, replacements in _ENDINGS.items():
        if word.endswith(ending):
            cut = word.removesuffix(ending)
            stems += [cut + new for new in replacements] + [re.sub(r"(.)\1$", r"\1", cut)]
    return [stem for stem in stems if len(stem) > 2] + [word]


def _table(vectors: Any) -> Any:
    if vectors is None or vectors is True:
        return _bundled()
    if isinstance(vectors, str | bytes | Sequence | np.ndarray) or not hasattr(
        vectors, "__getitem__"
    ):
        raise TypeError(
            "vectors must map words to vectors, as the result of load_vectors(path) does, "
            f"and not be a {type(vectors).__name__}."
        )
    return vectors


def _words(name: str, vectors: Any) -> set[str]:
    words = set(re.findall(r"[^-_\s]+|-$", _canonical(name))) or {name}  # q- is not q
    return {_stem(word, vectors) for word in words - _SMALL_WORDS or words}


def _stem(word: str, vectors: Any) -> str:
    own = _unit(word, vectors)
    for stem in _forms(word):
        unit = _unit(stem, vectors)
        if unit is not None and (own is None or own @ unit > _INFLECTION):
            return stem
    return word


def _unit(word: str, vectors: Any) -> Vector | None:
    if word not in vectors:
        return None
    vector = np.asarray(vectors[word], float)
    length = np.linalg.norm(vector)
    return vector / length if 0 < length < np.inf else None


@cache
def _bundled() -> dict[str, Vector]:
    """The table of `load_vectors()`, read without gensim, which takes a second to import."""
    with (files("hdteach.data") / "words.npz").open("rb") as file, np.load(file) as table:
        return dict(zip(table["words"].tolist(), table["vectors"] * table["scale"], strict=True))


@cache
def _sense_vectors() -> Vector:
    """A row for each sense: the sum of its words, of which the ambiguous ones count for less."""
    table, thesaurus = _bundled(), load_thesaurus()
    numbers = {word: [int(n) for n in text.split()] for word, text in thesaurus.items()}
    rows = np.zeros((1 + max(map(max, filter(None, numbers.values()))), _WIDTH), np.float32)
    for word in filter(table.__contains__, numbers):
        if own := [n for n in numbers[word] if n > 0]:
            rows[own] += normalize(table[word]) / len(own) ** 0.5
    return normalize(rows)
