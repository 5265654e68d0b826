"""A program in a real pseudo-terminal, and the screen that its output makes."""

import os
import signal
import time

import pexpect
import pyte

from tests.conftest import COMMAND, heed_signals


class Terminal:
    def __init__(self, *arguments, command=COMMAND, size=(120, 36), **environment):
        self.display = pyte.Screen(*size)
        self._stream, self.raw = pyte.ByteStream(self.display), b""
        environment = {**os.environ, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **environment}
        self.process = pexpect.spawn(
            command,
            list(map(str, arguments)),
            dimensions=size[::-1],
            env=environment,
            preexec_fn=heed_signals,
        )
        self.process.delaybeforesend = None
        self.process.ptyproc.delayafterclose = 0.01

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.isalive():
            self.process.kill(signal.SIGKILL)
        self.process.wait()
        self.process.close()

    @property
    def screen(self):
        """Like pyte's own `display`, which takes most of the time of a test."""
        rows = (self.display.buffer[y] for y in range(self.display.lines))
        return "\n".join("".join(row[x].data for x in range(self.display.columns)) for row in rows)

    def read(self, seconds):
        try:
            data = self.process.read_nonblocking(2**16, seconds)
        except pexpect.TIMEOUT:
            return b""
        self.raw += data
        self._stream.feed(data)
        return data

    def expect(self, text, after=""):
        """Sends the keys `after`, and waits for the text, which must be their doing."""
        assert not (after and text in self.screen), f"{text!r} is on the screen already"
        self.process.send(after)
        self.wait(lambda: text in self.screen, f"no {text!r}")

    def escape(self, title):
        """Close a dialog, and wait until it is gone: a key right after Esc would be an Alt key."""
        self.process.send("\x1b")
        self.wait(lambda: title not in self.screen, f"still {title!r}")

    def wait(self, done, complaint):
        deadline = time.monotonic() + 40
        while not done():
            assert time.monotonic() < deadline, f"{complaint} in\n{self.screen}"
            self.read(0.05)

    def finish(self, keys="q"):
        self.process.send(keys)
        self.process.expect(pexpect.EOF, timeout=60)
        return self.process.wait()
