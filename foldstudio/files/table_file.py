"""Opens the file that holds a table: the file itself, or the one that is packed in it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.files.file_format import Format
from foldstudio.files.formats import FORMAT_BY_NAME, FORMAT_BY_SUFFIX, detect_format
from foldstudio.files.packed import ZIP, is_repeated, unpack, zip_files
from foldstudio.files.text.format import REPORT
from foldstudio.table.source import Packing, Source

_MEMBERS_OFFERED = 3
# After a name that several files of an archive have, this chooses the one that was added last.
_LAST = " (last)"


@dataclass(frozen=True)
class TableFile:
    """A table file can be read by its format. If it was unpacked, it lasts only as long as it is open."""

    path: Path
    format: Format
    # The archive that it came from, with its hash and format.
    archive: Source | None = None

    @property
    def settings(self) -> frozenset[str]:
        """Returns the names of the read settings that say where and how the table lies in it and its archive."""
        return self.format.settings.union(FORMAT_BY_NAME[self.archive.format].settings if self.archive else ())

    def as_given(self, source: Source) -> Source:
        """Returns what was read from this file as the source that the user gave, which may be an archive."""
        if self.archive is None:
            return source
        return replace(source, path=self.archive.path, sha256=self.archive.sha256, packing=self.archive.packing)


class WhichMember(InputError):
    """This error asks which of an archive's tables is to be read."""

    def __init__(self, problem: str, members: tuple[str, ...]) -> None:
        each = [Remedy(f"Read {quoted(name)}", "member", name) for name in members]
        remedies = each if len(each) <= _MEMBERS_OFFERED else [Remedy("Choose the file", "member")]
        super().__init__(f"{problem} It holds {listing([quoted(name, 80) for name in members], most=12)}.", *remedies)
        self.members = members


class RepeatedMember(InputError):
    """This error says that the table's name stands for several files of its archive."""

    def __init__(self, path: Path, name: str) -> None:
        self.last = name + _LAST
        super().__init__(
            f"{quoted(path.name)} holds more than one file with the same name, {quoted(name, 80)}. "
            "Unpack the one that you mean, and open that.",
            Remedy("Read the one that was added last", "member", self.last),
        )


@contextmanager
def open_table_file(path: Path, member: str | None = None) -> Iterator[TableFile]:
    """Yields the file to read. `member` chooses among the tables in a ZIP archive."""
    format = detect_format(path)
    path = path.absolute()
    if format.open_member is None:
        yield TableFile(path, format)
        return
    with path.open("rb") as stream, TemporaryDirectory() as folder:
        sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
        if format is ZIP:
            packing = _chosen(path, zip_files(stream), member and member.removesuffix(_LAST))
            if is_repeated(stream, packing.member) and member != packing.member + _LAST:
                raise RepeatedMember(path, packing.member)
        else:
            packing = Packing(format.name, path.stem if path.suffix.lower() in format.suffixes else path.name)
        stream.seek(0)
        unpacked = unpack(format, stream, path, packing.member, Path(folder))
        if (inner := detect_format(unpacked)).open_member:
            raise InputError(f"{quoted(path.name)} holds another archive. Unpack it, and open the table in it.")
        yield TableFile(unpacked, inner, Source(path, format.name, sha256, packing=packing))


def _chosen(path: Path, files: tuple[str, ...], wanted: str | None) -> Packing:
    if not files:
        raise InputError(f"{quoted(path.name)} is a ZIP archive with no table in it.")
    # Beside a table, a report is a printout of it or a template.
    suffixes = FORMAT_BY_SUFFIX.keys() - REPORT.suffixes
    tables = tuple(name for name in files if PurePosixPath(name).suffix.lower() in suffixes) or files
    if wanted is None:
        if len(tables) > 1:
            raise WhichMember(f"Say which table in {quoted(path.name)} to read.", tables)
        return Packing(ZIP.name, tables[0], tables)
    alike = [name for name in files if wanted.casefold() in (name.casefold(), PurePosixPath(name).name.casefold())]
    if wanted not in files and len(alike) != 1:
        raise WhichMember(f"{quoted(path.name)} has no one file called {quoted(wanted, 80)}.", tables)
    return Packing(ZIP.name, wanted if wanted in files else alike[0], tables)
