"""Rebuilds the WordNet extracts in hdteach/data: `python tools/build_wordnet.py WORDNET_DIR`.

The folder holds WordNet 3.0's data.noun and its siblings, as Debian's wordnet-base installs them.
Their format is described in wndb(5WN).
"""

import lzma
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

DATA = Path(__file__).resolve().parent.parent / "hdteach" / "data"
FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
NEAR = ("@", "&", "$", ">", "*")  # broader, similar, of one group, caused and entailed


class Synset(NamedTuple):
    lemmas: list[str]
    pointers: list[list[str]]  # symbol, offset, part of speech, source and target lemma
    gloss: str


def read_synsets(folder: Path) -> dict[tuple[str, str], Synset]:
    synsets = {}
    for part, name in FILES.items():
        for line in (folder / f"data.{name}").read_text("ascii").splitlines():
            if line.startswith(" "):  # the licence
                continue
            head, _, gloss = line.partition("|")
            fields = head.split()
            end = 4 + 2 * int(fields[3], 16)
            lemmas = [re.sub(r"\(\w+\)$", "", lemma) for lemma in fields[4:end:2]]
            starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            synsets[part, fields[0]] = Synset(lemmas, [fields[i : i + 4] for i in starts], gloss)
    return synsets


def first_senses(folder: Path) -> set[tuple[str, str, str]]:
    """Each lemma with its commonest sense, for the lemmas whose senses were ranked by counting."""
    senses = set()
    for part, name in FILES.items():
        for line in (folder / f"index.{name}").read_text("ascii").splitlines():
            if not line.startswith(" "):
                fields = line.split()
                tagged, first, *_ = fields[-int(fields[2]) - 1 :]
                if int(tagged):
                    senses.add((fields[0], part, first))
    return senses


def pairs(folder: Path, synsets: dict[tuple[str, str], Synset]) -> Iterator[tuple[str, str, str]]:
    """Direct antonyms, and words whose commonest sense is the same."""
    commonest = first_senses(folder)
    for key, synset in synsets.items():
        usual = [lemma for lemma in synset.lemmas if (lemma, *key) in commonest]
        if len(usual) > 1:
            yield "synonym", usual[0], usual[1]
        for symbol, offset, part, places in synset.pointers:
            if symbol == "!":
                ours = synset.lemmas[int(places[:2], 16) - 1]
                theirs = synsets[part.replace("s", "a"), offset].lemmas[int(places[2:], 16) - 1]
                yield "antonym", min(ours, theirs), max(ours, theirs)


def mammals(synsets: dict[tuple[str, str], Synset]) -> Iterator[tuple[str, str]]:
    """Each (child, parent) link below mammal. A repeated name gets a number."""
    root = next(key for key, synset in synsets.items() if synset.lemmas[0] == "mammal")
    names, waiting = {root: "mammal"}, [root]
    for parent in waiting:  # breadth first, so the plain name goes to the broader sense
        for symbol, offset, part, _ in synsets[parent].pointers:
            if symbol in ("~", "~i"):
                if (part, offset) not in names:
                    lemma = synsets[part, offset].lemmas[0].lower().replace("_", " ")
                    options = (lemma, *(f"{lemma} {number}" for number in range(2, 9)))
                    names[part, offset] = next(o for o in options if o not in names.values())
                    waiting.append((part, offset))
                yield names[part, offset], names[parent]


def thesaurus(synsets: dict[tuple[str, str], Synset]) -> Iterator[str]:
    """A line for each verb and adjective: the numbers of its senses, and of those next to them.

    A sense that is next to one is broader or similar. One that is its opposite has a minus sign.
    """
    ours = {key: synset for key, synset in synsets.items() if key[0] in "va"}
    numbers, senses = {key: n for n, key in enumerate(ours, 1)}, defaultdict[str, set[Any]](set)
    for key, synset in ours.items():
        signed = {numbers[key]}
        for symbol, offset, part, _ in synset.pointers:
            # A head adjective points to all its satellites, which would swamp its own sense.
            is_near = symbol in NEAR and not (symbol == "&" and part == "s")
            if is_near or symbol == "!":
                signed.add(numbers[part.replace("s", "a"), offset] * (1 if is_near else -1))
        for lemma in synset.lemmas:
            senses[lemma.lower().replace("_", "-")] |= signed
    for word, signed in sorted(senses.items()):
        if re.fullmatch("[a-z-]+", word):
            yield " ".join([word, *map(str, sorted(n for n in signed if -n not in signed))])


def irregular_forms(folder: Path, lines: list[str]) -> Iterator[str]:
    """Each has the senses of its verb, as `caught` has those of `catch`."""
    known = dict(line.partition(" ")[::2] for line in lines)
    for form, verb, *_ in map(str.split, (folder / "verb.exc").read_text("ascii").splitlines()):
        if verb in known and form not in known and form.isalpha():
            yield f"{form} {known[verb]}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    synsets = read_synsets(folder)
    texts = (" ".join([*synset.lemmas, synset.gloss]).lower() for synset in synsets.values())
    corpus = "".join(" ".join(re.findall("[a-z]+", text)) + "\n" for text in texts)
    (DATA / "wordnet-glosses.txt.xz").write_bytes(lzma.compress(corpus.encode()))
    rows = {",".join(row) for row in pairs(folder, synsets) if re.fullmatch("[a-z]+", "".join(row))}
    (DATA / "wordnet-pairs.csv").write_text("".join(f"{row}\n" for row in sorted(rows)), "ascii")
    words = list(thesaurus(synsets))
    text = "\n".join(sorted([*words, *irregular_forms(folder, words)]))
    (DATA / "wordnet-thesaurus.txt.xz").write_bytes(lzma.compress(text.encode()))
    links = "".join(f"{child},{parent}\n" for child, parent in mammals(synsets))
    (DATA / "wordnet-mammals.csv").write_text("child,parent\n" + links, "ascii")
    print(f"{len(corpus.split()):,} words of text, {len(rows):,} pairs")
