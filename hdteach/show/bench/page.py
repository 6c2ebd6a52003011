"""An analogy and its reasons as HTML, so that the browser finds a font for any script.

Text takes the page's own colour and tints are translucent, which suits light and dark themes.
Styles are inline, because an untrusted notebook loses its style sheets.
"""

from collections.abc import Iterable, Mapping
from html import escape
from urllib.parse import quote

from hdteach.models.analogy import Analogy, Chance
from hdteach.show.analogies import Pair, line_rows, name_rows
from hdteach.show.style import BLUE, GREEN, GREY, ORANGE, PURPLE, VERMILION

_COLOURS = {"entity": GREEN, "relation": PURPLE, "matched": BLUE, "inferred": ORANGE}
_CODE = "font-family:monospace;overflow-wrap:anywhere"


def result(found: Analogy, flexible: bool) -> str:
    names, lines = name_rows(found), line_rows(found)
    left = found.unmatched
    parts = [
        _paragraph(found.reason),
        *map(warning, found.remarks),
        _section("Mapping", "".join(map(_chip, names))),
        _section("Inferences", _inferences(found)),
        _section("Vocabulary lines to add, if they are true", _suggestions(found) * flexible),
        _section("Matched lines, base → target", _matched(lines)),
        _section("Best rival", _rival(found)),
        _folded("Why each pair", _support(found, names)),
        _folded(f"Unmatched in the base ({len(left.base)})", _reasons(left.base.items())),
        _folded(f"Unmatched in the target ({len(left.target)})", _reasons(left.target.items())),
    ]
    return _block("".join(parts))


def score(found: Analogy, chance: Chance | None = None) -> str:
    text = f"Score {round(found.score, 2):g}"
    if chance is None:
        return _block(f"<b>{text}</b>, not yet compared with chance.")
    verdict, _, why = str(chance).partition(". ")
    return _block(f"<b>{text}: {verdict}.</b> {why}")


def reminders(similarities: Mapping[str, float], found: Mapping[str, Analogy]) -> str:
    """The short list, and then the best of its mappings."""
    rows = "".join(
        f"<div>{_code(name, 'display:inline')}: similarity {similarities[name]:.2f}, "
        f"mapping gets {one.closeness:.0%} of a perfect score</div>"
        for name, one in found.items()
    )
    best = next(iter(found))
    lines = "".join(map(_code, found[best]._problem.base))
    parts = (
        _section("Closest stories, the best mapping first", rows),
        _folded(f"The story {escape(best)}", lines),
    )
    return _block("".join(parts)) + result(found[best], flexible=True)


def warning(message: str) -> str:
    """A message's later lines quote the student's text and point into it, so keep their spaces."""
    first, _, quoted = message.partition("\n")
    look = "margin:0;background:none;color:inherit;white-space:pre;overflow-x:auto"
    pointer = f'<pre style="{look}">{escape(quoted)}</pre>' if quoted else ""
    return _block(f'<div role="alert" style="{_tint(VERMILION)}">{escape(first)}{pointer}</div>')


def note(message: str) -> str:
    return _block(escape(message))


def downloads(texts: Mapping[str, str]) -> str:
    links = (
        f'<a download="{box}.txt" href="data:text/plain;charset=utf-8,'
        f'{quote(text, errors="replace")}">{box}.txt</a>'
        for box, text in texts.items()
    )
    return _block(
        f"<b>Colab deletes your files when it disconnects.</b> Download {', '.join(links)} before "
        "you stop, and load them next time."
    )


def faded(page: str) -> str:
    return f'<div style="opacity:0.55">{page}</div>'


def _block(html: str) -> str:
    return f'<div style="line-height:1.45;text-align:left">{html}</div>'


def _paragraph(text: str) -> str:
    return f"<div>{escape(text)}</div>" if text else ""


def _section(title: str, html: str) -> str:
    return f'<div style="margin-top:10px"><b>{title}</b></div><div>{html}</div>' if html else ""


def _folded(title: str, html: str) -> str:
    summary = f'<summary style="cursor:pointer"><b>{title}</b></summary>'
    return f'<details style="margin-top:8px">{summary}{html}</details>' if html else ""


def _tint(colour: str, line: str = "solid") -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    fill = f"background-color:rgba({red},{green},{blue},0.14)"
    return f"border:1px {line} {colour};{fill};border-radius:3px;padding:1px 6px;margin:2px 0"


def _code(text: object, style: str = "") -> str:
    return f'<div style="{_CODE};{style}">{escape(str(text))}</div>'


def _pair(name: object, image: object) -> str:
    """Isolated, or two names in Arabic or Hebrew would change places around the arrow."""
    return f"<bdi>{escape(str(name))}</bdi> → <bdi>{escape(str(image))}</bdi>"


def _chip(pair: Pair) -> str:
    look = f"{_CODE};{_tint(_COLOURS[pair.kind])};display:inline-block;margin-right:6px"
    return f'<span style="{look}">{_pair(pair.base, pair.target)}</span> '


def _inferences(found: Analogy) -> str:
    lines = "".join(_code(line, _tint(ORANGE, "dashed")) for line in found.inferences)
    return lines or ("" if found.reason else "None. The unmatched lines of the base say why.")


def _suggestions(found: Analogy) -> str:
    look = f"{_CODE};{_tint(GREY)};display:inline-block;margin-right:6px"
    return " ".join(f'<span style="{look}">{escape(str(s))}</span>' for s in found.suggestions)


def _matched(lines: list[Pair]) -> str:
    half = f"{_tint(BLUE)};width:48%;box-sizing:border-box"
    link = '<div style="width:4%;text-align:center">→</div>'
    rows = (
        _code(r.base, half) + link + _code(r.target, half) for r in lines if r.kind == "matched"
    )
    return "".join(f'<div style="display:flex;align-items:center">{row}</div>' for row in rows)


def _rival(found: Analogy) -> str:
    if (rival := found.rival) is None:
        return ""
    changes = [_pair(a, b) for a, b in rival.mapping.items() if found.mapping.get(a) != b]
    lost = ", ".join(name for name in found.mapping if name not in rival.mapping)
    parts = [f"Score {round(rival.score, 2):g}" + " (a tie)" * (rival.score == found.score)]
    parts += [f"with {', '.join(changes)}"] if changes else []
    parts += [f"without the pairs for {escape(lost)}"] if lost else []
    return "; ".join(parts) + "."


def _support(found: Analogy, names: list[Pair]) -> str:
    support, html = found.support, ""
    for pair in names:
        behind = support[pair.base, pair.target]
        matches = "".join(f"<div>{_pair(*match)}</div>" for match in behind)
        html += f'<div>{_chip(pair)}</div><div style="{_CODE};margin-left:24px">{matches}</div>'
    return html


def _reasons(leftovers: Iterable[tuple[object, str]]) -> str:
    return "".join(
        f'{_code(line, "margin-top:4px")}<div style="margin-left:24px">{escape(why)}</div>'
        for line, why in leftovers
    )
