"""A CSV or xlsx file as people save it. Cells can be changed, and all else is written back as it was."""

import codecs
import csv
import io
import re
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any, Protocol

from labkit.base import files
from labkit.base.errors import LabError

MAX_SHEET = 20 * files.MB
MAX_ROWS = 50_000
MAX_COLUMNS = 2000

_SEPARATORS = ",;\t|"


class Sheet(Protocol):
    rows: list[list[str]]  # trimmed and composed

    def put(self, row: int, column: int, value: str | float) -> None: ...

    def has_formula(self, row: int, column: int) -> bool: ...

    def content(self) -> bytes: ...


def cell(row: list[str], column: int | None) -> str:
    return row[column] if column is not None and column < len(row) else ""


def id_cell(row: list[str], column: int | None) -> str:
    """A spreadsheet may have saved the id 7 as 7.0."""
    return re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", cell(row, column))


def number(text: str) -> float | None:
    """Points, with a decimal point or comma. Platforms write two decimals, so 1,000.00 is clear too."""
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[., ]\d{3})+(?=[.,]\d\d$))(?:[.,](\d+))?", text)
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else None


def heading(text: str) -> str:
    """A column's name, however it is spaced and capitalised."""
    return re.sub(r"[\W_]+", "", text.casefold())


def read_sheet(path: Path) -> Sheet:
    data = files.read_bytes(path, MAX_SHEET)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise LabError(f"{path} is an old or a password-protected Excel file. Save it as .xlsx or CSV.")
    sheet: Sheet = _Workbook(data, path) if data.startswith(b"PK\x03\x04") else _Csv(data, path)
    if len(sheet.rows) > MAX_ROWS:
        raise LabError(f"{path} has more than {MAX_ROWS:,} rows. Keep this class's alone.")
    return sheet


def _tidy(text: str) -> str:
    text = files.nfc(text).replace("\xa0", " ").strip(" \t\r\n\u200b\ufeff\u3000")
    # How spreadsheets are told to keep leading zeros.
    kept = re.fullmatch(r"""="(.*)"|'(\d+)""", text)
    return (kept[1] or kept[2] or "") if kept else text


class _Csv:
    def __init__(self, data: bytes, path: Path) -> None:
        files.decode(data, str(path), files.ALL_CODE_PAGES)  # refuses what is not text
        self._encoding = files.encoding_of(data, files.ALL_CODE_PAGES).removesuffix("-sig")
        if self._encoding in ("utf-16", "utf-32"):  # by byte order, which keeps the mark as it is
            self._encoding += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
        text = data.decode(self._encoding)
        self._lead = re.match(r'\ufeff?(?:"?sep=(.)"?[,;]*(?:\r\n|\n|\r))?', text)
        assert self._lead
        lines = io.StringIO(text[self._lead.end() :], newline="").readlines()
        try:
            self._separator = self._lead[1] or max(_SEPARATORS, key=lambda one: _regularity(lines, one))
            reader = csv.reader(lines, delimiter=self._separator, skipinitialspace=True)
            self.rows: list[list[str]] = []
            self._raw: list[str] = []
            start = 0
            for row in reader:
                self.rows.append([_tidy(text) for text in row])
                self._raw.append("".join(lines[start : reader.line_num]))
                start = reader.line_num
        except csv.Error as problem:
            raise LabError(
                f"{path} is not a CSV file ({problem}). Look for a quote that is never closed."
            ) from None

    def put(self, row: int, column: int, value: str | float) -> None:
        separator = re.escape(self._separator)
        line = self._raw[row].rstrip("\r\n")
        fields = re.findall(
            rf'( *"(?:[^"]|"")*"[^{separator}]*|[^{separator}]*){separator}', line + self._separator
        )
        fields += [""] * (column + 1 - len(fields))
        text = value if isinstance(value, str) else f"{value:g}"
        if fields[column].startswith('"') or re.search(f'["\r\n{separator}]', text):
            text = '"' + text.replace('"', '""') + '"'
        fields[column] = text
        self._raw[row] = self._separator.join(fields) + self._raw[row][len(line) :]

    def has_formula(self, row: int, column: int) -> bool:
        return False  # it would show as text

    def content(self) -> bytes:
        assert self._lead
        return (self._lead[0] + "".join(self._raw)).encode(self._encoding)


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many rows this separator cuts into the same number of cells, and into how many."""
    widths = Counter(len(row) for row in csv.reader(lines[:200], delimiter=separator) if len(row) > 1)
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


class _Workbook:
    def __init__(self, data: bytes, path: Path) -> None:
        import openpyxl

        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if sum(info.file_size for info in archive.infolist()) > 5 * MAX_SHEET:
                    raise LabError(
                        f"{path} unpacks to over {5 * MAX_SHEET // files.MB} MB. Save the one sheet as CSV."
                    )
            self._book = openpyxl.load_workbook(io.BytesIO(data))
            values = openpyxl.load_workbook(io.BytesIO(data), data_only=True, read_only=True)
        except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as problem:
            raise LabError(
                f"{path} is not an xlsx workbook ({problem}). Save it again as .xlsx or CSV."
            ) from None
        self.rows: list[list[str]] = []
        # The sheet that was on top when it was saved; if that is empty, the first that is not.
        for sheet in sorted(values.worksheets, key=lambda one: one is not values.active):
            sheet.reset_dimensions()
            cells = sheet.iter_rows(max_row=min(self._book[sheet.title].max_row, MAX_ROWS + 1))
            self._title, self.rows = (
                sheet.title,
                [[_shown(one) for one in row[:MAX_COLUMNS]] for row in cells],
            )
            if any(map(any, self.rows)):
                break
        while self.rows and not any(self.rows[-1]):
            self.rows.pop()

    def put(self, row: int, column: int, value: str | float) -> None:
        self._book[self._title].cell(row + 1, column + 1).value = None if value == "" else value

    def has_formula(self, row: int, column: int) -> bool:
        return self._book[self._title].cell(row + 1, column + 1).data_type == "f"

    def content(self) -> bytes:
        saved = io.BytesIO()
        self._book.save(saved)
        return saved.getvalue()


def _shown(one: Any) -> str:
    """A cell as Excel shows it: 123 under the format 00000 is 00123."""
    value = int(one.value) if isinstance(one.value, float) and one.value.is_integer() else one.value
    if isinstance(value, int) and re.fullmatch(r"0+", one.number_format or ""):
        return str(value).zfill(len(one.number_format))
    return "" if value is None else _tidy(str(value))
