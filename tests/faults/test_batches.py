"""Rows that are written as they come."""

import sys
import weakref

import polars as pl
import pytest

from colloc_tui import InputError
from colloc_tui.cli import output
from colloc_tui.cli.output import Output
from colloc_tui.render.export import TABLE_EXTENSIONS
from colloc_tui.render.replacing import Destination
from colloc_tui.views.content import ViewContent, plain_table
from tests import made_up

TABLE = made_up.table(nodes=made_up.HOSTILE).with_columns(score=pl.col("f") / 7)


def stream(notes):
    yield TABLE.clear()
    yield from TABLE.iter_slices(100)
    yield TABLE.clear()
    notes.append("The last word.")


@pytest.mark.parametrize(("extension", "format"), TABLE_EXTENSIONS.items())
def test_batches_make_the_same_file_as_a_whole_table(tmp_path, capsys, extension, format):
    whole, parts, notes = tmp_path / f"whole{extension}", tmp_path / f"parts{extension}", []
    Output(Destination(parts), format).write_batches(stream(notes), notes)
    assert "The last word." in capsys.readouterr().err + parts.read_text("latin-1")
    Output(Destination(whole), format).write(ViewContent(plain_table(TABLE), notes=notes))
    if format == "parquet":
        assert pl.read_parquet(parts).equals(TABLE)
    else:
        assert parts.read_bytes() == whole.read_bytes()
    assert set(tmp_path.iterdir()) == {whole, parts}


@pytest.mark.parametrize("format", ["csv", "json", "parquet"])
def test_no_rows_are_still_a_table(tmp_path, format):
    Output(Destination(tmp_path / "a"), format).write_batches(iter([TABLE.clear()]), [])
    read = getattr(pl, f"read_{format}")(tmp_path / "a")
    assert read.is_empty() and read.columns == ([] if format == "json" else TABLE.columns)


@pytest.mark.parametrize("format", ["csv", "tsv", "json", "parquet"])
def test_written_batches_are_let_go(tmp_path, format):
    made = []

    def frames():
        for _ in range(30):
            assert sum(frame() is not None for frame in made) <= 6
            frame = TABLE.clone()
            made.append(weakref.ref(frame))
            yield frame

    Output(Destination(tmp_path / "a"), format).write_batches(frames(), [])
    assert len(made) == 30


def test_a_terminal_gets_the_first_rows_and_their_number(capsys, monkeypatch):
    monkeypatch.setattr(output, "MOST_ROWS_ON_TERMINAL", 150)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    notes = []
    Output(None, "table").write_batches(stream(notes), notes)
    *rows, note, count = capsys.readouterr().out.splitlines()
    assert len(rows) == 1 + 150
    assert "The last word." in note and f"The first 150 of {TABLE.height} rows" in count


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_a_fault_between_batches_leaves_no_file(tmp_path, format):
    def frames():
        yield TABLE
        raise InputError("The corpus has changed.")

    with pytest.raises(InputError, match="corpus has changed"):
        Output(Destination(tmp_path / "a"), format).write_batches(frames(), [])
    assert not list(tmp_path.iterdir())
