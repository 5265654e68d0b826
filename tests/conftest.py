import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    """The folder of files that other people made with other tools."""
    folder = os.environ.get("COLLOC_TUI_REFERENCE_DATA")
    if not folder:
        pytest.skip("COLLOC_TUI_REFERENCE_DATA does not name the folder of reference files")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("COLLOC_TUI_CACHE", str(tmp_path_factory.mktemp("cache")))
