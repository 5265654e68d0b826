"""Somebody at the keyboard, by way of Textual's Pilot."""

from contextlib import asynccontextmanager, suppress

from textual.worker import WorkerCancelled

from colloc_tui.cli import main
from colloc_tui.cli.exploring import make_explorer


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.state = pilot, pilot.app, pilot.app.state

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.wait()

    async def type(self, text):
        """Replaces what a field holds, and goes on."""
        await self.pilot.press("end", "ctrl+u", *text)
        await self.press("enter")

    async def wait(self):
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
        line = next(line.split() for line in self.lines if set(words) <= set(line.split()))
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
