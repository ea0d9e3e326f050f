"""Opens a zip file, unless it would unzip to too much."""

import io
import zipfile

from travelagent.sheets.errors import UnreadableFileError
from travelagent.sheets.limits import MAX_UNZIPPED_BYTES, MAX_UNZIPPED_SHEET_BYTES


def open_zip(data: bytes) -> zipfile.ZipFile:
    """Read its files with a size: one that understates its own is otherwise unzipped whole."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UnreadableFileError("The file is damaged or incomplete.") from error
    files = archive.infolist()
    # Python unzips the other methods with no limit on what one read gives.
    if any(file.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for file in files):
        raise UnreadableFileError("The file is zipped by an unusual method. Save it again.")
    sheets = sum(file.file_size for file in files if file.filename.startswith("xl/worksheets/"))
    if sum(file.file_size for file in files) - sheets > MAX_UNZIPPED_BYTES:
        raise UnreadableFileError(f"Unzipped, the file is over {MAX_UNZIPPED_BYTES // 2**20} MB.")
    check_sheet_bytes(sheets)
    return archive


def check_sheet_bytes(size: int) -> None:
    if size > MAX_UNZIPPED_SHEET_BYTES:
        megabytes = MAX_UNZIPPED_SHEET_BYTES // 2**20
        raise UnreadableFileError(f"Unzipped, the file’s sheets are over {megabytes} MB.")
