"""Reports the IDs that seem to stand for one entity, by their traits or by their spelling."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.leaks.duplicate_rows import duplicate_rows
from foldstudio.audit.leaks.search import LeakContext, Result, Search
from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import Noun, agree, listing, quoted, shortened
from foldstudio.table.matches.comparison import CLOSE, EQUAL
from foldstudio.table.matches.search import Matches, find_matches

_PAIR = Noun("pair", "pairs")
_KEEP_TOGETHER = Remedy("Keep them together", "join_matches", True)
_PAIRS_NAMED = 3


def _same_entity(context: LeakContext) -> Result:
    by_traits = context.keep("same-entity", lambda: _by_traits(context))
    copies = tuple(duplicate_rows(context))
    return replace(by_traits, findings=(*by_traits.findings, *copies), unchecked=None) if copies else by_traits


def _by_traits(context: LeakContext) -> Result:
    matches = _matches(context)
    if not matches.identifying:
        return Result(unchecked="no identifying columns")
    levels = dict(zip(matches.traits, matches.levels[:, matches.by_traits], strict=True))
    agreed = {name for name in matches.identifying if (levels[name] <= CLOSE).any()}
    if len(agreed) < 2:
        agreed |= {name for name in matches.measured if (levels[name] <= CLOSE).any()}
    columns = tuple(name for name in context.data.table.names if name in agreed)
    telling = listing([quoted(name) for name in columns], most=5)

    def seen(count: int) -> str:
        return f"{agree(count, 'agrees', 'agree')} on {telling} far more than chance allows"

    note = f"Compared on {listing([quoted(name) for name in matches.traits], most=20)}."
    return _result(context, matches, matches.by_traits, "same-entity", columns, seen, note)


def _similar_ids(context: LeakContext) -> Result:
    groups = context.data.groups
    if not groups.ids:
        return Result(unchecked="no ID column is chosen")
    matches = _matches(context)

    def seen(count: int) -> str:
        return f"{agree(count, 'is', 'are')} equal but for a prefix or suffix"

    return _result(context, matches, matches.by_spelling, "similar-ids", groups.columns, seen, None)


def _matches(context: LeakContext) -> Matches:
    data = context.data
    not_traits = (*context.ignored_columns, *context.earlier_folds)
    return context.keep("matches", lambda: find_matches(data.table, data.groups, not_traits))


def _result(
    context: LeakContext,
    matches: Matches,
    is_found: Bools,
    code: str,
    columns: tuple[str, ...],
    seen: Callable[[int], str],
    note: str | None,
) -> Result:
    """Word the pairs that are still in different groups, or else say that all are kept together."""
    if not is_found.any():
        return Result(note=note)
    groups = context.data.groups
    in_groups = groups.codes[matches.rows]
    is_open = is_found & (in_groups[0] != in_groups[1])
    count = int(np.count_nonzero(is_open if is_open.any() else is_found))
    opening = f"{_PAIR.counted(count)} of {'IDs' if groups.ids else 'rows'} {seen(count)}"
    if not is_open.any():
        together = f"{opening}. {agree(count, 'It is', 'Each is')} kept together in one group."
        return Result(
            (Finding("joined-matches", "info", together, columns=columns),), None, note, _listed(matches, is_found)
        )
    entity = matches.ids.noun.one if groups.ids else "person or firm"
    question = f"Is {agree(count, 'it', 'each')} one {entity}? " + (
        f"If so, a model can be scored on a {entity} that it was trained on."
        if context.folds_keep_groups
        else "That is no leak in this plan, which does not keep groups whole."
    )
    named, anonymous = (
        f"{opening} ({_examples(context, matches, is_open, show)}). {question}" for show in (True, False)
    )
    concerned = tuple(dict.fromkeys(in_groups[:, is_open].T.ravel().tolist()))
    remedies = (_KEEP_TOGETHER,) if groups.matched_rows is None else ()
    finding = Finding(
        code, "warning" if context.folds_keep_groups else "info", named, anonymous, remedies, concerned, columns
    )
    return Result((finding,), None, note, _listed(matches, is_open))


def _examples(context: LeakContext, matches: Matches, is_open: Bools, show_ids: bool) -> str:
    pairs = matches.pairs[:, is_open]

    def name(group: int) -> str:
        if show_ids and matches.ids.ids:
            return shortened(matches.ids.name(group).strip())
        return f"row {context.data.table.row_name(matches.ids.first_rows[group])}"

    return listing([f"{name(first)} with {name(second)}" for first, second in pairs.T[:_PAIRS_NAMED]], pairs.shape[1])


def _listed(matches: Matches, is_listed: Bools) -> pa.Table:
    first, second = (matches.ids.names_of(side) for side in matches.pairs[:, is_listed])
    return pa.table(
        {"first": first, "second": second, "traits": _agreeing(matches.traits, matches.levels[:, is_listed])}
    )


def _agreeing(traits: tuple[str, ...], levels: Ints) -> pa.Array:
    """Name each pair's agreeing traits, as in "surname, postcode (nearly)"."""
    texts = pa.repeat("", levels.shape[1])
    for name, own in zip(traits, levels, strict=True):
        words = pa.array(["", f", {name}", f", {name} (nearly)"]).take((own == EQUAL) + 2 * (own == CLOSE))
        texts = pc.binary_join_element_wise(texts, words, "")
    return pc.utf8_slice_codeunits(texts, len(", "))


SAME_ENTITY = Search("same-entity", "One entity under two IDs", _same_entity, uses_plan=True)
SIMILAR_IDS = Search("similar-ids", "IDs that differ by a prefix or suffix", _similar_ids)
