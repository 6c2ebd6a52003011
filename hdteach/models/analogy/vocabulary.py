"""What vectors cannot tell: which relations are the same, converses or symmetric."""

from collections.abc import Iterable, Sequence, Set
from difflib import get_close_matches

from hdteach.data import load_vocabulary
from hdteach.relations import Proposition, Term, entities, propositions

_FORMS = "symmetric(allied), converse(commands, obeys) or same(attacks, assaults)"
LOGICAL = ("and", "not")

Group = dict[str, bool]  # the names of one relation, each with the way round that it runs


class Vocabulary:
    """The user's lines, and then each bundled line that does not clash with them."""

    def __init__(self, lines: Iterable[Proposition] = ()) -> None:
        self._groups: dict[str, Group] = {}
        self._symmetric: set[str] = set()
        self.lines = sorted(lines, key=str)
        for line in self.lines:
            if (group := self._joined(line)) is None:
                raise ValueError(
                    f"The vocabulary's {line} clashes with its other lines: they would make two "
                    "names both the same and converses. If order does not matter, use symmetric."
                )
            self._add(line, group)
        for line in _BUNDLED:
            if group := self._joined(line):
                symmetric = line.predicate == "symmetric" or self._symmetric & group.keys()
                if not (symmetric and len(set(group.values())) == 2):
                    self._add(line, group)
        for name, group in list(self._groups.items()):  # faster-than is faster
            if self.is_one_way(name) and (longer := f"{name}-than") not in self._groups:
                self._groups[longer], group[longer] = group, group[name]

    def relation(self, name: str) -> str:
        """The one name that stands for this one, its synonyms and its converses."""
        return min(self._groups.get(name, [name]))

    def relation_of(self, fact: Proposition) -> str:
        """With one argument a converse is only an opposite: older(x) is not younger(x)."""
        name = fact.predicate
        return name if len(fact.args) < 2 and self.is_reversed(name) else self.relation(name)

    def is_reversed(self, name: str) -> bool:
        """Whether it takes its arguments the other way round from `relation(name)`."""
        group = self._groups.get(name, {name: False})
        return group[name] != group[min(group)] and not self.is_symmetric(name)

    def is_symmetric(self, name: str) -> bool:
        return name in self._symmetric

    def is_one_way(self, name: str) -> bool:
        """A relation with a converse is taken never to hold in both directions."""
        return not self.is_symmetric(name) and len(set(self._groups.get(name, {}).values())) == 2

    def turned(self, names: Set[str], passives: bool) -> set[str]:
        """Which of these names to read backwards, so that each relation runs one way.

        A converse is turned only beside its opposite number, since by itself it is best compared
        as it is written. A name like `paid-by` is a passive, unless a line says what it is.
        """
        backwards = {name for name in names if self.is_one_way(name) and self._groups[name][name]}
        forwards = {self.relation(name) for name in names - backwards}
        plain = names - self._groups.keys()
        return {name for name in backwards if self.relation(name) in forwards} | {
            name for name in plain | backwards if passives and is_passive(name)
        }

    def forwards(self, name: str) -> str:
        """The first name of its relation that runs as the first name of a converse line does."""
        group = self._groups.get(name, {})
        return next((other for other in group if not group[other]), name)

    def normal(self, term: Term) -> Term:
        """One wording for all the terms that say the same."""
        if isinstance(term, str):
            return term
        name, args = term.predicate, tuple(map(self.normal, term.args))
        if name == "and":
            members = sorted({member for arg in args for member in conjuncts(arg)}, key=str)
            return members[0] if len(members) == 1 else Proposition(name, tuple(members))
        if name == "not" and len(args) == 1 and (twice := negated(args[0])):
            return twice
        if name == "or":
            args = tuple(sorted(args, key=str))
        elif self.is_symmetric(name):
            args = min(args, swapped(args), key=str)
        elif name not in self._groups:
            return Proposition(name, args)
        elif self.is_reversed(name):
            args = swapped(args)
        return Proposition(self.relation_of(term), args)

    def _joined(self, line: Proposition) -> Group | None:
        """The group that the line would make, or None if a name would run both ways in it."""
        joined: Group = {}
        for position, name in enumerate(_names(line)):
            group = self._groups.get(name, {name: False})
            turn = group[name] != (line.predicate == "converse" and position == 1)
            for other, way in group.items():
                if joined.setdefault(other, way != turn) != (way != turn):
                    return None
        return joined

    def _add(self, line: Proposition, group: Group) -> None:
        self._groups |= dict.fromkeys(group, group)
        if line.predicate == "symmetric" or self._symmetric & group.keys():
            self._symmetric |= group.keys()


def sorted_out(
    lines: Iterable[Proposition], base: Sequence[Proposition], target: Sequence[Proposition]
) -> tuple[Vocabulary, dict[str, str], tuple[str, ...]]:
    """The lines about relations, the entities that `same` pins, and a remark on each idle line."""
    ours, theirs = entities(base), entities(target)
    used = {fact.predicate for fact in propositions([*base, *target])}
    used |= {name.removesuffix("-than") for name in used}
    pins, relational = dict[str, str](), []
    for line in sorted(lines, key=str):
        names = _names(line)
        pairs = (
            [(a, b) for a, b in (names, names[::-1]) if a in ours and b in theirs]
            if len(names) == 2
            else []
        )
        if line.predicate != "same" or not pairs or set(names) <= used:
            relational.append(line)
        elif any((a == pairs[0][0]) != (b == pairs[0][1]) for a, b in pins.items()):
            raise ValueError(f"The vocabulary's {line} gives an entity a second partner.")
        else:
            pins |= dict(pairs[:1])
    words, remarks = Vocabulary(relational), []
    for line in relational:
        others = [other for other in relational if other != line]
        known = {*used, *(name for other in [*others, *_BUNDLED] for name in _names(other))}
        for name in (name for name in _names(line) if name not in known):
            near = get_close_matches(name, [*used, *ours, *theirs], 1)
            why = f"{name} is in neither domain." + "".join(f" Is it {one}?" for one in near)
            if name in (*ours, *theirs):
                why = f"{name} is an entity, and only same can pin one of the base to the target's."
            remarks.append(f"In {line}, {why}")
        if known.issuperset(_names(line)) and words.relation(_names(line)[0]) not in map(
            words.relation, used
        ):
            remarks.append(f"{line} does nothing, since neither domain has that relation.")
    return words, pins, tuple(remarks)


def is_passive(name: str) -> bool:
    return name.endswith(("-by", "_by"))


def swapped(args: tuple[Term, ...]) -> tuple[Term, ...]:
    """The first two arguments exchanged."""
    return (*args[:2][::-1], *args[2:])


def conjuncts(term: Term) -> tuple[Term, ...]:
    """The members of an `and`, or else the term alone."""
    if isinstance(term, Proposition) and term.predicate == "and" and term.args:
        return tuple(member for arg in term.args for member in conjuncts(arg))
    return (term,)


def negated(term: Term) -> Term | None:
    """What a `not` denies."""
    if isinstance(term, Proposition) and term.predicate == "not" and len(term.args) == 1:
        return term.args[0]
    return None


def _names(line: Proposition) -> list[str]:
    names = [arg for arg in line.args if isinstance(arg, str)]
    fits = {"symmetric": len(names) == 1, "converse": len(names) == 2, "same": len(names) >= 2}
    if not fits.get(line.predicate) or len(names) < len(line.args):
        raise ValueError(f"The vocabulary cannot use {line}. Write lines like {_FORMS}.")
    if line.predicate == "converse" and names[0] == names[1]:
        raise ValueError(f"In the vocabulary, write {line} as symmetric({names[0]}).")
    if set(names) & set(LOGICAL):
        raise ValueError(f"The vocabulary cannot use {line}: `and` and `not` keep their meaning.")
    return names


_BUNDLED = load_vocabulary()
DEFAULT = Vocabulary()
