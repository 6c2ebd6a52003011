"""What `align` returns. Its explanations are worked out when they are first asked for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType

from hdteach.models.analogy import explanation
from hdteach.models.analogy.chance import Chance, against_chance
from hdteach.models.analogy.explanation import Unmatched
from hdteach.models.analogy.inference import Outcomes, infer
from hdteach.models.analogy.problem import Problem
from hdteach.models.analogy.reading import Match, Reading
from hdteach.relations import Proposition


@dataclass(frozen=True)
class Analogy:
    """What `align` found. With no analogy, the fields are empty and `reason` says why.

    `mapping` sends the base's entities, and any predicate that changes, to the target's.
    `matches` pairs the propositions that count towards `score`. `remarks` name each vocabulary
    line that did nothing.

    >>> from hdteach.models.analogy import align
    >>> align("bites(dog, man)", "sings(bird, song)").reason
    'No analogy: the two have no relation in common.'
    >>> align("attacks(army, city)", "attacked(virus, cell)").suggestions
    (same(attacks, attacked),)
    """

    mapping: dict[str, str] = field(default_factory=dict)
    inferences: tuple[Proposition, ...] = ()
    matches: dict[Proposition, Proposition] = field(default_factory=dict, repr=False)
    score: float = 0
    reason: str = ""
    remarks: tuple[str, ...] = ()
    _problem: Problem = field(default=Problem(), repr=False, compare=False)
    _reading: Reading = field(default=Reading(), repr=False, compare=False)
    _outcomes: Outcomes = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def of(cls, problem: Problem, reading: Reading, remarks: tuple[str, ...] = ()) -> "Analogy":
        """If an entity and a predicate share a name, the mapping shows the entity's partner."""
        changed = {a: b for a, b in reading.predicates.items() if a != b}
        mapping = reading.entities | changed | reading.entities
        outcomes = infer(problem, reading)
        carried = (x for x in outcomes.values() if isinstance(x, Proposition))
        found = mapping, tuple(dict.fromkeys(carried)), dict(reading.matches), reading.score
        return cls(*found, reading.reason, remarks, problem, reading, outcomes)

    @property
    def closeness(self) -> float:
        """The score as a share of a perfect one, so that a long story has no advantage."""
        return self.score and self.score / self._problem.perfect

    @property
    def fit(self) -> Mapping[Proposition, float]:
        """For each matched proposition of the base: 1 if its match is exact, and less if loose."""
        return MappingProxyType(self._reading.fit)

    @property
    def support(self) -> Mapping[tuple[str, str], tuple[Match, ...]]:
        """For each pair of entities, and then of predicates, the matches that it takes part in."""
        return explanation.support(self._reading)

    @property
    def unmatched(self) -> Unmatched:
        """`.base` and `.target` give the reason why each leftover proposition has no partner."""
        return Unmatched(*map(MappingProxyType, self._unmatched))

    @cached_property
    def suggestions(self) -> tuple[Proposition, ...]:
        """Vocabulary lines to consider. Only you can tell whether they are true."""
        return explanation.suggestions(self._problem, self._reading)

    @cached_property
    def rival(self) -> "Analogy | None":
        """The best reading found that gives some name another partner."""
        reading = self._problem.rival(self._reading)
        return None if reading is None else Analogy.of(self._problem, reading)

    @cached_property
    def chance(self) -> Chance:
        """The score beside those of 19 shuffled targets, which takes 19 more searches."""
        return against_chance(self._problem, self.score)

    def report(self, chance: bool = True) -> str:
        """All of the above as plain text. `chance=False` leaves out the slow part."""
        left = self.unmatched
        sections = {
            "Remarks": list(self.remarks),
            "Pairs, and the matches that support them": list(self._pairs()),
            "Inferences": list(map(str, self.inferences)),
            "Unmatched in the base": [f"{p}\n      {why}" for p, why in left.base.items()],
            "Unmatched in the target": [f"{q}\n      {why}" for q, why in left.target.items()],
            "Vocabulary lines to add, if they are true": list(map(str, self.suggestions)),
            "Best rival": list(self._rival()),
        }
        texts = ("\n  ".join([title, *lines]) for title, lines in sections.items() if lines)
        verdict = f": {self.chance}" if chance and not self.reason else "."
        return "\n\n".join([self.reason or f"Score {round(self.score, 2):g}{verdict}", *texts])

    def _pairs(self) -> Iterator[str]:
        for (name, image), matches in self.support.items():
            if self.mapping.get(name) == image:
                yield f"{name} -> {image}"
                yield from (f"    {p}  ~  {q}" for p, q in matches)

    def _rival(self) -> Iterator[str]:
        if rival := self.rival:
            changes = [f"{a} -> {b}" for a, b in rival.mapping.items() if self.mapping.get(a) != b]
            lost = [name for name in self.mapping if name not in rival.mapping]
            yield f"Score {round(rival.score, 2):g}" + " (a tie)" * (rival.score == self.score)
            yield from [f"with {', '.join(changes)}"] * bool(changes)
            yield from [f"without the pairs for {', '.join(lost)}"] * bool(lost)

    @cached_property
    def _unmatched(self) -> Unmatched:
        return explanation.unmatched(self._problem, self._reading, self._outcomes)
