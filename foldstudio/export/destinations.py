"""Lists the files that an export request names, and checks that each may be written."""

import os
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations, product
from pathlib import Path
from typing import Literal

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import agree, listing
from foldstudio.export.request import PROJECT_SUFFIX, REPORT_SUFFIXES, ExportRequest
from foldstudio.files.formats import COPY_SUFFIXES, NEW_FILE_SUFFIXES, OFFERED_SUFFIXES
from foldstudio.files.packed import written_suffix
from foldstudio.files.writing.add_columns import copy_suffix
from foldstudio.files.writing.staging import explaining_failure
from foldstudio.table.source import Source

Content = Literal["labelled table", "lookup table", "split file", "report", "project"]
_SUFFIXES: dict[Content, tuple[str, ...]] = {
    "labelled table": tuple(dict.fromkeys((*NEW_FILE_SUFFIXES, *COPY_SUFFIXES))),
    "lookup table": NEW_FILE_SUFFIXES,
    "split file": (".csv",),
    "report": REPORT_SUFFIXES,
    "project": (PROJECT_SUFFIX,),
}


class DestinationExists(InputError):
    """This error says that the export could go ahead if existing files were replaced."""

    def __init__(self, *paths: Path) -> None:
        names = listing([str(path) for path in paths])
        exist, them = agree(len(paths), "exists", "exist"), agree(len(paths), "it", "them")
        super().__init__(f"{names} already {exist}.", Remedy(f"Replace {them}", "force", True))
        self.args = self.paths = paths


@dataclass(frozen=True)
class Destination:
    content: Content
    path: Path

    @property
    def suffix(self) -> str:
        return written_suffix(self.path)


def destinations_of(request: ExportRequest) -> list[Destination]:
    named: list[tuple[Content, str | None]] = [
        ("labelled table", request.out),
        ("lookup table", request.lookup),
    ]
    named.extend(("report", name) for name in request.report)
    named.append(("project", request.project))
    return [Destination(content, Path(name).expanduser()) for content, name in named if name is not None]


def table_suffixes(source: Source | None) -> tuple[str, ...]:
    """Returns the suffixes to offer for a labelled table, starting with the one that is most like the source."""
    if source is None:
        return OFFERED_SUFFIXES
    return tuple(dict.fromkeys((copy_suffix(source) or ".xlsx", *OFFERED_SUFFIXES)))


def check_destinations(
    request: ExportRequest,
    sources: Sequence[Path],
    keep_from: str | None = None,
    split_files: Sequence[Destination] = (),
) -> None:
    """Refuses a request that could not be met, or that would destroy a file that the folds were made from."""
    files = destinations_of(request)
    if request.split_files is not None:
        _check_folder(Path(request.split_files).expanduser())
    split_files = [file for file in split_files if file.path.parent.is_dir()]
    for file in (*files, *split_files):
        with explaining_failure(file.path):
            _check_name(file.path)
            _check_not_an_input(file, sources, keep_from)
            _check_writable(file)
            _check_suffix(file)
    for one, other in (*combinations(files, 2), *product(files, split_files)):
        if _same_file(one.path, other.path) or _spelling(one.path) == _spelling(other.path):
            raise InputError(
                f"The {one.content} and the {other.content} would both be written to {other.path}. "
                "Give each its own name."
            )
    existing = [file.path for file in (*files, *split_files) if file.path.exists()]
    if existing and not request.force:
        raise DestinationExists(*existing)


def _check_name(path: Path) -> None:
    """Lets the system refuse an impossible name, which `exists` and `is_dir` hide on some versions of Python."""
    with suppress(FileNotFoundError, NotADirectoryError):
        path.lstat()


def _check_folder(folder: Path) -> None:
    with explaining_failure(folder):
        _check_name(folder)
        if folder.exists() and not folder.is_dir():
            raise InputError(f"The split files need a folder, and {folder} is a file. Choose another name.")
        if not folder.parent.is_dir():
            raise InputError(
                f"There is no folder {folder.parent} to make {folder.name} in. Create it or choose another."
            )


def _check_not_an_input(file: Destination, sources: Sequence[Path], keep_from: str | None) -> None:
    if any(_same_file(file.path, source) for source in sources):
        what = "the source, which is never overwritten"
    elif keep_from and file.content != "lookup table" and _same_file(file.path, Path(keep_from).expanduser()):
        what = "the lookup that folds are kept from"
    else:
        return
    raise InputError(f"{file.path} is {what}. Give the {file.content} another name.")


def _check_writable(file: Destination) -> None:
    path = file.path
    folder = Path(os.path.realpath(path)).parent
    if path.is_dir():
        problem = "it is a folder. Give the name of a file"
    elif not folder.is_dir():
        problem = f"there is no folder {folder}. Create it or choose another"
    elif not os.access(folder, os.W_OK | os.X_OK):
        problem = "its folder is read-only. Choose another folder"
    elif (path.exists() and not path.is_file()) or Path(os.path.realpath(path)).is_symlink():
        problem = "it is not an ordinary file. Choose another name"
    # A rename would replace a read-only file regardless.
    elif path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        problem = "it is read-only. Choose another name"
    else:
        return
    raise InputError(f"The {file.content} cannot be written to {path}: {problem}.")


def _check_suffix(file: Destination) -> None:
    suffixes = _SUFFIXES[file.content]
    if file.suffix not in suffixes:
        raise InputError(
            f"The {file.content} cannot be written to {file.path}: "
            f"its name must end in {listing(suffixes, most=len(suffixes), last='or')}."
        )


def _same_file(one: Path, other: Path) -> bool:
    """Returns whether two paths are one file, asking the file system, which knows about links and letter case."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def _spelling(path: Path) -> str:
    """Returns a key that is equal for paths that would be one file on Windows or macOS, even before it exists."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()
