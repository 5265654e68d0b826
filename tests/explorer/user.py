"""Somebody at the keyboard, by way of Textual's Pilot."""

from contextlib import asynccontextmanager, suppress

from textual.events import Key
from textual.keys import _character_to_key, key_to_character
from textual.worker import WorkerCancelled

from colloc_tui.cli import main
from colloc_tui.cli.exploring import make_explorer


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
        await self.pilot.pause(0)
        await self.pilot.pause(0)
        while workers := [worker for worker in self.app.workers if not worker.is_finished]:
            for worker in workers:
                with suppress(WorkerCancelled):
                    await worker.wait()
            await self.pilot.pause(0)

    async def click(self, text, **options):
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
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
        lines = (line.split() for line in self.lines if "‹" not in line[:40])
        line = next(line for line in lines if set(words) <= set(line))
        return line[line.index(words[0]) :]

    @property
    def table(self):
        return self.state.content.table.public()


@asynccontextmanager
async def exploring(*arguments, size=(160, 45)):
    options = main.explore.make_context("colloc-tui", list(map(str, arguments))).params
    del options["mouse"]
    async with make_explorer(**options).run_test(size=size) as pilot:
        user = User(pilot)
        await user.wait()
        yield user
