"""Judgement files and sheets as the gold standards of open results."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import polars as pl

from colloc_tui.formats.draws import RANDOM_QUEUES, Draw, draw_of
from colloc_tui.formats.gold import Gold
from colloc_tui.formats.text import stem
from colloc_tui.store.manifest import Manifest

MAJORITY = "majority"


@dataclass(frozen=True)
class Judged:
    """`lines` are those of all the files, whose judges have names that tell them apart.

    `whole` names the gold standard that has every answer.
    """

    golds: dict[str, Gold] = field(default_factory=dict)
    lines: pl.DataFrame | None = None
    whole: str | None = None

    @property
    def last_draw(self) -> Draw | None:
        if self.lines is None:
            return None
        texts = self.lines["draw"].replace("", None).drop_nulls()
        return draw_of(texts[-1]) if len(texts) else None

    @property
    def best(self) -> str | None:
        """The name of the gold standard that gives most: the largest sample of all answers."""
        own = [name for name in self.golds if name.startswith(f"{self.whole} (")]
        own = [name for name in own if name[len(f"{self.whole} (") :].startswith(RANDOM_QUEUES)]
        if not (self.whole and own):
            return self.whole
        return max(own, key=lambda name: self.golds[name].size)


def read_files(
    paths: Sequence[Path], encoding: str | None, taken: Collection[str], manifest: Manifest
) -> Judged:
    """A gold standard for each file, and one for their majority. `taken` are names in use."""
    if not paths:
        return Judged()
    # Imported here: the readers are of no use to most explorers, and slow their start.
    from colloc_tui.formats.golds.judgements import lines_of_gold
    from colloc_tui.formats.golds.judges import majority
    from colloc_tui.formats.golds.reader import read_gold
    from colloc_tui.formats.options import GoldOptions

    golds: dict[str, Gold] = {}
    frames, options = [], GoldOptions(encoding=encoding)
    for path, name in zip(paths, _names(paths), strict=True):
        gold = read_gold(path, options, keep_case=manifest.keep_case, language=manifest.language)
        lines = lines_of_gold(gold)
        name = f"{name} (live)" if name in taken else name
        # A file that only settles disagreements is no judge's.
        if lines.is_empty() or not lines["is_settled"].all() or len(paths) == 1:
            golds |= gold.named(name)
        has_several = lines.filter(~pl.col("is_settled"))["judge"].n_unique() > 1
        judge = pl.format("{} ({})", pl.lit(name), "judge") if has_several else pl.lit(name)
        frames.append(lines.with_columns(judge=judge))
    lines = pl.concat(frames)
    if len(paths) > 1:
        name = f"{MAJORITY} (of all)" if MAJORITY in (*taken, *golds) else MAJORITY
        golds |= replace(majority(lines), lines=None).named(name)
    return Judged(golds, lines, name)


def _names(paths: Sequence[Path]) -> list[str]:
    """Files of one name are told apart by their folders, or else by their endings."""
    names = [stem(path) for path in paths]
    for longer in (lambda p: f"{p.resolve().parent.name}/{stem(p)}", str):
        counts = Counter(names)
        names = [n if counts[n] == 1 else longer(p) for n, p in zip(names, paths, strict=True)]
    return names
