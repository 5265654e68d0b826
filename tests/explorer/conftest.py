import asyncio
import inspect

import pytest

from colloc_tui.tui import explorer


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    """Runs `async def` tests."""
    if inspect.iscoroutinefunction(pyfuncitem.obj):
        names = inspect.signature(pyfuncitem.obj).parameters
        asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
        return True
    return None


@pytest.fixture
def timers():
    """Ask for it, and the explorer shows its spinner and prepares views in pauses, as it would."""


@pytest.fixture(autouse=True)
def no_timers(request, monkeypatch):
    """What a test sees must not depend on how fast the machine is."""
    if "timers" not in request.fixturenames:
        monkeypatch.setattr(explorer, "PATIENCE", 3600)
        monkeypatch.setattr(explorer, "PAUSE", 3600)


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERM", "xterm-256color")
    for name in ("NO_COLOR", "COLORTERM", "COLLOC_TUI_ASCII"):
        monkeypatch.delenv(name, raising=False)
