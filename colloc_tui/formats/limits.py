"""How far an input may expand. Real data stay far below each; docs/tables.md lists them."""

from os import PathLike

from colloc_tui.errors import InputError

MB = 1 << 20

# A compressed file may expand this many times, and any part of it by the allowance on top.
PACKING = 200
TABLE_ALLOWANCE = 16 * MB
CORPUS_ALLOWANCE = 256 * MB  # also for the pages of Parquet; neither is in memory whole

LINE = MB  # characters
BLANK_LINES = 5_000_000  # A spreadsheet may export a million.
COLUMNS = 5000
# Each cell takes memory, whether the file spells it out or not.
CELLS = 50_000_000
CELLS_PER_BYTE = 5  # of text
CELLS_PER_PARQUET_BYTE = 25
# The library holds every cell from A1 to the last one in use, at about 100 bytes each.
SHEET_CELLS = 20_000_000
WORKBOOK_TEXT = 1024 * MB
JUDGEMENT_LINES = 2_000_000
JUDGEMENT_BYTES = 128 * MB

WHITE_SPACE = 1_000_000  # bytes in a row, in a corpus
XML_MARKUP = 16 * MB  # characters in one tag or comment
XML_DEPTH = 10_000
XML_ENTITIES = 4 * MB  # characters that they may add to 64 kB


def overpacked(path: PathLike[str], allowance: int, remedy: str) -> InputError:
    cause = f"over {allowance // MB} MB of it are packed more than {PACKING} times, the limit."
    return InputError.at(path, None, f"{cause} Real data do not repeat themselves so. {remedy}")


def long_line(source: PathLike[str] | str, line: int) -> InputError:
    cause = f"a line is longer than {LINE:,} characters. Put each row on its own line."
    return InputError.at(source, line, cause)
