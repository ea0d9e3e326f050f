"""What one file may hold. Together these bound the time and memory that reading it takes."""

from travelagent.sheets.errors import UnreadableFileError

MAX_BYTES = 10 * 2**20
MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_CHARACTERS = 30_000_000
"""In all of a workbook's cells. It stores a text once, however many cells show it."""

# Excel's own limits.
LAST_ROW = 1_048_576
LAST_COLUMN = 16_384
MAX_CELL_LENGTH = 32_767

MAX_UNZIPPED_BYTES = 30 * 2**20
MAX_UNZIPPED_SHEET_BYTES = 150 * 2**20
"""Sheets are counted apart, since formatting a million empty rows takes this much."""
MAX_SHEETS = 200
MAX_SHEET_ELEMENTS = 5_000_000
"""Rows, cells and their values, in all of a workbook's sheets. Empty ones count."""
MAX_TEXTS = 500_000
MAX_OTHER_ELEMENTS = 500_000
"""Styles, merged ranges, names and the like."""


def check_size(data: bytes) -> None:
    if not data.strip():
        raise UnreadableFileError("The file is empty.")
    if len(data) > MAX_BYTES:
        raise UnreadableFileError(f"The file is larger than {MAX_BYTES // 2**20} MB.")
