"""Lecture 12's data: analogies whose two sides are worded apart, and what is known of relations."""

import lzma
import tomllib
from collections.abc import Iterator
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from hdteach.relations import ParseError, Proposition, _canonical, entities, parse, read

_TEXTS = "base", "target", "vocabulary"


class AnalogyPair(NamedTuple):
    """Two domains, the model-labelled mapping of their entities, and vocabulary lines for them."""

    base: tuple[Proposition, ...]
    target: tuple[Proposition, ...]
    expected: dict[str, str]
    vocabulary: tuple[Proposition, ...]
    about: str


def load_analogies(path: str | PathLike[str] | None = None) -> dict[str, AnalogyPair]:
    """The course's pairs by name, or those of a TOML file with a table like this for each.

        [dog-cat]
        base = "bites(dog, man)"
        target = "nips(cat, mouse)"
        expected = { dog = "cat", man = "mouse" }

    A pair may also have `vocabulary` and `about`. Text of several lines goes in triple quotes.

    >>> load_analogies()["midwife-socrates"].expected["child"]
    'idea'
    """
    path = Path(path or Path(__file__).with_name("analogies.toml")).expanduser()
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}") from None
    pairs, mistakes = {}, []
    for name, table in tables.items():
        if found := list(_mistakes(table)):
            mistakes += [f"[{name}] {mistake}" for mistake in found]
            continue
        base, target, vocabulary = (parse(table.get(key, "")) for key in _TEXTS)
        expected = {_canonical(a): _canonical(b) for a, b in table["expected"].items()}
        pairs[name] = AnalogyPair(base, target, expected, vocabulary, table.get("about", ""))
    if mistakes or not pairs:
        raise ValueError("\n".join([f"{path} cannot be used:", *(mistakes or ["It is empty."])]))
    return pairs


def _mistakes(table: Any) -> Iterator[str]:
    if not isinstance(table, dict):
        yield "stands outside any pair. Start each pair with its name in square brackets."
        return
    for key in sorted(table.keys() - set(AnalogyPair._fields)):
        yield f"has a key {key!r}. The keys are {', '.join(AnalogyPair._fields)}."
    cast = {}
    for key in _TEXTS:
        try:
            cast[key] = entities(lines := parse(table.get(key, "")))
            if not lines and key != "vocabulary":
                yield f"needs a {key} with at least one proposition."
        except (ParseError, TypeError) as error:
            yield f"{key}: {error}"
    expected = table.get("expected")
    if not isinstance(expected, dict) or not all(isinstance(b, str) for b in expected.values()):
        yield 'needs its answers, as in expected = { dog = "cat" }.'
        return
    for side, names in {"base": [*expected], "target": [*expected.values()]}.items():
        for name in (name for name in names if cast.get(side)):
            if _canonical(name) not in cast[side]:
                yield f"expects a partner for {name!r}, which is no entity of the {side}."
    if len(set(map(_canonical, expected.values()))) < len(expected):
        yield "expects two entities to have the same partner."


@cache
def load_thesaurus() -> dict[str, str]:
    """For each of WordNet's verbs and adjectives, the numbers of its senses and of those near them.

    The number of an opposite sense has a minus sign.

    >>> love, hate = (load_thesaurus()[word].split() for word in ("love", "hate"))
    >>> [f"-{sense}" in love for sense in hate].count(True)
    1
    """
    text = lzma.decompress(Path(__file__).with_name("wordnet-thesaurus.txt.xz").read_bytes())
    return dict(line.partition(" ")[::2] for line in text.decode().splitlines())


def load_vocabulary() -> tuple[Proposition, ...]:
    """The vocabulary lines that `align` starts from.

    >>> parse("converse(greater, less)")[0] in load_vocabulary()
    True
    """
    return read(Path(__file__).with_name("vocabulary.txt"))
