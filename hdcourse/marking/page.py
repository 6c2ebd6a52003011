"""`hdteach mark`: a page for marking one answer after another, served to this machine alone."""

import asyncio
import secrets
import sys
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from hdcourse.marking.desk import Desk
from hdcourse.marking.rendering import PAGES

_ADDRESS = "127.0.0.1"
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)
_QUIET_SECONDS = 2  # after the last mark, before the reports are written


class Reports:
    """Rewrites them in the background, so that a marker never waits for that."""

    def __init__(self, write: Callable[[], object]) -> None:
        self._write, self.problem = write, ""
        self.are_due = asyncio.Event()

    async def follow(self) -> None:
        while await self.are_due.wait():
            await asyncio.sleep(_QUIET_SECONDS)
            self.are_due.clear()
            try:
                await asyncio.to_thread(self._write)
                self.problem = ""
            except (OSError, ValueError) as error:
                self.problem = f"The marks are saved, but the reports are out of date: {error}"
                print(self.problem, file=sys.stderr)


class _Guarded(RequestHandler):
    """The token in the address is exchanged for a cookie, as in Jupyter."""

    def initialize(self, desk: Desk, reports: Reports, token: str) -> None:
        self.desk, self.reports, self._token = desk, reports, token

    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")

    def prepare(self) -> None:
        cookie, offered = f"hdteach-{self.settings['port']}", self.get_query_argument("token", "")
        given = offered or self.get_cookie(cookie) or ""
        is_local = self.request.host_name in (_ADDRESS, "localhost")
        if not (is_local and secrets.compare_digest(given.encode(), self._token.encode())):
            raise HTTPError(403, reason="Open the whole address that `hdteach mark` printed")
        if offered:
            self.set_cookie(cookie, self._token, httponly=True, samesite="Lax")
            self.redirect("/")

    def show(self, template: str, **values: Any) -> None:
        hides_names = self.get_cookie("hdteach-names") == "hidden"
        shared = {"desk": self.desk, "hides_names": hides_names, "problem": self.reports.problem}
        self.write(
            PAGES.get_template(template).render(values | shared, xsrf=self.xsrf_token.decode())
        )

    def log_exception(self, *error: Any) -> None:
        if not isinstance(error[1], HTTPError):
            super().log_exception(*error)


class _Tasks(_Guarded):
    def get(self) -> None:
        self.desk.refresh()
        wanted = self.get_query_argument("student", "")
        self.show("tasks.html", wanted=wanted, found=self.desk.papers_of(wanted))


class _Answer(_Guarded):
    def get(self) -> None:
        self.desk.refresh()
        sheet, task = self.get_query_argument("sheet"), self.get_query_argument("task")
        if not (pile := self.desk.piles.get((sheet, task))):
            raise HTTPError(404)
        self.show("marking.html", pile=pile, at=pile.place_of(self.get_query_argument("paper", "")))

    def post(self) -> None:
        fields = "paper", "task", "fingerprint", "mark", "comment", "replaces"
        try:
            self.write(self.desk.give(*map(self.get_body_argument, fields)))
            self.reports.are_due.set()
        except ValueError as problem:
            self.set_status(422)
            self.write({"problem": str(problem)})


class _Script(_Guarded):
    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.write((Path(__file__).parent / "templates/marking.js").read_bytes())


def serve(desk: Desk, write_reports: Callable[[], object], port: int, opens_browser: bool) -> None:
    """Until Ctrl-C."""

    async def run() -> None:
        reports, token = Reports(write_reports), secrets.token_hex(24)
        (socket,) = bind_sockets(port, _ADDRESS)
        bound, shared = socket.getsockname()[1], {"desk": desk, "reports": reports, "token": token}
        routes = {"/": _Tasks, "/answer": _Answer, "/marking.js": _Script}
        application = Application(
            [(path, handler, shared) for path, handler in routes.items()],
            xsrf_cookies=True,
            port=bound,
            log_function=lambda _: None,
        )
        HTTPServer(application, max_body_size=1_000_000).add_socket(socket)
        address = f"http://{_ADDRESS}:{bound}/?token={token}"
        print(f"Mark at {address}\nEach mark is saved at once. Ctrl-C ends this.", flush=True)
        if opens_browser:
            await asyncio.to_thread(webbrowser.open, address)
        await reports.follow()

    with suppress(KeyboardInterrupt):
        asyncio.run(run())
