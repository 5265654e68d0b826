"""Keys that arrive in a burst, as over a slow connection, each meet the screen that they were for.

Textual routes a key as soon as it arrives. So after `/` the letters of a search would reach the
explorer as commands, because the field that is about to open does not exist yet.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

# A key bubbles up to its binding, that may open or close a dialog, and that may call back.
_ROUNDS = 3
# No filter or path is longer, and nobody types further ahead.
LONGEST_PASTE = 500


class TypeAhead:
    def __init__(self, app: App[None], route: Callable[[events.Key], Awaitable[None]]) -> None:
        self._app, self._route = app, route
        self.keys: deque[events.Key] = deque()

    def add(self, key: events.Key) -> None:
        if len(self.keys) >= LONGEST_PASTE:
            return
        self.keys.append(key)
        if len(self.keys) == 1:
            self._app.run_worker(self._feed())

    async def _feed(self) -> None:
        while self.keys:
            self._app.call_later(self._route, self.keys[0])
            await self._drained(self._app)
            for _ in range(_ROUNDS):
                if self._app.screen_stack:
                    screen = self._app.screen
                    for node in (screen.focused or screen).ancestors_with_self:
                        await self._drained(node)
            self.keys.popleft()

    @staticmethod
    async def _drained(node: MessagePump) -> None:
        """Returns when the node has handled the messages that it has now, or is gone."""
        handled = asyncio.get_running_loop().create_future()
        if node.call_later(lambda: handled.set_result(None)):
            gone = [] if isinstance(node, App) else [node.task]
            await asyncio.wait([handled, *gone], return_when=asyncio.FIRST_COMPLETED)
