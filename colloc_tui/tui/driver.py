"""Textual's driver for POSIX terminals, made to bear what real ones do.

Its own dies of a byte that is not UTF-8, and spins or hangs once the terminal has closed.
"""

import codecs
import os
import select
import signal
import sys
from io import TextIOWrapper
from typing import Any, cast

from textual import events
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

from colloc_tui.render.streams import forgiving
from colloc_tui.tui.type_ahead import LONGEST_PASTE

_QUIET_SECONDS = 0.1


class HardyDriver(LinuxDriver):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        assert sys.__stdout__ and sys.__stdin__
        # Textual draws on stderr, which the user may have closed or sent to a log. And if a write
        # failed, its writer would end, and the app wait for it for ever.
        self._file = cast(TextIOWrapper, forgiving(sys.__stdout__))
        self._encoding = sys.__stdin__.encoding

    def run_input_thread(self) -> None:
        decode = codecs.getincrementaldecoder(self._encoding)("replace").decode
        parser, is_flooded = XTermParser(), False
        while not self.exit_event.is_set():
            data = self._read()
            if data is None:
                self._app.call_later(self._app.exit, return_code=128 + signal.SIGHUP)
                return
            # A terminal that does not mark a paste sends it as keys, which would all be commands.
            # They are dropped until there is a pause.
            is_flooded = is_flooded and bool(data)
            text = "" if is_flooded else decode(data)
            messages = [*(parser.feed(text) if text else ()), *parser.tick()]
            if sum(isinstance(message, events.Key) for message in messages) > LONGEST_PASTE:
                is_flooded = True
                self.write("\a")
                continue
            for message in messages:
                self.process_message(message)

    def _read(self) -> bytes | None:
        """Nothing after a pause, and None once the terminal has closed."""
        try:
            if not select.select([self.fileno], [], [], _QUIET_SECONDS)[0]:
                return b""
            return os.read(self.fileno, 4096) or None
        except BlockingIOError:
            return b""
        except OSError:
            return None
