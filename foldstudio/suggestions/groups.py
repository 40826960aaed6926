"""Guesses which rows belong together, or that each row stands alone."""

from dataclasses import dataclass

from foldstudio.base.words import Noun
from foldstudio.suggestions.candidates import Candidate, combinations
from foldstudio.table.columns.headings import Meaning

# Only this many columns are read on all rows.
_MOST_COUNTED = 8
_MANY_VALUES, _FEWEST_IN_PANEL = 20, 8
# An ID that repeats in fewer of its rows than this yields to one that repeats more.
_REPEATING = 0.1
# The share of rows that may break a pattern, as copies and slips do.
_SLIPS = 0.02
# With more policies or patients each than this, an ID is a broker's or a doctor's, unless its heading says otherwise.
_MOST_HELD = 5


@dataclass(frozen=True)
class GroupGuess:
    # The likeliest first.
    ranked: tuple[str, ...]
    # The columns of the ID. Empty for one row each, and None where there is no good reason for either.
    sure: tuple[str, ...] | None = None
    # With one row each, what each row is of, if the heading says.
    each: Noun | None = None
    # A time, such as a visit, at which each group has one row.
    occasion: Candidate | None = None


def guess_group(columns: list[Candidate], times: list[Candidate]) -> GroupGuess:
    likely = sorted((one for one in columns if one not in times and _may_be_id(one)), key=_promise, reverse=True)
    counted = [one for one in likely[:_MOST_COUNTED] if one.count >= 3]
    repeating = [one for one in counted if one.count < one.filled]
    sure = [one for one in repeating if _is_sure(one, times)]
    sure.sort(key=lambda one: (one.count <= (1 - _REPEATING) * one.filled, _names_owner(one), one.count), reverse=True)
    others = [one for one in repeating if one not in sure and any(_promise(one))]
    if sure:
        first = _widest_owner(sure)
        ranked = dict.fromkeys(one.name for one in (first, *sure, *others))
        occasion = next((time for time in times if _is_panel(first, time)), None)
        return GroupGuess(tuple(ranked), (*_site_of(first, columns), first.name), occasion=occasion)
    ranked_names = tuple(one.name for one in others)
    unique = [one for one in counted if one.count == len(one.table) and _names_one_each(one)]
    # Another ID that repeats, or a district that the table is sorted by, leaves it in doubt.
    if not unique or any(one.heading.is_id or (one.is_in_runs and one.count >= _MANY_VALUES) for one in others):
        return GroupGuess(ranked_names)
    owner = max(unique, key=lambda one: (one.heading.suggests(Meaning.OWNER), one.heading.noun is not None))
    return GroupGuess((), (), owner.heading.noun)


def _may_be_id(column: Candidate) -> bool:
    if column.chosen_kind:
        return column.chosen_kind == "id"
    if column.kind == "date" or column.sample.has_fractions or column.distinct < 3:
        return False
    if column.heading.is_name_beside_id(column.table.names):
        return False
    others = (Meaning.TIME, Meaning.OCCASION, Meaning.AGE, Meaning.BIRTH, Meaning.COORDINATE, Meaning.GIVEN_NAME)
    return column.heading.names_entity or not column.heading.suggests(*others)


def _promise(column: Candidate) -> tuple[bool, ...]:
    """Rank a column by its heading and its sample."""
    heading = column.heading
    is_telling = not heading.suggests(Meaning.DESCRIBING_CODE)
    is_named = heading.is_id or bool(column.chosen_kind)
    return is_named, heading.names_entity, is_telling and (_is_coded(column) or _leads(column)), _is_coded(column)


def _leads(column: Candidate) -> bool:
    """A table is often sorted by its ID, which then comes first."""
    return column.name in column.table.names[:2] and column.is_in_runs


def _is_coded(column: Candidate) -> bool:
    return column.is_coded and column.distinct >= _MANY_VALUES


def _names_owner(column: Candidate) -> bool:
    """Whether it names a patient or a policy, and not the site or the category that they are in."""
    heading = column.heading
    return bool(column.chosen_kind) or (heading.names_entity and not (heading.is_site or heading.is_category))


def _names_one_each(column: Candidate) -> bool:
    """A claim's or an invoice's number is unique whoever owns it."""
    return column.heading.names_holder or column.heading.words == ("id",)


def _is_sure(column: Candidate, times: list[Candidate]) -> bool:
    heading = column.heading
    if column.chosen_kind:
        return True
    if 2 * column.filled < len(column.table) or heading.suggests(Meaning.DESCRIBING_CODE):
        return False
    if any(_is_panel(column, time) for time in times):
        return True
    if heading.is_category:
        return False
    is_many = column.count >= _MANY_VALUES
    if heading.is_id:
        return is_many or heading.noun is not None or column.is_in_runs
    # Namesakes repeat too, but seldom.
    if heading.suggests(Meaning.NAME) and column.count > (1 - 2 * _REPEATING) * column.filled:
        return False
    if heading.names_entity and column.kind == "number":
        # Numbers under "School" or "Hospital" may count years or stays. Those are few, and in no order.
        # Under "Insured" they may be an exposure, however many they are.
        return column.is_in_runs or (column.count >= 2 * _MANY_VALUES and not heading.suggests(Meaning.SIZE))
    if heading.names_entity:
        return heading.is_site or column.count >= _FEWEST_IN_PANEL or column.is_in_runs
    if heading.may_be_id and _leads(column):
        return is_many
    return _is_coded(column) and column.count * _MANY_VALUES > column.filled


def _is_panel(column: Candidate, time: Candidate) -> bool:
    """Whether most of the column's values have one row at each time."""
    rows = len(column.table)
    is_full = column.count >= _FEWEST_IN_PANEL and 2 * column.count <= rows and column.count * time.count <= 2 * rows
    return is_full and combinations(column, time) >= (1 - _SLIPS) * rows


def _widest_owner(sure: list[Candidate]) -> Candidate:
    """Take a customer before the policies that they hold, but no broker, who has too many."""
    first = sure[0]
    for other in sure[1:]:
        if first.heading.suggests(Meaning.OWNER):
            break
        holds_few = other.count >= first.count / _MOST_HELD or other.heading.suggests(Meaning.OWNER)
        is_wider = holds_few and first.count > other.count
        if is_wider and _names_owner(other) and combinations(first, other) <= (1 + _SLIPS) * first.count:
            first = other
    return first


def _site_of(group: Candidate, columns: list[Candidate]) -> tuple[str, ...]:
    """Name the site within which the IDs are numbered anew: only with it has each ID one sex or date of birth."""
    site = next((one for one in columns if one.heading.is_site and not group.heading.is_site), None)
    trait = next((one for one in columns if one.heading.suggests(Meaning.SEX, Meaning.BIRTH)), None)
    if site is None or trait is None or combinations(group, trait) <= (1 + _REPEATING) * group.count:
        return ()
    within_sites = combinations(site, group)
    is_steady = combinations(site, group, trait) <= (1 + _SLIPS) * within_sites
    return (site.name,) if is_steady and 2 * within_sites <= group.filled else ()
