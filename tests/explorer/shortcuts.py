"""For tests of whether something works, and not of how exact or sharp it is."""

from dataclasses import replace

from colloc_tui.views.catalog import OPTIONS


def resample_less(monkeypatch):
    monkeypatch.setitem(OPTIONS, "replicates", replace(OPTIONS["replicates"], default=50))


def draw_coarsely(monkeypatch):
    monkeypatch.setattr("colloc_tui.render.figure.DPI", 60)
