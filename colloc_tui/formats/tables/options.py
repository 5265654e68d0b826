"""What a user can say about a table that its header does not."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class TableOptions:
    """`columns` maps our names to the file's headers. `node`, `f1` and `N` hold for every row."""

    encoding: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    node: str | None = None
    f1: int | None = None
    N: int | None = None
