"""A deadline with its late rule, and the dates that people and platforms write."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from dateutil import parser

_RULE = re.compile(
    r"(?P<cost>\d{1,4}(?:\.\d+)?) *(?P<unit>%|points?)? *(?:(?:/|per |an? ) *(?P<per>day|hour))?"
)
_SPAN = re.compile(r"\+? *(?P<size>\d{1,3}(?:[.,]\d+)?) *(?P<unit>d|days?|h|hours?|w|weeks?)?")
_SPANS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_NEAR = timedelta(days=120)


@dataclass(frozen=True)
class Deadline:
    written: str
    rule: str = ""  # such as 10%/day; without one, lateness is shown and costs nothing

    def __post_init__(self) -> None:
        if self.rule and not _RULE.fullmatch(self.rule.casefold()):
            raise ValueError(
                f"--late {self.rule!r} is no rule. Write 10%/day, 2/day or 5%/hour; or 20% or 3 "
                "for a single deduction. A number with no % is points."
            )
        _read(self.written, None)

    @property
    def due(self) -> datetime:
        return self.moment(self.written)

    @property
    def is_flat(self) -> bool:
        """Whether the cost is the same however late the work is."""
        return not self._terms.get("per")

    @property
    def _terms(self) -> dict[str, str]:
        match = _RULE.fullmatch(self.rule.casefold())
        return match.groupdict() if match else {}

    def __str__(self) -> str:
        if not (terms := self._terms):
            return "Lateness costs nothing."
        cost = f"{terms['cost']}% of full marks" if terms["unit"] == "%" else f"{terms['cost']} pt"
        return (
            f"Lateness costs {cost}" + f" for each {terms['per']} begun" * bool(terms["per"]) + "."
        )

    def cost(self, late_by: timedelta, max_points: float) -> float:
        if not (terms := self._terms):
            return 0
        times = ceil(late_by / _SPANS[terms["per"][0]]) if terms["per"] else 1
        return times * float(terms["cost"]) * (max_points / 100 if terms["unit"] == "%" else 1)

    def moment(self, text: str) -> datetime:
        """To the minute, on the deadline's clock: its own zone, or else this machine's."""
        deadline = _read(self.written, None)
        time = _read(text, deadline.replace(tzinfo=None))
        time = time.astimezone(deadline.tzinfo) if time.tzinfo else time
        return time.replace(tzinfo=None, second=0, microsecond=0)

    def extended(self, text: str) -> datetime:
        """By `2 days` or `12 hours`, or to a date."""
        if span := _SPAN.fullmatch(text.casefold()):
            return (
                self.due + float(span["size"].replace(",", ".")) * _SPANS[(span["unit"] or "d")[0]]
            )
        return self.moment(text)


def _read(text: str, near: datetime | None) -> datetime:
    """A day with no time lasts to its end. 3/2/2026 is taken only if one reading is `near`."""
    is_ordered = bool(re.match(r"\d{4}", text))
    orders = [False] if is_ordered else [True] if re.match(r"\d\d?\.\d", text) else [False, True]
    try:
        readings = {_whole(text, day_first) for day_first in orders}
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r:.60} is not a date. Write it as 2026-02-03 23:59.") from None
    if len(readings) > 1 and near:
        readings = {time for time in readings if abs(time.replace(tzinfo=None) - near) < _NEAR}
    if len(readings) != 1:
        raise ValueError(
            f"{text!r} may be read in two ways. Write it as 3 Feb 2026 23:59. "
            "In a spreadsheet, format the cell as text first."
        )
    return readings.pop()


def _whole(text: str, day_first: bool) -> datetime:
    """dateutil fills in what is missing, so two different defaults show what was."""

    def zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:  # EST and IST each name several zones
            raise ValueError(name)
        return offset

    one, other = (
        parser.parse(text[:100], default=default, dayfirst=day_first, tzinfos=zone)
        for default in (datetime(2000, 1, 1, 0, 0), datetime(2004, 3, 2, 1, 0))
    )
    if one.date() != other.date():
        raise ValueError(text)
    return one if one == other else one.replace(hour=23, minute=59)
