"""Follows the links and pictures of a finished page, and copies in the files that they need."""

import os
import posixpath
import re
import shutil
from dataclasses import dataclass, field
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, unquote

from hdcourse.publishing.privacy import objection

UNTOUCHED = "https://untouched.invalid/"  # before an address, it makes both converters pass it on

_TAG = re.compile(
    r"""<!--.*?-->|<script\b.*?</script>"""
    r"""|<(?P<name>a|img|video|audio|source|track|iframe|embed|object)\s"""
    r"""(?:"[^"]*+"|'[^']*+'|[^"'>])*+>""",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")
_ADDRESSES = {"href", "src", "poster", "data"}
# One letter before the colon is a Windows drive.
_ELSEWHERE = re.compile(r"(?i)(?!file:|attachment:)[a-z][a-z\d+.-]+:|//|[#?]|$")


@dataclass
class Links:
    """The site mirrors the course folder: lectures/figures/a.png is at the same place in both."""

    root: Path
    built: Path
    with_solutions: bool
    pages: set[str] = field(default_factory=set)  # what the build itself writes
    copied: set[str] = field(default_factory=set)
    problems: set[str] = field(default_factory=set)

    def follow(self, html: str, notebook: Path, shown_in: str, on_paper: bool = False) -> str:
        """A notebook's page, for the site's folder `shown_in`. What cannot be had is unlinked."""

        def tag(found: re.Match[str]) -> str:
            def attribute(pair: re.Match[str]) -> str:
                address = unescape(pair[2].strip("\"' "))
                if pair[1].lower() not in _ADDRESSES or _ELSEWHERE.match(address):
                    return pair[0]
                if on_paper and found["name"].lower() == "a":  # it would name this computer's files
                    return ""
                new = self._address(address, notebook, shown_in)
                return f'{pair[1]}="{escape(new)}"' if new else ""

            return _ATTRIBUTE.sub(attribute, found[0]) if found["name"] else found[0]

        return _TAG.sub(tag, html.replace(UNTOUCHED, ""))

    def _address(self, address: str, notebook: Path, shown_in: str) -> str | None:
        path = re.split("[?#]", address)[0]
        file = Path(os.path.normpath(notebook.parent / unquote(path)))
        name = file.relative_to(self.root).as_posix() if file.is_relative_to(self.root) else ""
        page = re.sub(r"\.(ipynb|md)$", ".html", name)
        if page in self.pages:
            name = re.sub("^lectures/", "slides/", page) if shown_in == "slides" else page
        elif why := self._copy(file, "" if path.startswith("file:") else name):
            where = notebook.relative_to(self.root).as_posix()
            self.problems.add(f"{where}: {unquote(path)} {why}, so it is left out.")
            return None
        return quote(posixpath.relpath(f"/{name}", f"/{shown_in}")) + address[len(path) :]

    def _copy(self, file: Path, name: str) -> str | None:
        """Or else, gives the reason why not."""
        if not name:
            return f"is outside {self.root}"
        if why := objection(Path(os.path.realpath(file)), self.root, self.with_solutions):
            return why
        if (self.built / name).exists():
            return None if name in self.copied else "has the name of one of the site's own files"
        (self.built / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, self.built / name)
        self.copied.add(name)
        return None
