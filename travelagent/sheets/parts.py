"""Streams the XML files inside a workbook, and counts what they hold against the limits."""

import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NoReturn
from xml.parsers import expat

from travelagent.sheets.errors import UnreadableFileError
from travelagent.sheets.limits import MAX_CELL_LENGTH, MAX_OTHER_ELEMENTS

Attributes = dict[str, str]

_CHUNK_BYTES = 2**16
_MAX_ELEMENT_BYTES = 2**20
_MAX_DEPTH = 50


@dataclass
class Package:
    """A workbook's zip file, and how much of it has been read."""

    archive: zipfile.ZipFile
    sheet_bytes: int = 0
    sheet_elements: int = 0
    other_elements: int = 0
    characters: int = 0


class Part:
    """Reads one XML file. Subclasses are told of each element, without its namespace's prefix."""

    holds = "names and other settings"
    """What there is too much of, if the file is refused for the number of its elements."""

    def __init__(self, package: Package, path: str) -> None:
        self.package = package
        self.depth = 0
        self.path = path
        self._has_advanced = False
        self._text = ""
        self._is_in_value = self._is_in_phonetics = False

    def start(self, name: str, attributes: Attributes) -> None:
        self.count_other()

    def end(self, name: str) -> None:
        pass

    def read(self) -> None:
        for _ in self.read_chunks():
            pass

    def read_chunks(self) -> Iterator[int]:
        """Yields the size of each, once its elements have been handled."""
        parser = expat.ParserCreate(intern=None)
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._add_text
        parser.StartDoctypeDeclHandler = _refuse_doctype
        stalled_bytes = 0
        with self.package.archive.open(self.path) as file:
            while chunk := file.read(_CHUNK_BYTES):
                self._has_advanced = False
                parser.Parse(chunk)
                stalled_bytes = 0 if self._has_advanced else stalled_bytes + len(chunk)
                if stalled_bytes > _MAX_ELEMENT_BYTES:
                    raise UnreadableFileError("The workbook has a single entry of over 1 MB.")
                yield len(chunk)
        parser.Parse(b"", True)
        yield 0

    def take_text(self) -> str:
        """The value or the runs of text that were read since the last call."""
        text, self._text = self._text, ""
        return text

    def count_other(self) -> None:
        self.package.other_elements += 1
        if self.package.other_elements > MAX_OTHER_ELEMENTS:
            raise UnreadableFileError(
                f"The workbook has too many {self.holds}: over {MAX_OTHER_ELEMENTS:,} entries. "
                "Paste the values into a new workbook, or save it as CSV."
            )

    def _start(self, name: str, attributes: Attributes) -> None:
        self._has_advanced = True
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise UnreadableFileError(f"The workbook’s XML is nested over {_MAX_DEPTH} deep.")
        if ":" in name:
            name = name.partition(":")[2]
        if name == "rPh":
            self._is_in_phonetics = True
        self._is_in_value = name in ("v", "t") and not self._is_in_phonetics
        self.start(name, attributes)

    def _end(self, name: str) -> None:
        if ":" in name:
            name = name.partition(":")[2]
        if name == "rPh":
            self._is_in_phonetics = False
        self._is_in_value = False
        self.end(name)
        self.depth -= 1

    def _add_text(self, text: str) -> None:
        if self._is_in_value:
            self._text += text
            if len(self._text) > MAX_CELL_LENGTH:
                raise UnreadableFileError(f"A cell has more than {MAX_CELL_LENGTH:,} characters.")


def _refuse_doctype(*declaration: object) -> NoReturn:
    raise UnreadableFileError("The workbook’s XML has a DOCTYPE, which Excel never writes.")
