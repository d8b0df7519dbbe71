"""A program on a pseudo-terminal of its own. It is not the controlling one, so closing it sends no SIGHUP."""

import codecs
import os
import re
import select
import subprocess
import sys
import termios
import time
from contextlib import suppress

COMMAND = (sys.executable, "-m", "djia_tui")


class Terminal:
    def __init__(self, *arguments, command=COMMAND, environment=None, stdout=None, size=(160, 45)):
        self._ours, theirs = os.openpty()
        termios.tcsetwinsize(theirs, size[::-1])
        unset = ("NO_COLOR", "COLORTERM", "COLUMNS", "LINES")
        variables = {name: value for name, value in os.environ.items() if name not in unset}
        self.process = subprocess.Popen(
            [*command, *arguments],
            stdin=theirs,
            stdout=stdout or theirs,
            stderr=theirs,
            env=variables | {"TERM": "xterm-256color"} | (environment or {}),
            start_new_session=True,
        )
        os.close(theirs)
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self.output, self._pressed_at = "", 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.close()

    def close(self):
        if self._ours is not None:
            os.close(self._ours)
            self._ours = None

    def press(self, keys, encoding="utf-8"):
        self._pressed_at = len(self.output)
        os.write(self._ours, keys.encode(encoding))

    def read(self, seconds):
        """Whether anything came."""
        with suppress(OSError):
            if self._ours is not None and select.select([self._ours], [], [], seconds)[0]:
                self.output += self._decoder.decode(arrived := os.read(self._ours, 1 << 16))
                return bool(arrived)
        return False

    def wait_for(self, pattern, seconds=90):
        """What has been sent since the last key, once it has a match."""
        deadline = time.monotonic() + seconds
        while not re.search(pattern, self.output[self._pressed_at :]):
            assert self.read(deadline - time.monotonic()), f"no {pattern!r} in {self.output[-3000:]!r}"
        return self.output[self._pressed_at :]

    def status(self):
        while self.read(60):
            pass
        return self.process.wait(60)
