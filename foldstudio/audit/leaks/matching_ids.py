"""Reports the IDs that seem to stand for one entity, by their traits or by their spelling."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldstudio.audit.leaks.search import LeakContext, Search, SearchResult
from foldstudio.base.arrays import Bools
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import Noun, agree, listing, quoted, shortened
from foldstudio.table.columns.roles import Role
from foldstudio.table.matches.comparison import CLOSE
from foldstudio.table.matches.search import Matches, find_matches

_PAIR = Noun("pair", "pairs")
_KEEP_TOGETHER = Remedy("Keep them together", "join_matches", True)
_PAIRS_NAMED = 3


def _same_entity(context: LeakContext) -> SearchResult:
    matches = matches_of(context)
    if not matches.identifying:
        why = "no column such as a name or a date of birth"
        return SearchResult(unchecked=why, applies=bool(context.data.groups.ids) and context.folds_keep_groups)
    levels = dict(zip(matches.traits, matches.levels[:, matches.by_traits], strict=True))
    agreed = {name for name in matches.identifying if (levels[name] <= CLOSE).any()}
    if len(agreed) < 2:
        agreed |= {name for name in matches.measured if (levels[name] <= CLOSE).any()}
    columns = tuple(name for name in context.data.table.names if name in agreed)
    seen = f"on {listing([quoted(name) for name in columns], most=5)} far more than chance allows"
    note = f"Compared on {listing([quoted(name) for name in matches.traits], most=20)}."
    found = _result(context, matches.by_traits, "same-entity", columns, (f"agrees {seen}", f"agree {seen}"))
    return replace(found, note=note)


def _similar_ids(context: LeakContext) -> SearchResult:
    groups = context.data.groups
    if not groups.ids:
        return SearchResult(unchecked="no ID column is chosen", applies=False)
    seen = ("is equal but for a prefix or suffix", "are equal but for a prefix or suffix")
    return _result(context, matches_of(context).by_spelling, "similar-ids", groups.columns, seen)


def matches_of(context: LeakContext) -> Matches:
    data = context.data
    not_traits = context.columns.named(Role.FOLDS, Role.EARLIER_FOLDS, Role.PREDICTION, Role.TARIFF)
    return context.keep("matches", lambda: find_matches(data.table, data.groups, not_traits))


def _result(
    context: LeakContext, is_found: Bools, code: str, columns: tuple[str, ...], seen: tuple[str, str]
) -> SearchResult:
    """Word the pairs that are still in different groups, or else say that all are kept together."""
    if not is_found.any():
        return SearchResult()
    groups, matches = context.data.groups, matches_of(context)
    in_groups = groups.codes[matches.rows]
    is_open = is_found & (in_groups[0] != in_groups[1])
    count = int(np.count_nonzero(is_open if is_open.any() else is_found))
    opening = f"{_PAIR.counted(count)} of {'IDs' if groups.ids else 'rows'} {agree(count, *seen)}"
    if not is_open.any():
        together = f"{opening}. {agree(count, 'It is', 'Each is')} kept together in one group."
        finding = Finding("joined-matches", "info", together, columns=columns)
        return SearchResult((finding,), pairs=_listed(matches, is_found))
    entity = matches.ids.noun.one if groups.ids else "person or firm"
    # With a test part of later rows, a group's first row does not stand for the rest.
    leaks = context.whole_before_test or (context.whole_groups and context.are_parted(matches.rows[:, is_open]).any())
    why_not = "which keeps them in one part" if context.folds_keep_groups else "which does not keep groups whole"
    question = f"Is {agree(count, 'it', 'each')} one {entity}? " + (
        f"If so, a model can be scored on a {entity} that it was trained on."
        if leaks
        else f"That is no leak in this plan, {why_not}."
    )
    named, anonymous = (
        f"{opening} ({_examples(context, matches, is_open, show)}). {question}" for show in (True, False)
    )
    concerned = tuple(dict.fromkeys(in_groups[:, is_open].T.ravel().tolist()))
    remedies = (_KEEP_TOGETHER,) if groups.matched_rows is None else ()
    finding = Finding(code, "warning" if leaks else "info", named, anonymous, remedies, concerned, columns)
    return SearchResult((finding,), pairs=_listed(matches, is_open))


def _examples(context: LeakContext, matches: Matches, is_open: Bools, show_ids: bool) -> str:
    pairs = matches.pairs[:, is_open]

    def name(group: int) -> str:
        if show_ids and matches.ids.ids:
            return shortened(matches.ids.name(group).strip())
        return f"row {context.data.table.row_name(matches.ids.first_rows[group])}"

    return listing([f"{name(first)} with {name(second)}" for first, second in pairs.T[:_PAIRS_NAMED]], pairs.shape[1])


def _listed(matches: Matches, is_listed: Bools) -> pa.Table:
    """List the pairs with their agreeing traits, as in "surname, postcode (nearly)"."""
    first, second = (matches.ids.names_of(side) for side in matches.pairs[:, is_listed])
    texts = pa.repeat("", len(first))
    for name, levels in zip(matches.traits, matches.levels[:, is_listed], strict=True):
        words = pa.array([f", {name}", f", {name} (nearly)", "", ""]).take(levels)
        texts = pc.binary_join_element_wise(texts, words, "")
    return pa.table({"first": first, "second": second, "traits": pc.utf8_slice_codeunits(texts, len(", "))})


SAME_ENTITY = Search("same-entity", "One entity under two IDs", _same_entity, uses_plan=True)
SIMILAR_IDS = Search("similar-ids", "IDs that differ by a prefix or suffix", _similar_ids, uses_plan=True)
