"""The formats for programs: unrounded, under the ASCII names, and a batch of rows at a time."""

import io
import json
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, takewhile
from queue import Full, Queue
from typing import IO, Any

import polars as pl

from colloc_tui.work import checkpoint

# There is at least one, and all share a schema.
Frames = Iterable[pl.DataFrame]

TEXT_FORMATS = ("csv", "tsv", "json")
FOR_PROGRAMS = (*TEXT_FORMATS, "parquet", "xlsx")
_BATCH = 2**18
# What a spreadsheet would run as a formula, also behind apostrophes, so that it can be undone.
_FORMULA = r"^('*[=+\-@\t\r])"


def batches(frame: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """A whole table in parts, with word of how far its writer has come."""
    for start in range(0, max(frame.height, 1), _BATCH):
        checkpoint(start / max(frame.height, 1))
        yield frame.slice(start, _BATCH)
    checkpoint(1)


def encode_rows(frames: Frames, format: str) -> Iterator[bytes]:
    """Each part is whole characters of UTF-8."""
    if format == "csv":
        return _delimited(frames, _FORMULA, "'$1")
    if format == "tsv":
        return _delimited(frames, r"[\t\r\n]", " ", separator="\t", quote_style="never")
    return _json(frames)


def _delimited(frames: Frames, pattern: str, safe: str, **options: Any) -> Iterator[bytes]:
    words = pl.col(pl.String).str.replace_all(pattern, safe).replace("", None)
    for index, frame in enumerate(frames):
        header = pl.DataFrame([pl.Series(name, [name]) for name in frame.columns])
        for part in chain([] if index else [header], frame.iter_slices(_BATCH)):
            text = io.BytesIO()
            part.with_columns(words).write_csv(text, include_header=False, **options)
            yield text.getvalue()


def _json(frames: Frames) -> Iterator[bytes]:
    before = "["
    for frame in frames:
        members = [_member(index, *column) for index, column in enumerate(frame.schema.items())]
        for part in frame.iter_slices(_BATCH):
            rows = part.select(pl.concat_str(members, separator=",").str.join("},\n{")).item()
            yield f"{before}\n{{{rows}}}".encode()
            before = ","
    yield b"[\n]\n" if before == "[" else b"\n]\n"


def _member(index: int, name: str, dtype: pl.DataType) -> pl.Expr:
    value = pl.nth(index)
    text = pl.struct(value).struct.json_encode().str.head(-1).str.slice(1)
    if not dtype.is_float():
        return text
    # JSON has no infinity, but parsers read 1e999 as one.
    sign = pl.when(value < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    infinite = pl.lit(f"{json.dumps(name)}:") + sign + "1e999"
    return pl.when(value.is_infinite()).then(infinite).otherwise(text)


def write_parquet(frames: Frames, file: IO[bytes]) -> None:
    """Polars cannot append to a file, and would draw the frames from a thread of its own, where
    their maker could neither ask nor be interrupted. So they are made here, and handed over.
    """
    from polars.io.plugins import register_io_source

    frames = iter(frames)
    first = next(frames)
    handed: Queue[pl.DataFrame | None] = Queue(2)

    def take(*_: object) -> Iterator[pl.DataFrame]:
        while (frame := handed.get()) is not None:
            yield frame

    def hand_over(frame: pl.DataFrame | None) -> None:
        # A writer that has failed takes no more.
        while not writing.done():
            with suppress(Full):
                handed.put(frame, timeout=0.05)
                return

    source = register_io_source(take, schema=first.schema)
    with ThreadPoolExecutor(1) as writer:
        writing = writer.submit(source.sink_parquet, file, compression_level=1)
        try:
            for frame in takewhile(lambda _: not writing.done(), chain([first], frames)):
                hand_over(frame)
        finally:
            hand_over(None)
            # After a failure, the source may still be waiting for a frame.
            with suppress(Full):
                handed.put_nowait(None)
    try:
        writing.result()
    except pl.exceptions.ComputeError as error:
        # As which Polars hands on a full disk.
        raise OSError(str(error)) from error
