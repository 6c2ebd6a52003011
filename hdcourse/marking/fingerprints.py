"""What a mark is given to: an answer's digest, and the points that its task then had.

2 out of 2 is not 2 out of 4, so a change of either makes a mark wait for a check.
"""

PATTERN = r"[0-9a-f]{10}(?:-of-\d+(?:\.\d+)?(?:e[-+]\d+)?)?"  # older ones lack the points


def fingerprint(answer: str, points: float) -> str:
    return f"{answer}-of-{points:g}"


def answer_in(fingerprint: str) -> str:
    return fingerprint.partition("-of-")[0]


def points_in(fingerprint: str) -> float | None:
    points = fingerprint.partition("-of-")[2]
    return float(points) if points else None
