"""Takes an ID out of a longer text, such as P012 out of P012_slice_07.png, and suggests patterns that do so."""

import math
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.errors import InputError
from foldstudio.base.progress import report_progress
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import GROUP, quoted
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.ids.column import ids_as_written
from foldstudio.table.ids.normalise import ranks_of
from foldstudio.table.table import Table

_BLOCK = 1_000
_NO_PATTERN = Remedy("Use the whole text as the ID", "group_pattern", None)
# The search may fall two seconds behind a pace that is many times slower than a sound pattern's.
_SPARE_SECONDS, _SECONDS_PER_TEXT, _SECONDS_PER_CHARACTER = 2.0, 1e-4, 2e-6
_SECONDS_PER_LOOK = 0.01
# Compiling writes out each repeat that a pattern demands.
_MOST_REPEATS = 100_000
_SAMPLE = 10_000
_UUID = r"(?i:\W?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\W?)?"
_SEPARATORS = "_/\\:|. -"
_MOST_PIECES, _MOST_OFFERED = 6, 3
_LEAST_MATCHED = 0.9
_LONGEST_NUMBER = 20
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


class _TimedSearch:
    """Applies a user's pattern under a time limit, and lets other threads run meanwhile.

    Arrow's patterns need no limit, but take letters such as ü for punctuation, and lack look-arounds.
    """

    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        if _repeats_demanded(pattern) > _MOST_REPEATS:
            raise self._refusal(f"demands more than {_MOST_REPEATS:,} repeats")
        try:
            self._search = regex.compile(pattern).search
        except (regex.error, RecursionError):
            raise self._refusal("cannot be read") from None
        self._spare = _SPARE_SECONDS

    def parts_of(self, texts: list[str]) -> list[str | None]:
        """Return each text's first capture group, or None where it is empty or there is no match."""
        deadline = time.thread_time() + self._spare + len(texts) * _SECONDS_PER_TEXT
        deadline += sum(map(len, texts)) * _SECONDS_PER_CHARACTER
        timeout, parts, looked = max(deadline - time.thread_time(), _SPARE_SECONDS), [], time.monotonic()
        try:
            for text in texts:
                match = self._search(text, timeout=timeout, concurrent=True)
                parts.append((match[1] or None) if match else None)
                # The thread's own clock ignores a busy machine, but costs as much to read as a search.
                if time.monotonic() - looked > _SECONDS_PER_LOOK:
                    looked = time.monotonic()
                    if time.thread_time() > deadline:
                        raise TimeoutError
        except (TimeoutError, MemoryError):
            raise self._refusal(f"takes too long on texts such as {quoted(text)}") from None
        self._spare = min(deadline - time.thread_time(), _SPARE_SECONDS)
        return parts

    def _refusal(self, fault: str) -> InputError:
        advice = "Simplify it, above all where one repeat lies within another, as in (\\w+_?)+."
        return InputError(f"The pattern {quoted(self._pattern)} {fault}. {advice}", _NO_PATTERN)


def _repeats_demanded(pattern: str) -> int:
    """Bound how often any one item must repeat, as if all the repeated groups lay within each other."""
    of_groups = [int(count or 1) + 1 for count in re.findall(r"[)\s](?:\{(\d{1,10})|\+)", pattern)]
    return math.prod(of_groups) * max(map(int, re.findall(r"[^)\s]\{(\d{1,10})", pattern)), default=1)


def with_id_part(table: Table, name: str, pattern: str) -> Table:
    """Return the table with a last computed column: the pattern's first capture group, blank where it finds none."""
    name = table.column(name).name
    return table.remember(
        ("ID part", name, pattern), lambda: table.with_computed(f"{name} (part)", _parts(table, name, pattern), (name,))
    )


def _parts(table: Table, name: str, pattern: str) -> pa.ChunkedArray:
    spellings, blocks = ids_as_written(table, name)[1], []
    search = _TimedSearch(pattern)
    for start in range(0, len(spellings.texts), _BLOCK):
        report_progress(f"Finding the IDs in {name}", start / len(spellings.texts))
        texts = spellings.texts[start : start + _BLOCK].to_pylist()
        blocks.append(pa.array(search.parts_of([text.strip() for text in texts]), pa.string()))
    parts = pa.chunked_array(blocks)
    if parts.null_count == len(parts):
        example = max(spellings.texts[:2].to_pylist(), key=len)
        raise InputError(
            f"The pattern {quoted(pattern)} finds no ID in {quoted(name)}, with texts such as {quoted(example)}.",
            _NO_PATTERN,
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


def parts_of(texts: pa.Array, fewest_values: int) -> Iterator[tuple[IdPart, Ints]]:
    """Yield each part that repeats among some distinct texts, with its rank in each text, or -1 where it is lacking."""
    seen = set()
    for pattern in _candidates(texts[:: len(texts) // _SAMPLE + 1]):
        found = _repeating_parts(texts, pattern, 1)
        if found is None or len(found.dictionary) < fewest_values:
            continue
        codes = found.indices.fill_null(-1).to_numpy()
        if codes.tobytes() not in seen:
            seen.add(codes.tobytes())
            # Numbers rank by their value, so that 9 lies beside 10.
            ranks = ranks_of(pc.utf8_lpad(found.dictionary, _LONGEST_NUMBER))
            yield IdPart(pattern, found.dictionary[0].as_py(), len(ranks)), look_up(ranks, codes, missing=-1)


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
    # The pieces of a UUID are random, and repeat only by chance.
    if matches(sample, _UUID).all():
        return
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
