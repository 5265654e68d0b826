"""Telling from a Parquet file's footer whether it would fill the memory, before it is loaded."""

from io import BytesIO
from pathlib import Path
from typing import Any

from colloc_tui.errors import InputError
from colloc_tui.formats import limits

_REMEDY = "If it is right, save it as TSV."
# The types of Thrift's compact protocol, and the numbers of two of Parquet's fields.
_TRUE, _FALSE, _BYTE, _I16, _I32, _I64, _DOUBLE, _BINARY, _LIST, _SET, _MAP, _STRUCT = range(1, 13)
_ROW_GROUPS, _TOTAL_BYTE_SIZE = 4, 2


def refuse_oversized_parquet(path: Path, content: bytes, rows: int, columns: int) -> None:
    if columns > limits.COLUMNS:
        cause = f"it has {columns:,} columns, and the limit is {limits.COLUMNS:,}."
        raise InputError.at(path, None, f"{cause} Write a row for each pair.")
    most = max(limits.CELLS, limits.CELLS_PER_PARQUET_BYTE * len(content))
    if rows * columns > most:
        cause = f"it has {rows * columns:,} cells, and the limit for a file so small is {most:,}."
        raise InputError.at(path, None, f"{cause} {_REMEDY}")
    if _unpacked_size(content) > limits.CORPUS_ALLOWANCE + limits.PACKING * len(content):
        raise limits.overpacked(path, limits.CORPUS_ALLOWANCE, _REMEDY)


def _unpacked_size(content: bytes) -> int:
    """The sum over the row groups in the footer, which Polars has no call for."""
    length = int.from_bytes(content[-8:-4], "little")
    try:
        footer = _value(BytesIO(content[-8 - length : -8]), _STRUCT)
        return sum(group[_TOTAL_BYTE_SIZE] for group in footer[_ROW_GROUPS])
    except (LookupError, TypeError, OverflowError, RecursionError):
        return 0  # Polars judges whether the file is damaged.


def _value(stream: BytesIO, kind: int) -> Any:
    if kind in (_I16, _I32, _I64):
        number = _unsigned(stream)
        return (number >> 1) ^ -(number & 1)
    if kind == _BINARY:
        return stream.read(_unsigned(stream))
    if kind in (_LIST, _SET):
        length, of = divmod(stream.read(1)[0], 16)
        return [_value(stream, of) for _ in range(_unsigned(stream) if length == 15 else length)]
    if kind == _STRUCT:
        fields, number = {}, 0
        while start := stream.read(1)[0]:
            step, of = divmod(start, 16)
            number = number + step if step else _value(stream, _I16)
            fields[number] = of == _TRUE if of in (_TRUE, _FALSE) else _value(stream, of)
        return fields
    return stream.read({_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind])[0]


def _unsigned(stream: BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number
