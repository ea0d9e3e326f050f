"""Small files that describe huge sheets, imported by a process with little memory and time."""

import io
import json
import os
import resource
import subprocess
import sys
import zipfile
from datetime import date

import openpyxl
import pytest

from travelagent.sheets import UnreadableFileError, read_table

MEMORY, CPU_SECONDS = 500 * 2**20, 20
SHEET, TEXTS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"
CSV = b"City,Country,Cap,Currency\nParis,FR,200,EUR\n"
READ_EACH = """
import json, sys
from pathlib import Path
from travelagent.sheets import UnreadableFileError, read_table
for path in map(Path, sys.argv[1:]):
    try:
        result = f"{len(read_table(path.read_bytes(), lambda row: 'City' in row, '').rows)} read"
    except UnreadableFileError as error:
        result = str(error)
    print(json.dumps([path.name, result]), flush=True)
"""


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def caps():
    book = openpyxl.Workbook()
    for line in CSV.decode().splitlines():
        book.active.append(line.split(","))
    return book


def workbook(part=SHEET, before="</sheetData>", xml="", *, texts="", method=zipfile.ZIP_DEFLATED):
    """A sheet of hotel caps, with `xml` put into one of its parts."""
    with zipfile.ZipFile(io.BytesIO(saved(caps()))) as original:
        parts = {name: original.read(name).decode() for name in original.namelist()}
    parts[TEXTS] = parts.get(TEXTS, "<sst></sst>").replace("</sst>", f"{texts}</sst>")
    assert before in parts[part]
    parts[part] = parts[part].replace(before, xml + before, 1)
    with zipfile.ZipFile(file := io.BytesIO(), "w", method, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def rows(template, last):
    return "".join(template.format(number) for number in range(3, last + 1))


def import_capped(folder, files):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))

    for name, content in files.items():
        (folder / name).write_bytes(content)
    done = subprocess.run(
        [sys.executable, "-c", READ_EACH, *(folder / name for name in files)],
        # openpyxl imports numpy, which reserves memory for a thread on each core.
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return dict(map(json.loads, done.stdout.splitlines()))


def assert_refused(folder, cases):
    results = import_capped(folder, {str(at): file for at, (_, file) in enumerate(cases)})
    for (cause, _), result in zip(cases, results.values(), strict=True):
        assert cause in result


@pytest.mark.long
def test_sheets_that_describe_too_much_are_refused_with_the_cause(tmp_path):
    repeated = "<row>" + '<c t="s"><v>8</v></c>' * 100 + "</row>"
    long_texts = f"<si><t>{'x' * 30_000}</t></si>" * 9
    sheets = '<sheet name="s" r:id="rId1" xmlns:r="r"/>' * 5000
    cases = [
        ("row numbered 2,000,000,000", workbook(xml='<row r="2000000000"/>')),
        ("Row 3 has more than 16,384 cells", workbook(xml=f"<row>{'<c/>' * 7_000_000}</row>")),
        ("beyond column 100", workbook(xml=rows('<row r="{0}"><c r="XFD{0}"/></row>', 400_000))),
        ("more than 30,000,000 characters", workbook(xml=repeated * 1000, texts=long_texts)),
        ("more than 32,767 characters", workbook(texts=f"<si><t>{'x' * 10**6}</t></si>")),
        ("more than 200 sheets", workbook("xl/workbook.xml", "</sheets>", sheets)),
        ("single entry of over 1 MB", workbook(xml=f'<row spans="{"1" * 2**22}"/>')),
        ("nested over 50 deep", workbook(xml="<a>" * 10**6)),
        ("DOCTYPE", workbook(SHEET, "<worksheet", '<!DOCTYPE a [<!ENTITY b "c">]>')),
        ("unusual method", workbook(method=zipfile.ZIP_BZIP2)),
        ("more than 1,048,576 lines", CSV + b"\n" * 10_000_000),
        ("Line 3 has more than 16,384 cells", CSV + b"," * 10_000_000),
        ("more than 20,000 rows", CSV + CSV.splitlines(keepends=True)[0] * 300_000),
    ]
    assert_refused(tmp_path, cases)


@pytest.mark.long
@pytest.mark.parametrize(
    ("cause", "part", "before", "xml", "times"),
    [
        ("more than 500,000 texts", TEXTS, "</sst>", "<si><t>a</t></si>", 1_500_000),
        ("too many styles", STYLES, "</cellXfs>", "<xf/>", 5_000_000),
        ("too many merged ranges", SHEET, "</worksheet>", '<mergeCell ref="A3:XFD9"/>', 10**6),
        ("Excel’s last is 1,048,576", SHEET, "</sheetData>", "<row/>", 5_000_000),
        (
            "more than 5,000,000 rows, cells",
            SHEET,
            "</sheetData>",
            f"<row>{'<c/>' * 99}</row>",
            10**5,
        ),
        ("sheets are over 150 MB", SHEET, "</sheetData>", " ", 151 * 2**20),
        ("file is over 30 MB", STYLES, "</cellXfs>", " ", 31 * 2**20),
    ],
    ids=["texts", "styles", "merged", "rows", "cells", "unzipped sheet", "unzipped styles"],
)
def test_millions_of_anything_are_refused_with_the_cause(tmp_path, cause, part, before, xml, times):
    assert_refused(tmp_path, [(cause, workbook(part, before, xml * times))])


def test_formatting_in_the_last_row_and_column_is_passed_over():
    book = caps()
    book.active["A1048576"].number_format = book.active["XFD1"].number_format = "0.00"
    book.active.merged_cells.add("F3:XFD1048576")
    assert len(read_table(saved(book), lambda row: "City" in row, "").rows) == 1


@pytest.mark.long
def test_a_sheet_with_every_row_formatted_is_imported(tmp_path):
    formatted = '<row r="{0}" ht="15" customHeight="1"><c r="A{0}" s="0"/></row>'
    file = workbook(xml=rows(formatted, 1_048_576))
    assert import_capped(tmp_path, {"formatted": file}) == {"formatted": "1 read"}


def test_what_is_written_beyond_the_last_column_read_is_not_dropped_in_silence():
    book = caps()
    book.active.cell(2, 101, "Not in August")
    for file in (saved(book), CSV.rstrip() + b"," * 97 + b"Not in August"):
        with pytest.raises(UnreadableFileError, match="Row 2 has more than 100 columns"):
            read_table(file, lambda row: "City" in row, "")


def test_formatted_text_and_a_macs_dates_are_read_as_they_show():
    runs = "<r><t>Ky</t></r><r><rPr><b/></rPr><t>oto</t></r><rPh><t>キョウト</t></rPh>"
    file = workbook(xml=f'<row><c t="inlineStr"><is>{runs}</is></c></row>')
    book = caps()
    book.epoch = openpyxl.utils.datetime.MAC_EPOCH
    book.active.append([date(2027, 4, 5)])

    tables = [read_table(data, lambda row: "City" in row, "") for data in (file, saved(book))]
    assert [table.rows[-1].cells for table in tables] == [["Kyoto"], [date(2027, 4, 5)]]
