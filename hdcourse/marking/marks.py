"""An answer's mark, as what each marker's file says of it."""

import re
from dataclasses import dataclass, field, replace

COMMON = "written.csv"  # the one that the grader writes, and in which disagreements are settled

Said = float | str | None  # a cell under mark, or under comment
Voices = dict[str, Said]  # by the file that says so


@dataclass(frozen=True)
class Mark:
    votes: Voices = field(default_factory=dict)
    comments: Voices = field(default_factory=dict)
    unchecked: bool = False  # it was given to an earlier answer, or out of other points

    def __bool__(self) -> bool:
        return bool(self.votes or self.comments)

    @property
    def points(self) -> float | None:
        first = next(iter(self.votes.values()), None)
        return None if first is None or self.disagreement else float(first)

    @property
    def disagreement(self) -> str:
        votes = [f"{words(points)} in {file}" for file, points in sorted(self.votes.items())]
        return ", ".join(votes) if len(set(self.votes.values())) > 1 else ""

    @property
    def comment(self) -> str:
        return "\n\n".join(dict.fromkeys(map(str, self.comments.values())))

    def voices(self, column: str) -> Voices:
        return self.votes if column == "mark" else self.comments

    def value(self, column: str) -> Said:
        return (self.disagreement or self.points) if column == "mark" else self.comment

    def having(self, column: str, voices: Voices) -> "Mark":
        if column == "comment":
            return replace(self, comments={file: text for file, text in voices.items() if text})
        return replace(self, votes={} if set(voices.values()) == {None} else voices)


def words(said: Said) -> str:
    return f"{said:g}" if isinstance(said, int | float) else said or "none"


def marker_of(file: str) -> str:
    """written-ana.csv is ana's. A file whose name holds no other word stands for itself."""
    name = file[len("written") :].rpartition(".")[0].strip(" -_.")
    return name if re.search(r"[^\W\d]", name) else file
