"""TeX as MathML, converted in a process of its own, which runs this file.

The converter is native code. Thousands of `{` overflow its stack, and a few dozen unclosed `(` keep
it busy for hours. Neither may cost the class its results.
"""

import faulthandler
import json
import re
import sys
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from threading import RLock

from math_core import LatexError, LatexToMathML

SECONDS = 2
# After a bare %, as in $50% of D$, TeX drops the line's rest. Macros could multiply without end.
_LEFT_AS_TYPED = re.compile(r"(?<!\\)%|\\([egx]?def|let|(new|renew|provide)command)(?![a-zA-Z])")


class Converter:
    """Its process starts with the first formula, and again after one that ended it."""

    _process: Popen[str] | None = None
    _lock = RLock()  # the marking page and the reports are written side by side

    def mathml(self, tex: str, display: bool) -> str:
        """Empty if the formula cannot be converted."""
        with self._lock:
            return "" if _LEFT_AS_TYPED.search(tex) else self._converted(tex, display)

    def _converted(self, tex: str, display: bool) -> str:
        self._process = self._process or Popen(
            [sys.executable, "-P", __file__], stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True
        )
        assert self._process.stdout
        with suppress(OSError, ValueError):
            print(json.dumps([tex, display]), file=self._process.stdin, flush=True)
            return json.loads(self._process.stdout.readline())
        self.close()
        return ""

    def close(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # closes its pipes, and waits
                process.kill()


def _serve() -> None:
    converter = LatexToMathML(allow_unreliable_rendering=True, macros={"mbox": r"\text{#1}"})
    for request in sys.stdin:
        tex, display = json.loads(request)
        faulthandler.dump_traceback_later(SECONDS, exit=True)  # interrupts native code too
        try:
            mathml = converter.convert_with_local_state(tex, displaystyle=display)
        except LatexError:
            mathml = ""
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(mathml), flush=True)


if __name__ == "__main__":
    _serve()
