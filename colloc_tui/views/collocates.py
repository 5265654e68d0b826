"""Collocates that go with many nodes, such as *good* or *make*, tend to crowd a list."""

import polars as pl

from colloc_tui.views.content import Column, Table, ViewContent, standard
from colloc_tui.views.lists import nbest
from colloc_tui.views.results import OpenResults
from colloc_tui.views.selection import Selection


def collocates(results: OpenResults, selection: Selection) -> ViewContent:
    best = nbest(results, selection.changed(rows=selection["depth"], filter="")).table.frame
    frame = best.group_by("collocate", maintain_order=True).agg(nodes=pl.len())
    frame = frame.filter(pl.col("nodes") >= selection["least_nodes"])
    frame = frame.sort("nodes", descending=True, maintain_order=True)
    columns = (*standard("collocate"), Column("nodes", "Nodes", "count"))
    status = f"{frame.height:,} collocates in the first {best.height:,} rows"
    return ViewContent(Table(frame, columns), status=status)
