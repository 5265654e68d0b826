import pytest


@pytest.fixture
def save(tmp_path):
    """Writes text, in which → is a tab, or bytes."""

    def write(content, name="data.tsv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        is_text = isinstance(content, str)
        path.write_bytes(content.replace("→", "\t").encode(encoding) if is_text else content)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    """Writes a sheet for each list of rows."""
    import xlsxwriter

    def write(*sheets):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False}) as book:
            for rows in sheets:
                sheet = book.add_worksheet()
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return path

    return write
