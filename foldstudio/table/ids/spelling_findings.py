"""Warns about the spelling of IDs: look-alikes that were joined, and placeholders for an unknown ID."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.base.arrays import Ints, look_up
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import ROW, Noun, agree, listing, quoted
from foldstudio.table.cells.arrow import matches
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
_MANY_FOR_A_WORD, _MANY_FOR_A_NUMBER = 1.5, 3
_FEWEST_PLACEHOLDER_ROWS = 3


def look_alike_findings(ids: IdColumn, group_of_row: Ints) -> list[Finding]:
    filled = ids.ids >= 0
    if np.count_nonzero(filled) == ids.count:
        return []
    spelling_counts = np.bincount(ids.ids[filled])
    alike = np.flatnonzero(spelling_counts > 1)
    worst = alike[np.argsort(-spelling_counts[alike], kind="stable")[:_SHOWN]]
    examples = [" = ".join(map(quoted, ids.spellings.commonest(ids.ids == one, 4))) for one in worst]
    seen = (
        f"{_ID.counted(len(alike))} in {quoted(ids.name)} {agree(len(alike), 'is', 'are')} spelled in more "
        "than one way, differing only in spaces, letter case, leading zeros or the like"
    )
    rest = "The spellings of an ID are kept together, since splitting one entity would leak."
    return [
        Finding(
            "look-alike-ids",
            "warning",
            f"{seen}: {listing(examples, len(alike))}. {rest}",
            f"{seen}. {rest}",
            (Remedy("Keep them apart", "exact_ids", True),),
            _groups_of(ids, worst, group_of_row),
        )
    ]


def placeholder_findings(ids: IdColumn, group_of_row: Ints, missing: tuple[str, ...]) -> list[Finding]:
    """Warn of frequent IDs such as "unknown". `missing` holds the user's words, which a remedy adds to."""
    counts = ids.spellings.counts
    filled = ids.ids >= 0
    id_rows = np.bincount(ids.ids[filled], counts[filled], ids.count)
    rows = look_up(id_rows, ids.ids, missing=0)
    times_the_mean = rows * (ids.count - 1) / np.maximum(id_rows.sum() - rows, 1)
    large = np.flatnonzero((rows >= _FEWEST_PLACEHOLDER_ROWS) & (times_the_mean >= _MANY_FOR_A_WORD))
    keys = keys_of(ids.spellings.texts.take(large), exact=False)
    is_word = np.asarray(pc.is_in(keys, pa.array(_PLACEHOLDER_WORDS, keys.type)))
    is_form = matches(keys, _PLACEHOLDER_FORMS) & (times_the_mean[large] >= _MANY_FOR_A_NUMBER)
    found = np.unique(ids.ids[large[is_word | is_form]])
    if not len(found):
        return []
    found = found[np.argsort(-id_rows[found], kind="stable")]
    names = [ids.spellings.commonest(ids.ids == one, 1)[0].strip() for one in found[:_SHOWN]]
    held = ROW.counted(int(id_rows[found].sum()))
    rest = (
        "The rows of a placeholder are kept together as if they were one entity. If they belong to others "
        "that are in the data, that can leak: fill in their IDs, or make them blank and choose a rule for blanks."
    )
    return [
        Finding(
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
    ]


def _groups_of(ids: IdColumn, chosen: Ints, group_of_row: Ints) -> tuple[int, ...]:
    groups = (int(group_of_row[np.argmax(ids.codes == one)]) for one in chosen)
    return tuple(dict.fromkeys(group for group in groups if group >= 0))
