"""Takes an ID out of a longer text, such as P012 out of P012_slice_07.png, and suggests patterns that do so."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import GROUP, quoted
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.table import Table

_BLOCK = 5_000
_SAMPLE = 10_000
_SEPARATORS = "_/\\:|. -"
_MOST_PIECES, _MOST_OFFERED = 6, 3
_LEAST_MATCHED = 0.9
# With fewer values, a part is more likely a side, a scanner or a file type than an entity.
_LEAST_GROUPS = 5


@dataclass(frozen=True)
class IdPart:
    """A part that a column's texts share in form, and whose values repeat."""

    pattern: str
    example: str
    groups: int

    @property
    def remedy(self) -> Remedy:
        """This is the offer to group by the part, with an example and the number of groups that it makes."""
        label = f"Group by the part like {self.example} ({GROUP.counted(self.groups)})"
        return Remedy(label, "group_pattern", self.pattern)


def with_id_part(table: Table, name: str, pattern: str) -> Table:
    """Return the table with a last computed column: the pattern's first capture group, blank where it finds none."""
    name = table.column(name).name
    return table.remember(
        ("ID part", name, pattern), lambda: table.with_computed(f"{name} (part)", _parts(table, name, pattern), (name,))
    )


def _parts(table: Table, name: str, pattern: str) -> pa.ChunkedArray:
    # Arrow's faster patterns take letters such as ü for punctuation, and lack look-arounds.
    spellings, search, blocks = spellings_of(table, table.column(name)), re.compile(pattern).search, []
    for start in range(0, len(spellings.texts), _BLOCK):
        report_progress(f"Finding the IDs in {name}", start / len(spellings.texts))
        found = (search(text.strip()) for text in spellings.texts[start : start + _BLOCK].to_pylist())
        blocks.append(pa.array([(match[1] or None) if match else None for match in found], pa.string()))
    parts = pa.chunked_array(blocks)
    if parts.null_count == len(parts):
        example = max(spellings.texts[:2].to_pylist(), key=len)
        raise InputError(
            f"The pattern {quoted(pattern)} finds no ID in {quoted(name)}, with texts such as {quoted(example)}.",
            Remedy("Use the whole text as the ID", "group_pattern", None),
        )
    return parts.take(spellings.codes)


def id_parts(table: Table, name: str) -> tuple[IdPart, ...]:
    """Suggest parts of a column's texts to group by, from left to right."""
    return table.remember(("ID parts", name), lambda: _id_parts(spellings_of(table, table.column(name)).texts))


def part_codes(table: Table, name: str, part: IdPart) -> Ints:
    """Number the value of a suggested part in each row, with -1 where the text lacks it."""
    spellings = spellings_of(table, table.column(name))
    found = pc.dictionary_encode(_extracted(pc.utf8_trim_whitespace(spellings.texts), part.pattern))
    codes: Ints = found.indices.fill_null(-1).to_numpy()[spellings.codes]
    return codes


def _extracted(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.struct_field(pc.extract_regex(texts, re.sub(r"\((?!\?)", "(?P<id>", pattern)), 0)


def _id_parts(texts: pa.Array) -> tuple[IdPart, ...]:
    texts = pc.utf8_trim_whitespace(texts)
    sample = texts.take(np.random.default_rng(0).choice(len(texts), min(len(texts), _SAMPLE), replace=False))
    parts: dict[bytes, IdPart] = {}
    for pattern in _candidates(sample):
        # A sample of a large table holds few rows of any one group, so there a single repeat will do.
        if len(parts) == _MOST_OFFERED or _repeating_parts(sample, pattern, 1) is None:
            continue
        if (found := _repeating_parts(texts, pattern, len(texts) // 10 + 1)) is not None:
            partition = np.asarray(found.indices.fill_null(-1)).tobytes()
            parts.setdefault(partition, IdPart(pattern, found.dictionary[0].as_py(), len(found.dictionary)))
    return tuple(parts.values())


def _candidates(sample: pa.Array) -> Iterator[str]:
    """Yield patterns for each piece between separators, for the text up to it, and for parts of numbers."""
    used = "".join(mark for mark in _SEPARATORS if pc.any(pc.match_substring(sample, mark)).as_py())
    marks = used.replace("\\", "\\\\")
    piece, separator = f"[^{marks}]+", f"[{marks}]+"
    for before in range(_MOST_PIECES if used else 0):
        skipped = f"(?:{piece}{separator}){{{before}}}" if before > 1 else f"{piece}{separator}" * before
        yield f"^{skipped}({piece})"
        if before:
            yield f"^({skipped}{piece})"
    yield "^([^0-9]*[0-9]+)"
    yield "([0-9]+)[^0-9]*$"
    # In 0100, 0101, 0200 the last digits count visits. In a serial number they would take most of their values.
    for digits in (2, 1):
        endings = pc.struct_field(pc.extract_regex(sample, f"^[^0-9]*[0-9]+(?P<end>[0-9]{{{digits}}})"), 0)
        if pc.count_distinct(endings).as_py() <= min(10**digits / 2, len(sample) / _LEAST_GROUPS):
            yield f"^[^0-9]*([0-9]+)[0-9]{{{digits}}}"


def _repeating_parts(texts: pa.Array, pattern: str, least_repeats: int) -> pa.DictionaryArray | None:
    """Apply one of our own patterns, or return None unless nearly all texts have the part and enough share it."""
    found = _extracted(texts, pattern)
    matched = len(found) - found.null_count
    if matched < _LEAST_MATCHED * len(texts):
        return None
    encoded = pc.dictionary_encode(found)
    return encoded if _LEAST_GROUPS <= len(encoded.dictionary) <= matched - least_repeats else None
