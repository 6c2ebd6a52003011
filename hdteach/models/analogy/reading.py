"""One answer to the question of what goes with what."""

from dataclasses import dataclass, field

from hdteach.relations import Proposition

Match = tuple[Proposition, Proposition]


@dataclass(frozen=True)
class Reading:
    entities: dict[str, str] = field(default_factory=dict)
    predicates: dict[str, str] = field(default_factory=dict)
    matches: dict[Proposition, Proposition] = field(default_factory=dict)
    fit: dict[Proposition, float] = field(default_factory=dict)  # of each match
    # Where the target says all that the base does, on good enough grounds to build an inference.
    firm: dict[Proposition, Proposition] = field(default_factory=dict)
    score: float = 0
    reason: str = ""

    def differs(self, other: "Reading") -> tuple[bool, bool]:
        """Whether it gives some entity another partner, and whether it does some predicate."""
        pairs = (self.entities, other.entities), (self.predicates, other.predicates)
        things, names = (
            len({*ours.items(), *theirs.items()})
            > min(len(ours | theirs), len({*ours.values(), *theirs.values()}))
            for ours, theirs in pairs
        )
        return things, names
