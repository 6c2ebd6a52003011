"""What a domain states, so that an inference can neither repeat nor contradict it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hdteach.models.analogy.meaning import OPPOSITE, SYNONYM, kinship
from hdteach.models.analogy.vocabulary import Vocabulary, conjuncts, negated, swapped
from hdteach.relations import Proposition, Term, propositions

Claim = tuple[Proposition, bool]  # a proposition in normal form, and whether it is said to hold


class Statements:
    """A domain in normal form. `written` leads back to its own wording."""

    def __init__(self, lines: Sequence[Proposition], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.cause, self.prevent, self.equal, self.greater = map(
            vocabulary.relation, ["cause", "prevent", "equal", "greater"]
        )
        lines = sorted(lines, key=str)
        # The vocabulary has the last word on its converses, such as `greater` and `less`.
        names = {fact.predicate for fact in propositions(lines)}
        self._predicates = sorted(name for name in names if not vocabulary.is_one_way(name))
        normal = {fact: vocabulary.normal(fact) for fact in propositions(lines)}
        self.written = {normal[fact]: fact for fact in reversed(normal)}
        self.with_predicate = defaultdict(list)
        for term, fact in self.written.items():
            if isinstance(term, Proposition):
                self.with_predicate[term.predicate].append((term, fact))
        self.claims = {claim: line for line in lines for claim in self._claims(normal[line])}

    def objection(self, guess: Proposition) -> str:
        """Why the guess is no inference, or "" if it is one."""
        normal = self.vocabulary.normal(guess)
        supposed = set(self._claims(normal, supposing=True))
        claims = self._with_consequences(supposed)
        for claim in sorted(supposed, key=str):
            for denial in self._denials(*claim):
                if denial in claims:
                    return f"it would contradict {claims[denial]}"
        sources = [self._source(member) for member in conjuncts(normal)]
        return f"the target already has {', '.join(map(str, sources))}" if all(sources) else ""

    def _with_consequences(self, supposed: set[Claim]) -> dict[Claim, Proposition]:
        """The domain's claims, and those of each `if` whose condition they or the supposed meet."""
        claims = dict(self.claims)
        while new := {
            claim: line
            for (fact, holds), line in claims.items()
            if holds and fact.predicate == "if" and len(fact.args) > 1
            if set(self._claims(fact.args[0])) <= supposed | claims.keys()
            for claim in self._claims(fact.args[1])
            if claim not in claims
        }:
            claims |= new
        return claims

    def _source(self, term: Term) -> Term | None:
        if isinstance(term, str) or term in self.written:
            return self.written.get(term, term)
        stated = self.with_predicate.get(term.predicate, [])
        return next((fact for whole, fact in stated if _is_part(term, whole)), None)

    def _claims(self, term: Term, holds: bool = True, supposing: bool = False) -> Iterator[Claim]:
        """If it is `supposing`, an `if` claims both its condition and its consequence."""
        if isinstance(term, str):
            return
        if (denied := negated(term)) is not None:
            yield from self._claims(denied, not holds, supposing)
            return
        yield term, holds
        name, args = term
        if name == "or" and not holds:
            for arg in args:
                yield from self._claims(arg, False)
        # A link between propositions asserts them. An attitude, wants(x, p), does not.
        elif holds and name != "or" and (supposing or name != "if"):
            link = name in (self.cause, self.prevent) or not any(isinstance(a, str) for a in args)
            for position, arg in enumerate(args if link else ()):
                yield from self._claims(arg, (name, position) != (self.prevent, 1), supposing)

    def _denials(self, fact: Proposition, holds: bool) -> Iterator[Claim]:
        yield fact, not holds
        name, args = fact
        for other, kin in zip(self._predicates, kinship([name], self._predicates)[0], strict=True):
            if kin > SYNONYM or (holds and kin < -OPPOSITE):
                yield Proposition(self.vocabulary.relation(other), args), kin < 0 or not holds
        if holds and len(args) > 1:
            # Two things may well cause each other.
            if self.vocabulary.is_one_way(name) and name != self.cause and args[0] != args[1]:
                yield Proposition(name, swapped(args)), True
            if rival := {self.equal: self.greater, self.greater: self.equal}.get(name):
                yield from ((Proposition(rival, way), True) for way in (args, swapped(args)))


def _is_part(term: Term, whole: Term) -> bool:
    """Whether the two differ only in that the whole has longer conjunctions."""
    if len(conjuncts(term)) > 1 or len(conjuncts(whole)) > 1:
        return all(any(_is_part(a, b) for b in conjuncts(whole)) for a in conjuncts(term))
    if isinstance(term, str) or isinstance(whole, str) or term.predicate == "not":
        return term == whole
    alike = term.predicate == whole.predicate and len(term.args) == len(whole.args)
    return alike and all(map(_is_part, term.args, whole.args))
