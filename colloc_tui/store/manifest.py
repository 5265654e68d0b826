"""What a results folder says about itself. Any change here is a change of the format.

A field that an earlier format lacks has a default, which means what that format meant.
"""

from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
import polars as pl
from msgspec import Meta, Struct, field

from colloc_tui.formats.candidates import Candidates, Origin, Rare
from colloc_tui.formats.draws import Draw
from colloc_tui.formats.facts import Fact
from colloc_tui.formats.gold import Design
from colloc_tui.keys import digest_of
from colloc_tui.measures.definition import Definition

FORMAT = 3
MANIFEST = "colloc-results.json"
LOCK = "colloc-results.lock"
DATA = "data"
STEP_RECORD = "receipt"  # the kind of file that records a finished step
# Names from a manifest become paths, so they can only be digests: never a word of the user's.
DATA_FILE = r"[0-9a-f]{24}\.[a-z]+\.(?:parquet|json)"
Key = Annotated[str, Meta(pattern=r"\A[0-9a-f]{24}\Z")]


def storable(facts: Iterable[Fact]) -> list[Fact]:
    """Results get passed on, so they keep no titles, remarks or unused cells of the inputs."""
    return [Fact(fact.item, fact.detail) for fact in facts]


class Checksum(Struct, frozen=True):
    """Parquet has no checksum of its own, so a changed bit would be a changed figure."""

    size: int
    crc32: int


Checksums = dict[Annotated[str, Meta(pattern=rf"\A{DATA_FILE}\Z")], Checksum]


class StoredPart(Struct, frozen=True):
    """A `candidates` file with some rows of a table, which has the corpus's codes for words."""

    key: Key
    rows: int


class StoredTable(Struct, frozen=True):
    """The `words` and `candidates` files of a table, or why the corpus cannot give it.

    A large counted table has its rows in `parts`. Its `codes` file then says where each word of the
    corpus is among its `words`.
    """

    key: Key
    files: Checksums = {}
    rows: int = 0
    columns: list[str] = []
    notes: list[str] = []
    tokens: int | None = None
    skipped: str | None = None
    nodes: list[str] = []  # those that were counted, if the gold standards gave them
    origin: Origin | None = None  # of a ready-made table
    by_class: bool = False
    is_symmetric: bool = False
    language: str | None = None
    parts: list[StoredPart] = []
    rare: Rare | None = None

    @property
    def unstored_pairs(self) -> int:
        """LRC allows for the number of pairs, and must not depend on which of them are stored."""
        return self.rare.pairs if self.rare else 0

    def describing(self, table: Candidates) -> "StoredTable":
        """With the size and the traits of `table`. `holding` is the way back."""
        origin = table.origin
        return msgspec.structs.replace(
            self,
            rows=len(table),
            columns=table.rows.columns,
            notes=list(table.notes),
            by_class=table.by_class,
            is_symmetric=table.is_symmetric,
            language=table.language,
            rare=table.rare,
            origin=origin and msgspec.structs.replace(origin, facts=storable(origin.facts)),
        )

    def holding(self, words: pl.Series, rows: pl.DataFrame) -> Candidates:
        traits = self.origin, self.by_class, self.is_symmetric, self.language, self.rare
        return Candidates(words, rows, tuple(self.notes), *traits)


class GoldInTable(Struct, frozen=True):
    size: int
    design: Design
    rows: int  # of the table that it is evaluated over
    # Those are not all rows. The `scopes` file says which; in format 1, those of its own nodes.
    own_nodes: bool
    # The thresholds at which its sample is not random.
    not_random_at: tuple[int, ...] = field(default=(), name="unfit")
    undirected: bool = False
    gaps: dict[str, dict[int, float]] = {}  # as `score_gaps` gives them
    withholds: bool = False  # as a `Ranking` does


class Evaluation(Struct, frozen=True):
    """The `rankings` and `marks` (labels) of a table, and any `head` and `scopes`.

    `files` also has the `scores` that its measures name. Format 1 has those under this key.
    """

    key: Key
    files: Checksums
    measures: list[Definition]
    golds: dict[str, GoldInTable]
    notes: list[str]
    head_size: int


class Entry(Struct, frozen=True):
    corpus: str
    context: str
    source: str
    table: StoredTable
    evaluation: Evaluation | None = None


class StoredGold(Struct, frozen=True):
    """The `pairs` file of a gold standard. A label column of several tables has no `source`."""

    key: Key
    source: str
    design: Design
    notes: list[str]
    facts: list[Fact] = []
    logged: bool = False
    unlisted: dict[str, list[str]] = {}  # its nodes and collocates that word lists keep out
    # Of weighted judgements, which also have a `weights` file. They are stored as a selection, and
    # their estimates are worked out when the results are opened.
    draw: Draw | None = None


class Subcorpus(Struct, frozen=True):
    """A part of the corpus `whole`. The sizes of one part share a `family`."""

    whole: str
    family: str
    where: dict[str, tuple[str, ...]]
    share: float


class StoredModel(Struct, frozen=True):
    """What one gold standard's `learned` was trained on, or why it was `skipped`."""

    key: Key
    contexts: list[str]  # whose tables it has labels for
    nodes: int  # that have a true candidate
    true: int
    false: int
    skipped: str | None = None


class Learning(Struct, frozen=True):
    """The `models` of a corpus, by gold standard, and the files that explain their scores."""

    key: Key
    files: Checksums
    models: dict[str, StoredModel]


class Manifest(Struct, frozen=True):
    format: int
    made_by: str
    built: str
    options: dict[str, Any]
    keep_case: bool
    thresholds: list[int]
    golds: dict[str, StoredGold]
    tokens: dict[str, int | None]
    entries: list[Entry]
    summary: Key
    files: Checksums
    inputs: dict[str, list[Fact]] = {}  # how the word lists and the corpora were read
    subcorpora: dict[str, Subcorpus] = {}
    language: str | None = None
    learning: dict[str, Learning] = {}  # by corpus
    checksum: str = ""  # of all the rest. Format 1 has none.


def checksum_of(text: bytes) -> str:
    """Of a JSON object without its own `checksum`. Spaces and line ends do not bear on it."""
    return digest_of(msgspec.json.decode(text, type=dict[str, Any]) | {"checksum": ""})


def with_checksum(record: Struct) -> bytes:
    """As JSON, with its field `checksum` filled in."""
    checksum = checksum_of(msgspec.json.encode(record))
    return msgspec.json.encode(msgspec.structs.replace(record, checksum=checksum))


def file_name(key: str, kind: str) -> str:
    return f"{key}.{kind}.{'json' if kind == STEP_RECORD else 'parquet'}"
