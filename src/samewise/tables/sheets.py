"""Choose a workbook's sheet, once it is known that loading the sheets is safe."""

import io
import re
import zipfile
from collections.abc import Iterator

import fastexcel

from samewise.core.errors import InputError
from samewise.tables.limits import check_sparse, check_unpacked

_CHUNK_BYTES = 2**24
_NOTE_ROWS = 20  # Of one column.
_FAR_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>/]*>')  # Beyond column Z, and not just styled.
_CELL_ROW = re.compile(rb' r="[A-Z]+(\d+)"[^>/]*>')


def check_workbook(data: bytes) -> None:
    """A sheet is loaded as one rectangle, so a stray cell in its far corner can fill any memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        check_unpacked(size, len(data), "If that is right, save the sheet as CSV.")
        for name in archive.namelist():
            if "worksheets/" not in name or not name.endswith(".xml"):
                continue
            far = {column for xml in _chunks(archive, name) for column in _FAR_CELL.findall(xml)}
            if far:
                rows = max(int(n) for xml in _chunks(archive, name) for n in _CELL_ROW.findall(xml))
                cure = "Clear any stray cells far from the table, or save the sheet as CSV."
                check_sparse(rows, max(map(_column_number, far)), cure)


def chosen_sheet(
    book: fastexcel.ExcelReader, name: str | None, notes: list[str]
) -> fastexcel.ExcelSheet:
    """The sheet `name`, as text; or else the only visible one that is more than a note."""

    def load(name: str) -> fastexcel.ExcelSheet:
        return book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")

    if name is not None:
        for known in book.sheet_names:
            if known.strip().casefold() == str(name).strip().casefold():
                return load(known)
        listed = ", ".join(map(repr, book.sheet_names))
        raise InputError(f"it has no sheet {name!r}. The sheets are {listed}.")
    filled = [s for s in map(load, book.sheet_names) if s.visible == "visible" and s.width]
    tables = [s for s in filled if s.height > (1 if s.width > 1 else _NOTE_ROWS)] or filled
    if not tables:
        raise InputError("it is empty. Its first row must name the columns.")
    if len(tables) > 1:
        listed = ", ".join(repr(sheet.name) for sheet in tables)
        raise InputError(
            f"{len(tables)} sheets hold data ({listed}). "
            f"Name one after the path, as in ::sheet={tables[0].name}."
        )
    if len(filled) > 1:
        notes.append(f"read the sheet {tables[0].name!r}, as the others hold only notes")
    return tables[0]


def _chunks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part's XML, in pieces that overlap by more than a tag."""
    with archive.open(name) as part:
        end = b""
        while chunk := part.read(_CHUNK_BYTES):
            yield end + chunk
            end = chunk[-200:]


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**at for at, letter in enumerate(reversed(letters)))
