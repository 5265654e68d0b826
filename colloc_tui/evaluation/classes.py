"""Holding a gold standard's word classes against those of a table that tells words by class."""

import numpy as np
import polars as pl

from colloc_tui.evaluation.ranking import Mask
from colloc_tui.formats.candidates import CLASSES, KEPT, PAIR

# Dictionaries do not make these distinctions.
_BROADER = {"PROPN": "NOUN", "AUX": "VERB"}


def broad(classes: pl.Series) -> pl.Series:
    return classes.replace(_BROADER)


def fits(pairs: pl.DataFrame, rows: pl.DataFrame, listed: pl.DataFrame, undirected: bool) -> Mask:
    """Whether each of a table's `rows` has classes that are `listed` for its words, in `pairs`."""
    if undirected:
        turned = listed.rename(
            dict(zip((*PAIR, *CLASSES), (*PAIR[::-1], *CLASSES[::-1]), strict=True))
        )
        listed = pl.concat([listed, turned], how="diagonal")
    found = pairs.with_columns(broad(rows[KEPT + name]) for name in CLASSES).with_row_index()
    both = found.join(listed.with_columns(broad(listed[name]) for name in CLASSES), PAIR)
    agree = (pl.col(name).is_null() | (pl.col(name) == pl.col(KEPT + name)) for name in CLASSES)
    chosen = np.zeros(len(pairs), bool)
    chosen[both.filter(*agree)["index"].to_numpy()] = True
    return chosen
