"""Mapping across different wording, and what every result says of itself."""

import os
import pickle
import re
import subprocess
import sys
from dataclasses import FrozenInstanceError
from itertools import permutations, product

import numpy as np
import pytest
from benchmark import stories
from hypothesis import given, settings
from hypothesis import strategies as st
from notebooks import ROOT
from scipy.optimize import linear_sum_assignment

from hdteach.data import load_analogies, load_domains, load_vectors
from hdteach.models.analogy import (
    Index,
    align,
    graduated_assignment,
    likeness,
    retrieve,
    similarity,
)
from hdteach.models.analogy.flexible import FLOOR
from hdteach.models.analogy.meaning import NEAR
from hdteach.relations import ParseError, Proposition, entities, parse, propositions, substitute

PAIRS, DOMAINS = load_analogies(), load_domains()
BOTH = pytest.mark.parametrize("flexible", [False, True])


def small_domain(rng, things, relations):
    def fact():
        arity = rng.choice([1, 2, 2])
        name = relations[0] if arity == 1 else rng.choice(relations[1:3]).item()
        return Proposition(name, tuple(rng.choice([*things], arity, replace=False).tolist()))

    return (Proposition(relations[3], (fact(), fact())), *(fact() for _ in range(4)))


def small_pair(seed):
    rng = np.random.default_rng(seed)
    return small_domain(rng, "abcd", [*"pqrs"]), small_domain(rng, "wxyz", [*"kqmn"])


def by_the_formula(p, q, names):
    """What a match of two flat propositions earns, with no word vectors."""
    places = product(enumerate(p.args, 1), enumerate(q.args, 1))
    agreeing = sum((2 + (j == k)) / (j * k) ** 0.5 for (j, a), (k, b) in places if names[a] == b)
    ours, theirs = (sum(3 / j for j in range(1, len(one.args) + 1)) for one in (p, q))
    fit = 0.2 + 0.8 * agreeing / (ours * theirs) ** 0.5
    return FLOOR * fit**2


def test_it_reaches_the_exhaustive_optimum():
    """Each line has a relation of its own, so that the Hungarian method can pair the lines."""
    rng, gaps = np.random.default_rng(0), []
    for _ in range(40):
        base, target = (
            [
                Proposition(
                    f"{cast}{n}", (*rng.permutation([*cast])[: rng.integers(2, 4)].tolist(),)
                )
                for n in range(5)
            ]
            for cast in ("abcd", "wxyz")
        )
        best = 0
        for images in permutations("wxyz"):
            names = dict(zip("abcd", images, strict=True))
            table = np.array([[by_the_formula(p, q, names) for q in target] for p in base])
            best = max(best, table[linear_sum_assignment(table, maximize=True)].sum())
        result = align(base, target, vectors=False)
        mapping = dict.fromkeys("abcd") | result.mapping
        table = np.array([[by_the_formula(p, q, mapping) for q in target] for p in base])
        gaps.append(best - table[linear_sum_assignment(table, maximize=True)].sum())
        assert result.score < best + 1e-6
    assert min(gaps) > -1e-6 and np.mean(np.array(gaps) < 1e-6) >= 0.95


REAL = "cause(bites(a, b), flees(b, a))\n", "cause(nips(x, y), escapes(y, x))\n"


@pytest.mark.parametrize(
    ("base", "target", "expected"),
    [
        (
            "frees(farmer, eagle, snake)\ntries(snake, poisons(snake, farmer))\n"
            "saves(eagle, farmer)",
            "releases(man, bird)\npoisons(serpent, man, cup)\nrescues(bird, man, serpent)",
            {"farmer": "man", "eagle": "bird", "snake": "serpent"},
        ),
        (
            "gives(baker, bread, child)\nthanks(child, baker)\neats(child, bread)",
            "donates(farmer, milk)\nthanks(villager, farmer, milk)\ndrinks(villager, milk, cup)",
            {"baker": "farmer", "bread": "milk", "child": "villager"},
        ),
        ("attacks(army, fortress)", "attacked-by(tumour, rays)", {"army": "rays"}),
        ("faster-than(hare, snail)", "slower-than(cart, car)", {"hare": "car"}),
        ("older(ann, bob)", "younger-than(cy, di)", {"ann": "di"}),
        ("loves(ann, bob)", "hates(cy, di)\nadores(ed, flo)", {"ann": "ed"}),
        ("harms(ann, bob)", "harmless(cy, di)\ndestroys(ed, flo)", {"ann": "ed"}),
        ("increases(ann, bob)", "decreases(cy, di)\nboosts(ed, flo)", {"ann": "ed"}),
        ("likes(ann, bob)", "not(likes(cy, di))\nenjoys(ed, flo)", {"ann": "ed"}),
        ("not(alive(ann))", "alive(cy)\ndead(ed)", {"ann": "ed"}),
        (REAL[0] + "hawk(karla)", REAL[1] + "fails(attack)", {"a": "x", "karla": None}),
        (
            "joins(and(ann, bob), club)\nold(ann)",
            "joins(and(cy, di), team)\nold(di)",
            {"bob": "cy"},
        ),
        ("wants(fox, cheese)", "wants(cat, eats(cat, fish))", {"fox": "cat", "cheese": "fish"}),
    ],
)
def test_a_difference_in_arity_order_nesting_or_wording_forbids_nothing(base, target, expected):
    for seed in range(3):
        mapping = align(base, target, seed, flexible=True).mapping
        assert {name: mapping.get(name) for name in expected} == expected


def test_two_writers_stories_are_mapped_better_than_by_strict_mode_or_by_frequency():
    pairs = list(stories.pairs(held_out=True))[::2]

    def right(method):
        return sum(
            pair.expected.items() <= method(pair.base, pair.target).items() for pair in pairs
        )

    flexible = right(lambda *pair: align(*pair, runs=16, flexible=True).mapping)
    assert flexible >= 0.75 * len(pairs)
    assert flexible > 1.4 * max(right(stories.by_frequency), right(lambda *p: align(*p).mapping))


@pytest.mark.parametrize("line", ["same(ann, di)", "same(di, ann)"])
def test_a_user_can_pin_a_pair_of_entities(line):
    result = align("loves(ann, bob)", "loves(cy, di)", vocabulary=line)
    assert (result.mapping, result.remarks) == ({"ann": "di", "bob": "cy"}, ())
    assert result.rival is None
    with pytest.raises(ValueError, match="second partner"):
        align("loves(ann, bob)", "loves(cy, di)", vocabulary=f"{line}\nsame(ann, cy)")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("same(lovs, adores)", "lovs is in neither domain. Is it loves?"),
        ("same(ann, dy)", "dy is in neither domain"),
        ("same(ann, bob)", "ann is an entity"),
        ("symmetric(ann)", "ann is an entity"),
        ("same(cause, because)", "does nothing"),
    ],
)
def test_a_vocabulary_line_that_does_nothing_gets_a_remark(line, words):
    assert words in align("loves(ann, bob)", "adores(cy, di)", vocabulary=line).report(False)


@pytest.mark.parametrize(
    ("line", "leftover", "inferred"),
    [
        ("probably(sick(a))", "never(sleeps(x))", "probably(sick(x))"),
        ("probably(sick(a))", "certainly(sick(x))", "probably(sick(x))"),
        ("sick(a)", "yellow(x)", "sick(x)"),
        ("hits(a, b, a)", "strikes(x, y)", "hits(x, y, x)"),
    ],
)
def test_an_inference_keeps_its_qualifiers_and_takes_no_word_from_a_leftover(
    line, leftover, inferred
):
    result = align(f"cause(eats(a, b), {line})", f"eats(x, y)\n{leftover}", flexible=True)
    assert result.inferences == parse(f"cause(eats(x, y), {inferred})")


def test_a_name_that_both_domains_use_keeps_to_itself():
    base = "cause(gravity(mass(s), mass(p)), attracts(s, p))\ngreater(mass(s), mass(p))"
    target = "cause(opposite(charge(n), charge(e)), attracts(n, e))\ngreater(mass(n), mass(e))"
    result = align(base, target, flexible=True)
    assert result.mapping["s"] == "n" and "mass" not in result.mapping


def test_graduated_assignment_agrees_with_the_hungarian_method():
    rng = np.random.default_rng(0)
    planted = np.array([rng.permutation(np.eye(6)) for _ in range(20)])
    benefit = rng.random(planted.shape) + planted / 2
    m = graduated_assignment(lambda m: benefit, np.full(benefit.shape, 1 / 6))
    exact = [linear_sum_assignment(b, maximize=True)[1] for b in benefit]
    assert np.mean(m.argmax(axis=2) == exact) > 0.9 and m.sum(axis=1).max() <= 1 + 1e-6


@pytest.mark.parametrize("name", PAIRS)
def test_the_bundled_pairs(name):
    base, target, expected, *_ = PAIRS[name]
    for seed in range(10 if name == "water-heat" else 2):  # its rival is the closest
        assert expected.items() <= align(base, target, seed, flexible=True).mapping.items()


@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_a_result_is_consistent_and_ignores_line_order_and_case(seed):
    base, target = small_pair(seed)
    result = align(base, target, seed, runs=8, flexible=True)
    assert len(set(result.mapping.values())) == len(result.mapping)
    for p, q in (match for match in result.matches.items() if result.fit[match[0]] == 1):
        assert [result.mapping[name] for name in entities(p)] == list(entities(q))
    assert {*result.matches, *result.unmatched.base} == set(propositions(base))
    assert {*result.matches.values(), *result.unmatched.target} == set(propositions(target))
    assert all(result.support[pair] for pair in result.mapping.items())
    shouted = ("\n".join(map(str, lines[::-1])).upper() for lines in (base, target))
    again = align(*shouted, seed, runs=8, flexible=True)
    assert (again.mapping, again.score) == (result.mapping, result.score)


def test_a_report_repeats_in_another_process():
    code = (
        "from hdteach.data import *; from hdteach.models.analogy import *\n"
        "print(align(*load_analogies()['people-dogs'][:2], runs=2, vectors=False).report(False))"
    )
    other = subprocess.check_output(
        [sys.executable, "-c", code], cwd=ROOT, env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    assert other.strip() == align(*PAIRS["people-dogs"][:2], runs=2, vectors=False).report(False)


def test_meaning_breaks_a_tie_and_structure_overrules_meaning():
    triangle = PAIRS["teacher-coach"][:2]
    alone, helped = align(*triangle, vectors=False), align(*triangle, vectors=True)
    assert alone.rival.score == alone.score and helped.rival.score < helped.score
    base = "cause(attacks(a, b), flees(b, a))\nfeeds(c, a)"
    crossed = align(base, "cause(hugs(x, y), thanks(y, x))\nassaults(z, x)", flexible=True)
    assert crossed.mapping["attacks"] == "hugs"


def test_names_are_compared_word_by_word_and_an_unknown_word_harms_no_other():
    vectors = load_vectors()
    assert similarity(["king"], ["queen"]) == pytest.approx(vectors.similarity("king", "queen"))
    row = similarity(["Runs-Away"], ["run_away", "is-running-away", "zorp"], vectors)
    assert row.tolist() == [[1, 1, 0]] and similarity(["q+"], ["q-"]) == 0
    own = {"hit": [1, 0], "bash": [1, 0], "void": [0, 0]}
    result = align("hits(a, b)\nvoid(b, c)", "bashed(x, y)\nzorp(y, z)", vectors=own)
    assert result.score == pytest.approx(1 + FLOOR)


def test_a_word_without_a_vector_is_near_the_words_that_share_its_senses():
    assert "cudgel" not in load_vectors()
    near, far = likeness(["cudgels"], ["hits", "sings"])[0]
    assert near > NEAR > far
    assert likeness([], ["hits"]).shape == likeness(["hits"], []).T.shape == (0, 1)


@pytest.mark.parametrize(("verb", "partner"), [("spread", "p"), ("sings", None)])
def test_a_line_that_shares_no_name_is_matched_only_if_its_verb_is_somewhat_alike(verb, partner):
    result = align(REAL[0] + "set(hunters, net)", REAL[1] + f"{verb}(p, q)", flexible=True)
    assert result.mapping.get("hunters") == partner


def test_a_line_that_only_joins_entities_is_matched_too():
    assert align("and(a, b)", "and(x, y)", vocabulary="same(a, y)").mapping == {"a": "y", "b": "x"}


@BOTH
def test_a_perfect_score_is_what_a_domain_gets_with_a_renamed_copy(flexible):
    base = DOMAINS["fox-and-crow"]
    copy = [substitute(line, {name: name[::-1] for name in entities(base)}) for line in base]
    chance = align(base, copy, runs=8, flexible=flexible).chance
    assert chance.score == pytest.approx(chance.perfect) and chance.mean < chance.score


def test_domains_with_too_many_roles_are_refused():
    wide = [Proposition(f"r{n}", tuple(f"e{i}" for i in range(40))) for n in range(100)]
    with pytest.raises(ValueError, match="fewer arguments"):
        align(wide, wide, flexible=True)
    assert align(wide, wide, runs=1).score == 100


def test_and_has_any_order_and_length():
    base = "cause(and(p(a, b), q(b, c), r(c, a)), s(a))"
    same = align(base, "cause(and(r(z, x), and(q(y, z), p(x, y))), s(x))", vectors=False)
    assert same.score == align(base, base, vectors=False).score and not same.inferences
    assert not same.unmatched.base
    shorter = align(base, "cause(and(q(y, z), p(x, y)), s(x))", vectors=False)
    assert parse(base)[0] in shorter.matches and "r(z, x)" in str(shorter.inferences)


def test_a_relation_written_both_ways_matches_one_way_round():
    base = "commands(a, b)\nobeys(c, b)\ncause(commands(c, d), tired(d))"
    for target, words in [
        ("zorp(w, x)\nzorp(x, y)\nzorp(y, z)", None),
        ("zorp(x, w)\nzorp(y, x)\nzorp(z, y)", "converse(commands, zorp)"),
    ]:
        result = align(base + "\nold(a)", target + "\nold(w)", vectors=False, vocabulary=words)
        assert [result.mapping[name] for name in "abcd"] == [*"wxyz"]
        assert result.inferences == parse(f"cause({parse(target)[2]}, tired(z))")


@BOTH
@pytest.mark.parametrize(
    ("guess", "stated"),
    [
        ("cause(and(on(a, b), wet(b)), slips(a))", "cause(and(wet(b), on(a, b)), slips(a))"),
        ("cause(on(a, b), slips(a))", "cause(and(wet(b), on(a, b)), slips(a))"),
        ("and(on(a, b), wet(b))", "wet(b)"),
        ("cause(on(a, b), near(a, b))", "cause(on(a, b), near(b, a))"),
        ("cause(on(a, b), above(a, b))", "because(below(b, a), on(a, b))"),
        ("cause(on(a, b), hurts(a, b))", "not(hurts(a, b))"),
        ("cause(on(a, b), not(hurts(a, b)))", "hurts(a, b)"),
        ("cause(on(a, b), near(a, b))", "and(wet(a), not(near(b, a)))"),
        ("cause(on(a, b), greater(size(a), size(b)))", "greater(size(b), size(a))"),
        ("cause(on(a, b), greater(size(a), size(b)))", "(< (size a) (size b))"),
        ("cause(on(a, b), less(a, b))\nless(a, c)", "(= a b) (less a c)"),
        ("cause(on(a, b), hurts(a, b))", "prevents(on(a, b), hurts(a, b))"),
        ("if(on(a, b), wet(a))", "not(wet(a))"),
        ("if(on(a, b), wet(a))", "if(on(a, b), not(wet(a)))"),
        ("cause(on(a, b), wet(a))", "if(on(a, b), not(wet(a)))"),
        ("cause(on(a, b), loves(a, b))", "hates(a, b)"),
        ("cause(on(a, b), rebels(a, b))", "not(revolts(a, b))"),
        ("cause(on(a, b), not(rebels(a, b)))", "revolts(a, b)"),
    ],
)
def test_no_inference_repeats_or_contradicts_the_target(guess, stated, flexible):
    frame = "on(a, b)\n" + "".join(f"r{i}(a, b, c)\n" for i in range(9))
    assert align(frame + guess, frame, runs=4, flexible=flexible).inferences
    assert not align(frame + guess, frame + stated, runs=4, flexible=flexible).inferences


@BOTH
def test_a_wish_contradicts_nothing_and_an_inference_speaks_the_targets_language(flexible):
    base = "cause(on(a, b), wants(a, above(a, b)))"
    result = align(base, "on(x, y)\nnot(below(y, x))", flexible=flexible)
    assert result.inferences == parse("cause(on(x, y), wants(x, below(y, x)))")


def test_a_link_between_propositions_does_not_match_a_leftover_attribute():
    result = align(DOMAINS["water-flow"], DOMAINS["heat-flow"], flexible=True)
    assert not {"cause", "diameter"} & result.mapping.keys() and len(result.inferences) == 1


def test_nothing_is_inferred_from_a_part_whose_match_has_the_roles_exchanged():
    frame = "on(a, b)\nold(a)\nred(b)\n"
    base = frame + "cause(on(a, b), feeds(a, b))"
    assert align(base, frame, flexible=True).inferences
    result = align(base, frame + "feeds(b, a)", flexible=True)
    assert not result.inferences and "other way round, in feeds(b, a)" in result.report(False)


def test_a_withheld_inference_is_explained():
    target = "less(mass(electron), mass(nucleus))\nattracts(electron, nucleus)"
    result = align(DOMAINS["solar-system"], target)
    assert "would contradict less(" in result.unmatched.base[DOMAINS["solar-system"][0]]
    assert result.suggestions == ()


@pytest.mark.parametrize(
    ("ours", "theirs", "line"),
    [
        ("trades(a, b)", "trades(y, x)", "symmetric(trades)"),
        ("hires(a, b)", "serves(y, x)", "converse(hires, serves)"),
        ("hits(a, b)\nbeats(b, c)", "strikes(x, y)\nstrikes(y, z)", "same(beats, strikes)"),
    ],
)
def test_suggested_lines_mend_a_mismatch(ours, theirs, line):
    pair = f"at(a, b, c)\non(a, b, c)\n{ours}", f"at(x, y, z)\non(x, y, z)\n{theirs}"
    before = align(*pair, flexible=True)
    assert (
        before.unmatched.base or min(before.fit.values()) < 1
    ) and f"\n  {line}\n" in before.report(chance=False) + "\n"
    after = align(*pair, vocabulary=before.suggestions)
    assert not after.unmatched.base and set(after.fit.values()) == {1}


def test_a_line_about_a_comparative_holds_for_it_with_than():
    result = align("richer-than(a, b)", "poorer-than(x, y)", vocabulary="converse(richer, poorer)")
    assert (result.mapping["a"], result.remarks) == ("y", ())


def test_a_users_line_reaches_a_relation_by_any_of_its_bundled_names():
    result = align("less(a, b)", "exceeds(x, y)", vocabulary="same(greater-than, exceeds)")
    assert (result.mapping["a"], result.remarks) == ("y", ())


def test_a_users_lines_overrule_the_bundled_ones():
    pair = "greater(a, b)", "less(x, y)"
    assert align(*pair, vocabulary="").mapping["a"] == "y"
    assert align(*pair, vocabulary="(SAME greater less)").mapping["a"] == "x"
    assert align("near(a, b)", "far(x, y)", vocabulary="converse(near, far)").mapping["a"] == "y"


@BOTH
def test_chance_tells_an_analogue_from_another_story(flexible):
    def chance(name):
        return align(DOMAINS["fox-and-crow"], DOMAINS[name], runs=4, flexible=flexible).chance

    assert chance("rival-banker").convincing and not chance("fortress").convincing


@BOTH
def test_the_rival_pairs_the_water_otherwise_and_a_result_stays_frozen(flexible):
    result = align(DOMAINS["water-flow"], DOMAINS["heat-flow"], flexible=flexible)
    assert result.rival.mapping["water"] == ("bar" if flexible else "coffee")
    assert result.rival.score < result.score
    assert pickle.loads(pickle.dumps(result)).report(False) == result.report(False)
    with pytest.raises(FrozenInstanceError):
        result.rival = None


@BOTH
def test_a_predicate_without_arguments(flexible):
    result = align("cause(rains(), wet(road))", "(rains)", flexible=flexible)
    assert result.inferences == parse("cause(rains(), wet(some-road))") and result.report()
    assert next(iter(retrieve("rains()", {"dry": "shines()", "wet": "rains()"}))) == "wet"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"vocabulary": "same(a, b"}, ParseError, "The vocabulary, line 1, column 5"),
        ({"vocabulary": "synonym(a, b)"}, ValueError, "cannot use synonym"),
        ({"vocabulary": "converse(a)"}, ValueError, "cannot use converse"),
        ({"vocabulary": "same(a(x), b)"}, ValueError, "cannot use same"),
        ({"vocabulary": "same(a, b)\nconverse(b, a)"}, ValueError, "clashes"),
        ({"vocabulary": "", "flexible": False}, ValueError, "flexible=True"),
        ({"vectors": "glove.txt"}, TypeError, "load_vectors"),
        ({"flexible": True, "dim": 100}, ValueError, "Leave out dim"),
        ({"runs": True}, TypeError, "by name"),
    ],
)
def test_bad_options_are_explained(options, error, message):
    with pytest.raises(error, match=message):
        align("a(b)", "a(c)", **options)


@pytest.mark.parametrize("name", PAIRS)
def test_each_bundled_pair_is_convincing(name):
    assert align(*PAIRS[name][:2], runs=16, flexible=True).chance.convincing


@pytest.mark.parametrize(("verb", "convincing"), [("sings", False), ("stings", True)])
def test_two_lone_lines_convince_only_by_their_words(verb, convincing):
    assert align("bites(a, b)", f"{verb}(x, y)", flexible=True).chance.convincing == convincing


@pytest.mark.parametrize("seed", range(3))
def test_an_index_finds_the_bases_of_pairs_that_are_worded_apart(seed):
    knowledge = {name: pair.base for name, pair in PAIRS.items()}
    index = Index(knowledge, seed=seed)
    assert sum(next(iter(index.search(pair.target))) == name for name, pair in PAIRS.items()) >= 8
    assert index.search(knowledge["solar-atom"])["solar-atom"] == pytest.approx(1, abs=1e-5)
    backwards = Index(dict(reversed(knowledge.items())), seed=seed)
    assert backwards.search("eats(a, b)") == pytest.approx(index.search("eats(a, b)"), abs=1e-5)


def test_a_long_story_does_not_outrank_a_short_one_that_matches_closely():
    probe = PAIRS["fortress-tumour"].target
    knowledge = {"long": DOMAINS["lion-and-mouse"] + PAIRS["army-immune"].base, "short": probe[:2]}
    found = Index(knowledge).analogies(probe)
    assert list(found) == ["short", "long"] and found["long"].score > found["short"].score


def test_a_gist_sees_who_does_what_where_a_bag_of_words_cannot():
    knowledge = {"fled": "bites(a, b)\nflees(b, a)", "ran": "bites(a, b)\nflees(a, b)"}
    found = Index(knowledge).search("escapes(y, x)\nstung-by(y, x)")
    assert found["fled"] > found["ran"] and Index({}).search("a(b)") == {}


@pytest.mark.parametrize(
    ("text", "mistakes"),
    [
        ("base = 'a(b)'", ["[base] stands outside any pair"]),
        (
            "[p]\nbase = 'a(b'\ntraget = 'c(d)'",
            ["'traget'", "base: line 1", "needs a target", "answers"],
        ),
        (
            "[p]\nbase = 'a(b, c)'\ntarget = 'a(x)'\nexpected = {B = 'x', d = 'x'}",
            ["'d'", "same partner"],
        ),
        (
            "[p]\nbase = ['a(b)']\ntarget = 'a(x)'\nexpected = {}",
            ["base: Expected relational text"],
        ),
        ("[p", ["is not TOML"]),
        ("", ["It is empty"]),
    ],
)
def test_each_mistake_in_a_file_of_pairs_is_named(text, mistakes, tmp_path):
    (tmp_path / "mine.toml").write_text(text, "utf-8-sig")
    with pytest.raises(ValueError, match="mine.toml") as error:
        load_analogies(tmp_path / "mine.toml")
    assert [words for words in mistakes if words not in str(error.value)] == []


def test_the_manuals_examples_run():
    page = (ROOT / "docs/analogies.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), {})
