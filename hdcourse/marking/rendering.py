"""Markdown and TeX as HTML that needs no script and no network. Students' own HTML stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import unescape
from math import inf
from time import monotonic
from typing import Any
from urllib.parse import unquote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from hdcourse.marking.formulas import SECONDS, Converter
from hdcourse.marking.results import INLINE_PICTURE
from hdcourse.submissions.cells import Cell

MAX_RENDERED = 20_000  # characters of one answer; the parser's time can grow with their square
_MAX_TABLE = 20_000  # cells, with those that the parser would add to short rows
_MAX_DEPTH = 20  # of lists and quotations; the parser drops what lies deeper
_IMG = re.compile(r"""(?i)<img\s(?>[^<>]*?\bsrc\s*=\s*)("[^"<>]*"|'[^'<>]*'|[^\s<>]++)[^<>]*>""")

CONVERTER = Converter()  # to be closed once the pages are written


def rendered(cells: Sequence[Cell], outputs: bool = True) -> Markup:
    """A student's cells, and what they had printed and drawn."""
    parts, room, deadline = [], MAX_RENDERED, monotonic() + SECONDS
    for cell in cells:
        pictures = _Pictures(cell)
        text = INLINE_PICTURE.sub(pictures.set_apart, cell.source)
        if cell.is_code or len(text) > room:
            parts.append(_verbatim(text.strip("\n")))
        else:
            parts.append(_markdown(_STUDENTS, text, pictures, deadline))
            room -= len(text)
        parts += map(_picture, pictures.unshown.values())
        if outputs:
            parts += [_verbatim(f"[saved output]\n{cell.printed}")] * bool(cell.printed)
            parts += map(_picture, cell.figures)
    return Markup("\n").join(parts)


def rendered_own(cell: Cell) -> Markup:
    """The instructor's text, whose HTML counts: hints are folded with it."""
    return _markdown(_INSTRUCTORS, cell.source, _Pictures(cell), inf)


@dataclass
class _Pictures:
    """A cell's pictures. Each is shown once, so that a page is no larger than its notebook."""

    cell: Cell
    unshown: dict[str, str] = field(init=False)

    def __post_init__(self) -> None:
        self.unshown = {f"attachment:{name}": data for name, data in self.cell.attachments}

    def set_apart(self, inline: re.Match[str]) -> str:
        name = f"picture:{len(self.unshown) + 1}"
        self.unshown[name] = "".join(inline[0].split())
        return name

    def show(self, address: str, caption: str) -> Markup:
        if data := self.unshown.pop(unquote(address), ""):
            return _picture(data, caption)
        if INLINE_PICTURE.fullmatch(address):
            return _picture(address, caption)
        words = f"{caption} {unquote(address):.200}".strip()
        return Markup("<small>[picture not shown: {}]</small>").format(words)


def _picture(address: str, caption: str = "") -> Markup:
    return Markup('<img src="{}" alt="{}">').format(address, caption or "A picture")


def _verbatim(text: str) -> Markup:
    return Markup("<pre>{}</pre>").format(text)


def _markdown(parser: MarkdownIt, text: str, pictures: _Pictures, deadline: float) -> Markup:
    """After the deadline, formulas are shown as typed."""
    lines = re.split(r"\r\n?|\n", text)
    if len(lines) * max(line.count("|") for line in lines) > _MAX_TABLE:
        return _verbatim(text)
    env = {"pictures": pictures, "lines": lines, "deadline": deadline}
    tokens = parser.parse(text, env)
    if any(token.level >= _MAX_DEPTH - 1 for token in tokens):
        return _verbatim(text)
    return Markup(parser.renderer.render(tokens, parser.options, env))


def _formula(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Any]) -> str:
    token, display = tokens[at], tokens[at].type != "math_inline"
    mathml = CONVERTER.mathml(token.content, display) if monotonic() < env["deadline"] else ""
    shown = mathml or f"<code>{escape(token.markup + token.content + token.markup)}</code>"
    return f'<span class="formula">{shown}</span>' if display else shown


def _img_tag(state: StateInline, silent: bool) -> bool:
    """The one tag that counts, since Markdown has no other way to give a picture a size."""
    if not (tag := _IMG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("image", "img", 0).attrSet("src", unescape(tag[1].strip("\"'")))
    state.pos = tag.end()
    return True


def _image(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Any]) -> str:
    return str(env["pictures"].show(tokens[at].attrs["src"], tokens[at].content))


def _link_start(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Any]) -> str:
    """A link leads nowhere, and its address is spelt out after it."""
    env["link"] = "" if tokens[at].info == "auto" else unquote(str(tokens[at].attrs["href"]))
    return "<u>"


def _link_end(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Any]) -> str:
    return "</u>" + f" <small>({escape(env['link'][:200])})</small>" * bool(env["link"])


def _definition(_: Any, tokens: Sequence[Token], at: int, __: Any, env: dict[str, Any]) -> str:
    """`[answer]: chance` defines a link, and would otherwise vanish."""
    text = "\n".join(env["lines"][slice(*tokens[at].map or [0])])
    return "" if tokens[at].meta["url"].startswith("picture:") else f"<p>{escape(text)}</p>"


def _parser(html: bool) -> MarkdownIt:
    options = {"html": html, "maxNesting": _MAX_DEPTH, "inline_definitions": True}
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(amsmath_plugin).use(
        dollarmath_plugin,
        allow_labels=False,
        allow_digits=False,  # so $5 and $6 are prices
        allow_blank_lines=False,
        double_inline=True,
    )
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, _formula)
    parser.inline.ruler.before("autolink", "img_tag", _img_tag)
    parser.add_render_rule("image", _image)
    parser.add_render_rule("link_open", _link_start)
    parser.add_render_rule("link_close", _link_end)
    parser.add_render_rule("definition", _definition)
    return parser


_STUDENTS, _INSTRUCTORS = _parser(html=False), _parser(html=True)

PAGES = Environment(loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined)
PAGES.filters["g"] = lambda number: f"{round(number, 4):g}"
PAGES.filters["signed"] = lambda number: f"{round(number, 4):+g}".replace("-", "−")
PAGES.filters["rendered_text"] = lambda text: rendered_own(Cell("", False, text))
PAGES.filters.update(rendered=rendered, rendered_own=rendered_own)
