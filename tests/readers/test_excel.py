import zipfile

import pytest
import xlsxwriter

from microclust import MicroclustError


def test_every_visible_sheet_of_comments_is_read(read_dump, tmp_path):
    sheets = {
        "Notes": [["Comment"], ["exported on Monday"]],
        "One": [["Title"], [], ["id", "text"], [123456789012345, "a"], [], ["007", 666]],
        "Empty": [],
        "Two": [["评论", "评论ID"], ["b", 3]],
        "Hidden": [["id", "text"], [4, "old"]],
    }
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
        sheet.hide()
    dump = read_dump("a.xlsx")
    assert (dump.ids, dump.texts) == (["123456789012345", "007", "3"], ["a", "666", "b"])


def test_zip_archive_error_suggests_zip_url(read_dump, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "text\nhello\n")
    with pytest.raises(MicroclustError, match="zip://"):
        read_dump("a.zip")
