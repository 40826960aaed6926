"""Warns about the spelling of IDs: look-alikes that were joined, and placeholders for an unknown ID."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Bools, Ints, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, Noun, agree, listing, quoted
from foldstudio.table.cells.arrow import flags, matches
from foldstudio.table.cells.missing import MISSING_WORDS
from foldstudio.table.ids.column import IdColumn
from foldstudio.table.ids.normalise import keys_of

_ID = Noun("ID", "IDs")
_SHOWN = 5
_PLACEHOLDER_WORDS = (
    *MISSING_WORDS,
    *("none", "nil", "unknown", "unk", "missing", "blank", "(blank)", "not known", "not available"),
    *("not applicable", "unassigned", "undefined", "other", "tbd", "tbc", "dummy", "test"),
)
_PLACEHOLDER_FORMS = r"0|-1|-9+|9{3,}|-+|\?+|x{3,}"
# A placeholder holds many rows if it has this many times the other IDs' mean; a number could be an ID.
_MANY_FOR_A_WORD, _MANY_FOR_A_NUMBER, _MANY_FOR_ANY_ID = 1.5, 3, 5
_FEWEST_PLACEHOLDER_ROWS = 3
_USUAL_FORM = 0.95


def look_alike_findings(ids: IdColumn, group_of_row: Ints) -> Iterator[Finding]:
    filled = ids.ids >= 0
    if np.count_nonzero(filled) == ids.count:
        return
    spelling_counts = np.bincount(ids.ids[filled])
    alike = np.flatnonzero(spelling_counts > 1)
    worst = alike[np.argsort(-spelling_counts[alike], kind="stable")[:_SHOWN]]
    examples = [" = ".join(map(quoted, ids.spellings.commonest(ids.ids == one, 4))) for one in worst]
    seen = f"{_ID.counted(len(alike))} in {quoted(ids.name)} {agree(len(alike), 'is', 'are')} spelled in several ways"
    rest = "The spellings of an ID are kept together."
    yield Finding(
        "look-alike-ids",
        "info",
        f"{seen}: {listing(examples, len(alike))}. {rest}",
        f"{seen}. {rest}",
        (Remedy("Keep them apart", "exact_ids", True),),
        _groups_of(ids, worst, group_of_row),
    )


def placeholder_findings(ids: IdColumn, group_of_row: Ints, missing: tuple[str, ...]) -> Iterator[Finding]:
    """Warn of frequent IDs such as "unknown". `missing` holds the user's words, which a remedy adds to."""
    counts = ids.spellings.counts
    filled = ids.ids >= 0
    id_rows = np.bincount(ids.ids[filled], counts[filled], ids.count)
    rows = look_up(id_rows, ids.ids, missing=0)
    times_the_mean = rows * (ids.count - 1) / np.maximum(id_rows.sum() - rows, 1)
    large = np.flatnonzero((rows >= _FEWEST_PLACEHOLDER_ROWS) & (times_the_mean >= _MANY_FOR_A_WORD))
    if not len(large):
        return
    keys = keys_of(ids.spellings.texts.take(large), exact=False)
    is_word = np.asarray(pc.is_in(keys, pa.array(_PLACEHOLDER_WORDS, keys.type)))
    is_form = matches(keys, _PLACEHOLDER_FORMS) & (times_the_mean[large] >= _MANY_FOR_A_NUMBER)
    is_unlike = times_the_mean[large] >= _MANY_FOR_ANY_ID
    is_unlike[is_unlike] = _are_unlike_the_rest(keys.filter(is_unlike), ids.keys)
    found = np.unique(ids.ids[large[is_word | is_form | is_unlike]])
    if not len(found):
        return
    found = found[np.argsort(-id_rows[found], kind="stable")]
    names = [ids.spellings.commonest(ids.ids == one, 1)[0].strip() for one in found[:_SHOWN]]
    held = ROW.counted(int(id_rows[found].sum()))
    rest = "If those rows belong with other IDs, that can leak: fill in their IDs, or make them blank."
    yield Finding(
        "placeholder-id",
        "warning",
        f"{quoted(ids.name)} is {listing([quoted(name) for name in names], len(found), last='or')} in "
        f"{held}, which looks like a placeholder for an unknown ID. {rest}",
        f"In {held}, {quoted(ids.name)} holds what looks like a placeholder for an unknown ID. {rest}",
        tuple(
            Remedy(f"Treat {quoted(name)} as blank", "missing", (*missing, name))
            for name in names[:1]
            if not name.lstrip("-").isdigit()
        ),
        _groups_of(ids, found[:_SHOWN], group_of_row),
    )


def _are_unlike_the_rest(some: pa.Array, keys: pa.Array) -> Bools:
    """Mark those that lack the form of nearly all the IDs, as 1 does among MOL_00300 and its like."""

    def forms(texts: pa.Array) -> pa.Array:
        return pc.replace_substring_regex(pc.replace_substring_regex(texts, r"\pL+", "a"), r"\d+", "0")

    usual = pc.value_counts(forms(keys[:: len(keys) // 200 + 1]))
    counts = usual.field("counts").to_numpy()
    form = usual.field("values")[int(counts.argmax())].as_py()
    is_unlike = flags(pc.not_equal(forms(some), form))
    return is_unlike & ("0" in form and counts.max() >= _USUAL_FORM * counts.sum())


def _groups_of(ids: IdColumn, chosen: Ints, group_of_row: Ints) -> tuple[int, ...]:
    groups = (int(group_of_row[np.argmax(ids.codes == one)]) for one in chosen)
    return tuple(dict.fromkeys(group for group in groups if group >= 0))
