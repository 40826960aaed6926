"""Records which file a table came from, and how it was laid out there."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Packing:
    """A packing says where in an archive a table's file lies."""

    # The archive's format, such as "zip".
    format: str
    member: str
    # For a ZIP archive, all the files in it that may be tables.
    members: tuple[str, ...] = ()


@dataclass(frozen=True)
class Source:
    path: Path
    # The name of a format in files/formats.py. Any delimited text is "csv".
    format: str
    # Of the bytes that were read, to notice a file that has changed since.
    sha256: str
    # Rows count from 1 as a spreadsheet shows them: an empty line counts, a quoted line break does not.
    header_row: int | None = None
    # Up to the last row of data, the rows that hold something and are neither header nor data, as for drop_rows.
    set_aside: tuple[str, ...] = ()
    # The sheet column of the table's first column, from 0.
    first_column: int = 0
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    delimiter: str | None = None
    encoding: str | None = None
    # A row of a text file that lacks its first cell, as the header does that R writes over row names.
    short_row: int | None = None
    # How a text file protects a separator within a cell. Each is "" if the file has no such character.
    quote: str = '"'
    escape: str = ""
    # Whether its columns are lined up with spaces, so that a run of them is one separator.
    is_aligned: bool = False
    # False for a format such as Parquet, which stores its column names and has no header row or rows to set aside.
    has_layout: bool = True
    # For a table in an archive, `path` and `sha256` are the archive's, and the rest describes the unpacked file.
    packing: Packing | None = None

    @property
    def unpacked_name(self) -> Path:
        """Return the name of the table's own file, such as claims.csv for claims.csv.gz."""
        return Path(Path(self.packing.member).name if self.packing else self.path.name)

    @property
    def title(self) -> str:
        """Name the file, and the table's own file if that was chosen from a ZIP archive."""
        return f"{self.packing.member} in {self.path.name}" if self.packing and self.packing.members else self.path.name
