"""From the bytes of a CSV file or a workbook, however it was saved, to a header and rows."""

from travelagent.sheets.archives import open_zip
from travelagent.sheets.cells import Cell, Number, Row
from travelagent.sheets.errors import UnreadableFileError
from travelagent.sheets.limits import MAX_BYTES, MAX_ROWS, check_size
from travelagent.sheets.tables import Table, read_file, read_table
from travelagent.sheets.text import decode

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "Cell",
    "Number",
    "Row",
    "Table",
    "UnreadableFileError",
    "check_size",
    "decode",
    "open_zip",
    "read_file",
    "read_table",
]
