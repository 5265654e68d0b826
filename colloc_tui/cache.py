"""The user's cache: tokens, parses, indexes, and the results that have no folder of their own.

Each item is a folder `KEY` and a note `KEY.json`, whose time is that of the item's last use.
A process claims the items that it uses in `users/`, under a lock that ends when it does.
"""

import os
import re
import secrets
import shutil
import weakref
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from colloc_tui.atomic import unwritable
from colloc_tui.errors import InputError
from colloc_tui.locks import Busy, locked

DEFAULT_LIMIT = 20 * 10**9  # bytes
RESULTS, TOKENS, PARSES, INDEX = "results", "tokens", "parses", "index"
_KEY = re.compile(r"[0-9a-f]{24}")


def cache_root() -> Path:
    """Only its owner can look inside: on a shared server, it holds licensed data."""
    root = Path(os.environ.get("COLLOC_TUI_CACHE") or user_cache_path("colloc-tui"))
    with _explained(root):
        root.mkdir(mode=0o700, parents=True, exist_ok=True)
    return root.absolute()


@contextmanager
def _explained(root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{unwritable(root, error)} COLLOC_TUI_CACHE names another.") from error


class Note(msgspec.Struct, frozen=True):
    """Results name their `sources`, so that a build of the same corpus or table can find them."""

    kind: str
    name: str
    sources: Sequence[str] = ()
    elsewhere: bytes = b""  # the path of results in a folder of the user's


@dataclass(frozen=True)
class Item:
    key: str
    note: Note
    used: float
    sizes: dict[object, int]  # by file. Results share the files of their tables.


class Cache:
    """One job's use of the cache. What it has claimed is not evicted while this object lives."""

    def __init__(self) -> None:
        self.root = cache_root()
        self._own = self.root / "users" / secrets.token_hex(12)
        held = ExitStack()
        with self._alone():
            self._claims()  # This clears up after processes that were killed.
            self._own.mkdir(mode=0o700, parents=True)
            held.callback(shutil.rmtree, self._own, ignore_errors=True)
            held.enter_context(locked(self._own / "lock", wait=False))
        self.close = weakref.finalize(self, held.close)
        _open.add(self)

    @classmethod
    def if_usable(cls) -> "Cache | None":
        """For work that the cache only makes faster."""
        try:
            return cls()
        except InputError:
            return None

    @property
    def limit(self) -> int:
        try:
            return int((self.root / "limit").read_text("ascii"))
        except (OSError, ValueError):
            return DEFAULT_LIMIT

    def set_limit(self, size: int) -> None:
        with self._alone():
            (self.root / "limit").write_text(str(size), "ascii")

    def folder(self, key: str, note: Note) -> Path:
        """Claims an item, and makes its folder if it has none."""
        with self._alone():
            (self._own / key).touch()
            (self.root / f"{key}.json").write_bytes(msgspec.json.encode(note))
            if not note.elsewhere:
                (self.root / key).mkdir(mode=0o700, exist_ok=True)
        return self.root / key

    def claim_if_free(self, key: str) -> bool:
        with self._alone():
            if key in self._claims():
                return False
            (self._own / key).touch()
            return True

    def scratch(self) -> Path:
        """A folder for temporary files. If we are killed, the next job deletes them."""
        return self._own

    def results_with(self, sources: Sequence[str]) -> list[Path]:
        """The results folders that were built from any of these sources, the latest first."""
        return [
            Path(os.fsdecode(note.elsewhere)) if note.elsewhere else self.root / key
            for key, note, _ in reversed(self._notes())
            if not set(note.sources).isdisjoint(sources)
        ]

    def items(self) -> list[Item]:
        """The least recently used comes first."""
        return [Item(key, note, used, _sizes(self.root / key)) for key, note, used in self._notes()]

    def trim(self, limit: int | None = None) -> None:
        """Evicts the least recently used items until the rest fit, but none that is in use."""
        limit = self.limit if limit is None else limit
        with self._alone():
            items, claimed = self.items(), self._claims()
            for item in [item for item in items if item.key not in claimed]:
                if item.note.elsewhere:
                    is_unwanted = not (limit and Path(os.fsdecode(item.note.elsewhere)).exists())
                else:
                    is_unwanted = not item.sizes or total_size(items) > limit
                if is_unwanted:
                    shutil.rmtree(self.root / item.key, ignore_errors=True)
                    (self.root / f"{item.key}.json").unlink(missing_ok=True)
                    items.remove(item)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with _explained(self.root), locked(self.root / "cache.lock", wait=True):
            yield

    def _claims(self) -> set[str]:
        """The keys that running processes have claimed."""
        claimed = set()
        for user in self.root.glob("users/*/"):
            if not _KEY.fullmatch(user.name):
                continue
            try:
                with locked(user / "lock", wait=False):
                    pass
                shutil.rmtree(user, ignore_errors=True)
            except Busy:
                with suppress(FileNotFoundError):
                    claimed |= {path.name for path in user.iterdir()}
            except FileNotFoundError:
                pass  # Its process has just ended.
        return claimed

    def _notes(self) -> list[tuple[str, Note, float]]:
        """The user may have other files here, which are never items."""
        notes = []
        for key in {path.stem for path in self.root.iterdir() if _KEY.fullmatch(path.stem)}:
            path = self.root / f"{key}.json"
            try:
                note = msgspec.json.decode(path.read_bytes(), type=Note)
            except (OSError, UnicodeError, msgspec.DecodeError):
                # The results of release 0.1.0 have no note.
                found = list((self.root / key).glob("colloc-*"))
                if not found:
                    continue
                note, path = Note(RESULTS, "(no name)"), found[0]
            with suppress(OSError):
                notes.append((key, note, path.stat().st_mtime))
        return sorted(notes, key=lambda each: each[2])


_open: weakref.WeakSet[Cache] = weakref.WeakSet()


def close_all() -> None:
    """For a process that ends without Python's own clearing up."""
    for cache in list(_open):
        with suppress(OSError):
            cache.close()


def total_size(items: Sequence[Item]) -> int:
    return sum({file: size for item in items for file, size in item.sizes.items()}.values())


def _sizes(folder: Path) -> dict[object, int]:
    sizes: dict[object, int] = {}
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                status = Path(parent, name).lstat()
                sizes[status.st_ino or (parent, name)] = status.st_size
    return sizes
