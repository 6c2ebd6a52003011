"""Finds the paper of a mark that has none: it is from release 0.1, or marks.json was lost."""

import re
from collections import defaultdict

from hdcourse.marking.fingerprints import answer_in
from hdcourse.marking.ledger import Key, Origin
from hdcourse.marking.results import Result, Row, digest
from hdcourse.submissions.download import ungarbled

# Release 0.1 took any name like this for Canvas's, and so could take two students for one.
_MERGED_IN_0_1 = re.compile(r"([^/]+?)(?:_LATE|_late)?_([1-9]\d*)_[1-9]\d*_")


class Strays:
    def __init__(self, papers: dict[str, Row]) -> None:
        self._answers: dict[tuple[str, str], list[tuple[str, Row, Result]]] = defaultdict(list)
        self._shared: dict[Key, list[Key]] = defaultdict(list)
        for id_, row in papers.items():
            merged = _MERGED_IN_0_1.search(row.file)
            former = {digest(f"{merged[1].casefold()}/{merged[2]}")} if merged else set()
            # Release 0.1 began its keys with a digest of the student's name and number.
            signs = {digest(row.student.identity), digest(f"{row.student.name.casefold()}/")}
            for result in row.results:
                for sign in {*signs, row.file}:
                    self._answers[sign, result.task.id].append((id_, row, result))
                for sign in signs | former:
                    old = Key(sign, result.task.id, result.fingerprint_0_1)
                    self._shared[old].append(Key(id_, result.task.id, result.fingerprint))

    def sharing(self, key: Key) -> list[Key]:
        """The answers for which release 0.1 counted this one mark."""
        return self._shared.get(key, [])

    def home(self, key: Key, origin: Origin) -> Key:
        """The key under the one paper that fits, or else as it is."""
        file = ungarbled(origin.file)
        by_file = self._answers.get((file, key.task), [])
        by_name = self._answers.get((key.paper, key.task), [])
        for candidates, exactly in (by_file, True), (by_name, True), (by_file or by_name, False):
            found = [
                Key(id_, key.task, result.fingerprint if exactly else key.answer)
                for id_, row, result in candidates
                if origin.exercise in ("", row.exercise)
                and (key.answer in _fingerprints(result) if exactly else not row.student.doubt)
            ]
            if found:
                return found[0] if len(found) == 1 else key
        return key


def _fingerprints(result: Result) -> set[str]:
    """As it is written now, and as it has been."""
    return {result.fingerprint, answer_in(result.fingerprint), result.fingerprint_0_1}
