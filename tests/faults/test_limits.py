"""Small files that stand for more than memory holds. Most limits are lowered, to be quick."""

import bz2
import gzip
import lzma
import random
import zipfile

import polars as pl
import pytest
import xlsxwriter

from colloc_tui.errors import InputError
from colloc_tui.formats import limits
from colloc_tui.formats.compression import open_bytes
from colloc_tui.formats.golds.reader import read_gold
from colloc_tui.formats.tables.table import read_table
from colloc_tui.formats.tables.word_list import read_words
from colloc_tui.store.judgement_log import JudgementLog
from colloc_tui.study.study_file import read_study
from tests.corpora.helpers import STRONG_TEA, conllu, count

MB = limits.MB
TOP = b"node\tcollocate\tf\ntea\tstrong\t3\n"
READERS = pytest.mark.parametrize("reader", [read_table, read_gold, read_words])


def saved(path, content):
    path.write_bytes(content)
    return path


def gigabytes(unit, top=b""):
    """Two of them, gzipped."""
    return gzip.compress(top) + gzip.compress(unit * (MB // len(unit))) * 2048


@READERS
@pytest.mark.parametrize(
    ("unit", "message"),
    [
        (b"\n", "over 5,000,000 blank lines"),
        (b"\r", "over 5,000,000 blank lines"),
        (b"\t\n", "over 5,000,000 blank lines"),
        (b"tea ", "line 3: a line is longer than 1,048,576 characters"),
        (b"a\tb\t1\n", "over 16 MB of it are packed more than 200 times"),
    ],
)
def test_gzipped_gigabytes(tmp_path, reader, unit, message):
    with pytest.raises(InputError, match=message):
        reader(saved(tmp_path / "a.tsv.gz", gigabytes(unit, TOP)))


@pytest.mark.parametrize("name", ["a.parquet.gz", "a.xlsx.gz"])
def test_gzipped_gigabytes_under_other_names(tmp_path, name):
    with pytest.raises(InputError, match="packed more than 200 times"):
        read_table(saved(tmp_path / name, gigabytes(b"\0")))


def test_the_blank_rows_that_a_spreadsheet_exports_are_read(tmp_path):
    path = saved(tmp_path / "a.tsv.gz", gzip.compress(TOP + b"\t\t\r\n" * 1_048_574))
    assert len(read_table(path).rows) == 1


@pytest.mark.parametrize(
    ("suffix", "pack"), [(".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)]
)
def test_a_sound_start_pays_for_nothing_later(tmp_path, suffix, pack):
    sound = random.Random(0).randbytes(300_000).hex().encode()
    packed = pack(sound)
    with open_bytes(saved(tmp_path / f"a{suffix}", packed), 1000) as stream:
        assert stream.read() == sound
    path = saved(tmp_path / f"a{suffix}", packed + pack(bytes(MB)) * 40)
    with open_bytes(path, 1000) as stream, pytest.raises(InputError, match="packed more than 200"):
        stream.read()


def test_one_wide_row_among_many(tmp_path):
    path = saved(tmp_path / "a.tsv", TOP + b"a\t" * 999 + b"\n" + b"a\n" * 99_998)
    with pytest.raises(InputError, match=r"line 3: this row has 1,000 cells.* limit .* is 500"):
        read_gold(path)


@pytest.mark.parametrize("limit", ["JUDGEMENT_LINES", "JUDGEMENT_BYTES"])
def test_judgement_files(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1000)
    path = saved(tmp_path / "a.tsv", b"node\tcollocate\ttp\tqueue\n" + b"\n" * 1001)
    with pytest.raises(InputError, match="a judgement file has at most"):
        read_gold(path) if limit == "JUDGEMENT_LINES" else JudgementLog(path)


def test_parquet(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 100_000)
    monkeypatch.setattr(limits, "CORPUS_ALLOWANCE", MB)
    monkeypatch.setattr(limits, "COLUMNS", 10)
    path = tmp_path / "a.parquet"
    pair = {"node": pl.lit("tea"), "collocate": pl.lit("hot")}
    frames = {
        "3,000,000 cells, and the limit": pl.select(**pair, f=pl.repeat(1, 10**6)),
        "1 MB of it are packed": pl.select(**pair, f=1, note=pl.lit("a" * 4 * MB)),
        "11 columns, and the limit is 10": pl.DataFrame(dict.fromkeys("abcdefghijk", 1)),
    }
    for message, frame in frames.items():
        frame.write_parquet(path, statistics=False)
        with pytest.raises(InputError, match=message):
            read_table(path)
    numbers = pl.int_range(1, 100_001)
    pl.select(node=pl.lit("tea"), collocate=pl.format("w{}", numbers), f=numbers).write_parquet(
        path
    )
    assert len(read_table(path).rows) == 100_000


def workbook(path, *sheets):
    with xlsxwriter.Workbook(path) as book:
        for cells in sheets:
            sheet = book.add_worksheet()
            for place, value in cells.items():
                sheet.write(place, value)
    return path


def test_workbooks(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_TEXT", MB)
    path = tmp_path / "a.xlsx"
    with pytest.raises(InputError, match="its sheets span over 20,000,000 empty"):
        read_gold(workbook(path, *[{"A1": "tea", "T500000": 1}] * 3))
    with pytest.raises(InputError, match="repeat over 1 MB of text"):
        read_gold(workbook(path, {f"A{row}": "tea " * 8000 for row in range(1, 50)}))
    with zipfile.ZipFile(workbook(path, {"A1": "tea"}), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", b" " * 24 * MB)
    with pytest.raises(InputError, match="packed more than 200 times"):
        read_gold(path)


def opendocument(path, *rows):
    """Each row is how often it stands, and its cells: how often each stands, and its text."""

    def cell(times, text):
        start = f'<table:table-cell table:number-columns-repeated="{times}"'
        filled = f' office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return start + (filled if text else "/>")

    table = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">'
        f"{''.join(cell(*each) for each in cells)}</table:table-row>"
        for times, cells in rows
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{table}</table:table>')
    return path


def test_opendocument_repeats(tmp_path):
    path = tmp_path / "a.ods"
    # LibreOffice fills a sheet up to its edges with repeated empty cells.
    pair, rest = (1, [(1, "tea"), (1, "hot"), (16_382, "")]), (1_048_575, [(16_384, "")])
    assert read_gold(opendocument(path, pair, rest)).size == 1
    with pytest.raises(InputError, match="column 90 and row 1000000, which is over 20,000,000"):
        read_gold(opendocument(path, (10**6, [(90, "tea")])))
    with pytest.raises(InputError, match="repeat over 1,024 MB of text"):
        read_gold(opendocument(path, (10**6, [(1, "tea " * 999)])))


@pytest.mark.parametrize("template", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
@pytest.mark.parametrize("part", ["a", '"a,b"', " 'a=' "])
def test_an_endless_toml_key(tmp_path, template, part):
    text = "# it's here\n" + template.format(".".join([part] * 40_000))
    with pytest.raises(InputError, match="line 2: this key has over 16 parts"):
        read_study(saved(tmp_path / "a.toml", text.encode()))


@pytest.mark.parametrize("value", ["[" * 9000, "{a=" * 9000, "9" * 9000])
def test_an_endless_toml_value(tmp_path, value):
    with pytest.raises(InputError, match="not valid TOML"):
        read_study(saved(tmp_path / "a.toml", f"x = {value}".encode()))


def test_dots_elsewhere_in_a_study_are_no_key(tmp_path):
    dots = "." * 40
    saved(tmp_path / "a.tsv", TOP)
    text = f"""# {dots}\nnodes = ["{dots}", '{dots}', \"\"\"\n"{dots}\"\"\", '''\n{dots}''']
        [corpus.c.tables]\nt = "a.tsv"
    """
    assert dots in read_study(saved(tmp_path / "a.toml", text.encode())).lists["nodes"].words


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("a.txt", "hot tea\n"),
        ("a.vrt", "<s>\nhot\ntea\n</s>\n"),
        ("a.conllu", conllu(STRONG_TEA)),
        ("vocab", "tea\t9\n"),
    ],
)
def test_a_corpus_of_blank_lines(tmp_path, name, top):
    files = {f"{name}.gz": gigabytes(b"\n", top.encode()), name: top + "\n" * 3 * MB}
    for each, content in files.items():
        with pytest.raises(InputError, match="over 1,000,000 blank lines or spaces in a row"):
            count(tmp_path, {each: content}, ["L1/R1"])


def test_a_corpus_may_have_many_blank_lines(tmp_path):
    text = ("hot tea" + "\n" * limits.WHITE_SPACE) * 2
    assert count(tmp_path, {"a.txt": text}, ["L1/R1"]).tokens == 4


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(10)) + '<!ENTITY e10 "ha">'


@pytest.mark.parametrize(
    ("declared", "text", "message"),
    [
        (LAUGHS, "&e0;", "entities here stand for over 4 MB"),
        (LAUGHS, '<w n="&e0;"/>', "entities here stand for over 4 MB"),
        (f'<!ENTITY e "{"tea " * 9000}">', " " * 99_000 + "&e;" * 999, "stand for over 4 MB"),
        ('<!ENTITY a "&b;"><!ENTITY b "&a;">', "&a;", "hold each other without end"),
        ("", "<!--" + "a " * MB, "this tag or comment is longer than 1 MB"),
        ("", '<w n="' + "a " * MB, "this tag or comment is longer than 1 MB"),
        ("", "<hi>" * 99_000, "nested over 10,000 deep"),
    ],
    ids=lambda value: value[-20:],
)
def test_xml(tmp_path, monkeypatch, declared, text, message):
    monkeypatch.setattr(limits, "XML_MARKUP", MB)
    xml = f"<!DOCTYPE TEI [{declared}]><TEI><text><s><w>tea</w></s>{text}</text></TEI>"
    with pytest.raises(InputError, match=message):
        count(tmp_path, {"a.xml": xml}, ["L1/R1"])
