"""Inputs that are damaged, out of reach, or change while they are read."""

import bz2
import gzip
import lzma
import os
import threading
from pathlib import Path

import polars as pl
import pytest

from colloc_tui.errors import InputError
from colloc_tui.formats import compression
from colloc_tui.formats.corpora.opening import open_corpus
from colloc_tui.formats.golds import judgements
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.tables import sources, whole_text
from colloc_tui.formats.tables.table import read_table
from colloc_tui.formats.tables.word_list import read_words
from tests.corpora.helpers import count

PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
PARTS = [b"hot tea\n" * 40, b"cold milk\n" * 50, b"strong coffee\n" * 60]
TABLE = "node\tcollocate\tf\n" + "".join(f"tea\tw{n}\t{n}\n" for n in range(1, 3000))
LOG = "node\tcollocate\ttp\tqueue\ntea\thot\ttrue\tlist\ntea\tcold\tfalse\tlist\n"


def unpacked(folder, suffix, content):
    (path := folder / f"a.txt{suffix}").write_bytes(content)
    return whole_text.read_utf8(path)


@pytest.mark.parametrize("block", [1, 7, 1 << 15])
@pytest.mark.parametrize("padding", [0, 4, 400])
@pytest.mark.parametrize("suffix", PACKERS)
def test_joined_streams_are_read_whole(tmp_path, monkeypatch, suffix, padding, block):
    monkeypatch.setattr(compression, "_PACKED_BLOCK", block)
    content = b"".join(PACKERS[suffix](part) + bytes(padding) for part in [b"", *PARTS, b""])
    assert unpacked(tmp_path, suffix, content) == b"".join(PARTS)


@pytest.mark.parametrize("suffix", PACKERS)
def test_no_flipped_bit_in_a_later_stream_loses_text(tmp_path, suffix):
    first, second, third = map(PACKERS[suffix], PARTS)
    refused = 0
    for bit in range(8 * len(second)):
        damaged = bytearray(second)
        damaged[bit // 8] ^= 1 << bit % 8
        try:
            # Some bits, such as those of gzip's date, mean nothing for the text.
            assert unpacked(tmp_path, suffix, first + damaged + third) == b"".join(PARTS)
        except InputError:
            refused += 1
    assert refused > 6 * len(second)


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_later_stream_that_is_cut_off_is_refused(tmp_path, suffix):
    first, second, _ = map(PACKERS[suffix], PARTS)
    for content in [b"", first + b"junk", *(first + second[:n] for n in range(1, len(second)))]:
        with pytest.raises(InputError, match="cut short or damaged"):
            unpacked(tmp_path, suffix, content)


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_corpus_with_a_damaged_later_stream_is_refused(tmp_path, suffix):
    # The damage lies beyond the start, which is all that opening a corpus reads.
    first, second = (PACKERS[suffix](part * 400) for part in PARTS[:2])
    name = f"a.txt{suffix}"
    assert count(tmp_path, {name: first + second}, ["L1/R1"]).tokens == 2 * 400 * 90
    with pytest.raises(InputError, match="cut short or damaged"):
        count(tmp_path, {name: first + b"?" + second[1:]}, ["L1/R1"])


@pytest.mark.parametrize("pattern", ["*/text/*.txt", "*/text", "*/text/**", "*/text/a.txt"])
def test_a_dangling_link_within_a_pattern_is_refused(tmp_path, pattern):
    (tmp_path / "one/text").mkdir(parents=True)
    (tmp_path / "one/text/a.txt").write_text("hot tea")
    (tmp_path / "two").mkdir()
    (tmp_path / "two/text").symlink_to("unplugged")
    with pytest.raises(InputError, match="text: this link leads to 'unplugged'"):
        open_corpus([pattern], tmp_path)


def test_a_folder_that_can_be_listed_but_not_entered_is_refused(tmp_path, monkeypatch):
    (tmp_path / "shut").mkdir()
    (tmp_path / "shut/a.txt").write_text("hot tea")
    real = Path.stat

    def stat(path, **options):
        if path.parent.name == "shut":
            raise PermissionError(13, "Permission denied")
        return real(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "stat", stat)
        with pytest.raises(InputError, match=r"a\.txt: cannot be read: Permission denied"):
            open_corpus(["."], tmp_path)


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def rewrite(path):
    """To the same size, and at a time that even a coarse clock tells from the last."""
    later = path.stat().st_mtime + 5
    path.write_bytes(path.read_bytes().replace(b"tea", b"tee"))
    os.utime(path, (later, later))


def extend(path):
    with path.open("ab") as file:
        file.write(b"tea\tlast\t1\n")


def once_open(monkeypatch, module, change):
    """Changes a file when its start has been read."""
    real, pending = module.open_bytes, [change]

    class Changing:
        def __init__(self, path, *limit):
            self.path, self.opened = path, real(path, *limit)

        def __enter__(self):
            stream = self.opened.__enter__()
            stream.peek(1)
            while pending:
                pending.pop()(self.path)
            return stream

        def __exit__(self, *error):
            return self.opened.__exit__(*error)

    monkeypatch.setattr(module, "open_bytes", Changing)


@pytest.mark.parametrize("change", [truncate, rewrite, extend, Path.unlink])
@pytest.mark.parametrize("reader", [read_table, read_gold, read_words])
@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.gz", "a.parquet", "a.xlsx"])
def test_a_file_that_changes_while_it_is_read_is_refused(
    tmp_path, monkeypatch, name, reader, change
):
    path, frame = tmp_path / name, pl.read_csv(TABLE.encode(), separator="\t")
    if name == "a.parquet":
        frame.write_parquet(path)
    elif name == "a.xlsx":
        frame.head().write_excel(path)
    else:
        path.write_bytes(PACKERS.get(path.suffix, bytes)(TABLE.encode()))
    once_open(monkeypatch, whole_text if ".tsv" in name else sources, change)
    with pytest.raises(InputError, match=f"{name}: the file changed while it was read"):
        reader(path)


@pytest.mark.parametrize("change", [truncate, rewrite])
def test_judgements_that_change_while_they_are_read_are_refused(tmp_path, monkeypatch, change):
    (path := tmp_path / "log.tsv").write_text(LOG)
    once_open(monkeypatch, judgements, change)
    with pytest.raises(InputError, match="changed while it was read"):
        read_gold(path)


def test_judgements_may_be_added_while_they_are_read(tmp_path, monkeypatch):
    (path := tmp_path / "log.tsv").write_text(LOG)
    once_open(monkeypatch, judgements, lambda path: path.write_text(f"{LOG}tea\tweak\ttr"))
    assert len(judgements.read_judgements(path)) == 2


def fed(pipe, content):
    os.mkfifo(pipe)
    threading.Thread(target=pipe.write_bytes, args=[content], daemon=True).start()
    return pipe


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(tmp_path):
    frame = pl.read_csv(TABLE.encode(), separator="\t")
    frame.write_parquet(tmp_path / "whole.parquet")
    contents = {
        "a.tsv": TABLE.encode("utf-16"),
        "a.tsv.xz": lzma.compress(TABLE.encode()),
        "a.parquet": (tmp_path / "whole.parquet").read_bytes(),
    }
    for name, content in contents.items():
        assert read_table(fed(tmp_path / name, content)).with_words().rows() == frame.rows()
    with pytest.raises(InputError, match="not UTF-8"):
        read_words(fed(tmp_path / "latin.txt", "thé\n".encode("cp1252")))


@pytest.mark.skipif(not Path("/dev/stdin").exists(), reason="needs /dev/stdin")
def test_standard_input_may_be_a_pipe_or_a_file(tmp_path, run):
    (tmp_path / "a.tsv").write_text(TABLE)
    (gold := tmp_path / "gold.tsv").write_text("tea\tw1\ntea\tw2\n")
    command = ["check", "a.tsv", "--gold", "/dev/stdin"]
    assert "2 true" in run(*command, input=gold.read_text()).stdout
    with gold.open() as file:
        assert "2 true" in run(*command, stdin=file).stdout
