"""Lecture 09: retrieve a base, map it to the target, and infer, all on relational text.

    base = the known domain with the highest sim(domain, target)
    mapping = the one-to-one substitution with the highest Σ weight(p) · weight(q), over matches
    inferences = the base's connected, unmatched propositions, under that mapping

There is one `score` of a mapping, and one `search` that climbs it. The formula above is the score's
`strict` setting. Lecture 12's `flexible` setting lets any proposition match any other, at a cost.
Both extend the published models, and neither is one of them.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hdteach.models import plate
from hdteach.models.analogy.chance import Chance
from hdteach.models.analogy.meaning import between, likeness, similarity
from hdteach.models.analogy.problem import Problem
from hdteach.models.analogy.result import Analogy
from hdteach.models.analogy.retrieval import Gists
from hdteach.models.analogy.search import graduated_assignment, softassign
from hdteach.models.analogy.vocabulary import sorted_out
from hdteach.relations import Proposition, Situation, as_lines, as_story, entities, propositions
from hdteach.vsa.algebras import normalize

__all__ = [
    "Analogy",
    "Chance",
    "Index",
    "align",
    "graduated_assignment",
    "likeness",
    "retrieve",
    "similarity",
    "softassign",
]

_MAX_PROPOSITIONS = 500


def align(
    base: Situation,
    target: Situation,
    seed: int = 0,
    runs: int = 64,
    dim: int | None = None,
    *,
    flexible: bool | None = None,
    vocabulary: Situation | None = None,
    vectors: Any = None,
) -> Analogy:
    """Map a base to a target, each relational text or parsed, and carry inferences across.

    A proposition weighs 1, plus 1 for each level above it. A match scores the product of its two
    weights, and the best of `runs` searches is kept. With `dim`, the distributed circuit does the
    searching instead, with new vectors in each run.

    >>> result = align("cause(bites(dog, man), flees(man, dog))", "bites(cat, mouse)")
    >>> result.mapping, result.inferences
    ({'dog': 'cat', 'man': 'mouse'}, (cause(bites(cat, mouse), flees(mouse, cat)),))

    With `flexible`, propositions may differ in name and shape. `vectors` hint at which go together:
    None or True is the bundled table, and False leaves it to structure. `vocabulary` holds same,
    converse and symmetric lines. Giving either of the two implies `flexible`.

    >>> base = "cause(leads(chief, band), fears(band, chief))"
    >>> align(base, "follows(pack, wolf)", vocabulary="converse(leads, follows)").inferences
    (cause(follows(pack, wolf), fears(pack, wolf)),)
    """
    flexible = _is_flexible(flexible, vocabulary is not None or vectors is not None, runs, dim)
    ours, theirs = _domain(base, "The base"), _domain(target, "The target")
    lines = () if vocabulary is None else as_lines(vocabulary, "The vocabulary")
    words, pins, remarks = sorted_out(lines, ours, theirs)
    alike = None
    if flexible:
        alike = {} if vectors is False else between(ours, theirs, vectors)
    problem = Problem(ours, theirs, seed, runs, dim, words, alike, pins)
    return Analogy.of(problem, problem.solve(), remarks)


class Index:
    """Many stories, each encoded once as its gist, to be searched by structure and meaning.

    >>> index = Index({"song": "sings(bird)", "news": "cause(bites(dog, man), flees(man, dog))"})
    >>> list(index.search("leads-to(stings(wasp, boy), escapes(boy, wasp))"))
    ['news', 'song']
    >>> index.analogies("stings(wasp, boy)", count=1)["news"].inferences
    (cause(stings(wasp, boy), flees(boy, wasp)),)
    """

    def __init__(
        self,
        knowledge: Mapping[str, Situation],
        dim: int = 8192,
        seed: int = 0,
        vectors: Any = None,
    ) -> None:
        self.knowledge = {n: as_story(story, f"The domain {n!r}") for n, story in knowledge.items()}
        self._gists, self._seed, self._vectors = Gists(dim, seed, vectors), seed, vectors
        gists = np.array(list(map(self._gists.of, self.knowledge.values()))).reshape(-1, dim)
        # What all stories have tells none apart. The 2 keeps a small index from losing all.
        self._usual = gists.sum(axis=0) / (len(gists) + 2)
        self._table = normalize(gists - self._usual)

    def search(self, probe: Situation) -> dict[str, float]:
        """Each story's similarity to the probe, best first."""
        gist = normalize(self._gists.of(as_story(probe, "The probe")) - self._usual)
        scores = (self._table @ gist).tolist()
        return dict(sorted(zip(self.knowledge, scores, strict=True), key=lambda item: -item[1]))

    def analogies(
        self, probe: Situation, count: int = 5, vocabulary: Situation | None = None
    ) -> dict[str, Analogy]:
        """MAC/FAC: the `count` most similar stories, each mapped to the probe, closest first."""
        options = {"flexible": True, "vocabulary": vocabulary, "vectors": self._vectors}
        called = list(self.search(probe))[:count]
        found = {name: align(self.knowledge[name], probe, self._seed, **options) for name in called}
        return dict(sorted(found.items(), key=lambda item: -item[1].closeness))


def retrieve(
    probe: Situation,
    knowledge: Mapping[str, Situation],
    contextualized: bool = False,
    seed: int = 0,
    *,
    dim: int = 8192,
) -> dict[str, float]:
    """Each domain's similarity to the probe by Plate's vectors, best first.

    Entities are alike only if they have the same name.

    >>> list(retrieve("bites(dog, man)", {"song": "sings(bird)", "news": "bites(man, dog)"}))
    ['news', 'song']
    """
    domains = {name: as_story(domain, f"The domain {name!r}") for name, domain in knowledge.items()}
    cue = as_story(probe, "The probe")
    scores = plate.compare(
        "\n".join(map(str, cue)),
        {name: "\n".join(map(str, lines)) for name, lines in domains.items()},
        {name: name for lines in (cue, *domains.values()) for name in entities(lines)},
        dim=dim,
        contextualized=contextualized,
        runs=1,
        seed=seed,
    )
    return dict(sorted(((k, float(v[0])) for k, v in scores.items()), key=lambda item: -item[1]))


def _is_flexible(flexible: bool | None, has_words: bool, runs: int, dim: int | None) -> bool:
    if isinstance(runs, bool):
        raise TypeError("The fourth argument is runs. Give flexible by name: flexible=True.")
    if runs < 1:
        raise ValueError(f"runs must be at least 1, not {runs}.")
    if has_words and flexible is not None and not flexible:
        raise ValueError("Strict mapping takes no vocabulary or vectors. Use flexible=True.")
    if (flexible or has_words) and dim is not None:
        raise ValueError("The distributed circuit is strict. Leave out dim for flexible mapping.")
    return bool(flexible or has_words)


def _domain(situation: Situation, label: str) -> tuple[Proposition, ...]:
    lines = as_story(situation, label)
    if (count := len(propositions(lines))) > _MAX_PROPOSITIONS:
        raise ValueError(
            f"{label} has {count:,} propositions, counting nested ones, "
            f"and the limit for mapping is {_MAX_PROPOSITIONS}."
        )
    return lines
