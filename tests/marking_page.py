"""Starts `hdteach mark`, and uses its page without a browser."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlencode, urljoin
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from bs4 import BeautifulSoup


@contextmanager
def marking(folder, marker="ana", **options):
    """Gives the page's address. At the end, Ctrl-C must stop it in good order."""
    command = [sys.executable, "-m", "hdteach", "mark", folder, "--no-browser", "--marker", marker]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    ) as server:
        try:
            yield re.search(r"http\S+", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
            printed = server.communicate(timeout=60)[0]
    assert server.returncode == 0 and "up to date" in printed


class Client:
    def __init__(self, address):
        self.address = address
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
        self.opener.open(address).close()

    def form(self, **where):
        with self.opener.open(urljoin(self.address, f"/answer?{urlencode(where)}")) as reply:
            page = BeautifulSoup(reply.read(), "html.parser")
        return {field["name"]: field["value"] for field in page.select("#marking input")}

    def send(self, form):
        body = urlencode({"comment": ""} | form).encode()
        with self.opener.open(urljoin(self.address, "/answer"), body) as reply:
            return reply.read().decode()

    def give(self, mark, **where):
        """To the first answer that waits."""
        return self.send(self.form(**where) | {"mark": mark})
