"""Somebody at the keyboard, by way of Textual's Pilot."""

import time
from contextlib import asynccontextmanager, suppress

from textual.events import Key
from textual.keys import _character_to_key, key_to_character
from textual.worker import WorkerCancelled

from colloc_tui.cli import main
from colloc_tui.cli.exploring import make_explorer
from colloc_tui.tui.explorer import answer

HEADLINE = " Best: "  # It names a setting too.


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.state = pilot, pilot.app, pilot.app.state

    async def press(self, *keys):
        for key in keys:
            self.send(key)
            await self.wait()

    def send(self, *keys):
        """Unlike Pilot's own `press`, this does not sleep."""
        for key in keys:
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(Key(name, key_to_character(name)))

    async def type(self, text, then_wait=False):
        """Replaces what a field holds, and goes on."""
        self.app.focused.value = text
        if then_wait:
            await self.wait()
        await self.press("enter")

    async def wait(self):
        """Until all messages are handled, all work is done, and the screen is drawn."""
        await self.pilot.pause(0)
        while self._is_busy():
            for worker in list(self.app.workers):
                with suppress(WorkerCancelled):
                    await worker.wait()
            await self.pilot.pause(0)

    def _is_busy(self):
        screen = self.app.screen
        widgets = screen.walk_children(with_self=True)
        return (
            any(not worker.is_finished for worker in self.app.workers)
            or any(node.message_queue_size for node in (self.app, *widgets))
            or any(widget._layout_required for widget in widgets)
            or screen._callbacks
        )

    async def until(self, is_done):
        deadline = time.monotonic() + 40
        while not is_done():
            assert time.monotonic() < deadline, self.screen
            await self.pilot.pause(0.02)

    async def click(self, text, **options):
        y, line = next(
            (y, line) for y, line in enumerate(self.lines) if text in line and HEADLINE not in line
        )
        await self.pilot.click(offset=(line.index(text), y), **options)
        await self.wait()

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.strips]

    @property
    def screen(self):
        return "\n".join(self.lines)

    def row(self, *words):
        """The words of the first line that has all of these, from the first of them on."""
        lines = (
            line.split() for line in self.lines if "‹" not in line[:40] and HEADLINE not in line
        )
        line = next(line for line in lines if set(words) <= set(line))
        return line[line.index(words[0]) :]

    @property
    def table(self):
        return self.state.content.table.public()


def explorer_for(*arguments):
    options = main.explore.make_context("colloc-tui", list(map(str, arguments))).params
    del options["mouse"]
    return make_explorer(**options)


def catch_up(state, views):
    """What the screen does, without its thread."""
    while (request := state.next_request()) != state.answered:
        outcome = views.get(state.results, request) or answer(state.results, request)[2]
        views.add(state.results, request, outcome)
        state.accept(request, outcome)


@asynccontextmanager
async def exploring(*arguments, size=(160, 45)):
    async with explorer_for(*arguments).run_test(size=size) as pilot:
        user = User(pilot)
        await user.wait()
        yield user
