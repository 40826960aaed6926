"""This is the registry of searches for the leaks that the ID column hides.

To add one, write a file that defines `SEARCH`, a `Search`, and add a line for it to SEARCHES. Describe it in
docs/leaks.md and docs/leak-methods.md.
"""

from foldstudio.audit.leaks import (
    crossing_column,
    duplicate_rows,
    follow_up_time,
    giveaway_column,
    matching_ids,
    nearby_places,
    outcome_known,
    reused_ids,
    shifted_part,
    twin_rows,
)
from foldstudio.audit.leaks.search import Search

SEARCHES: tuple[Search, ...] = (
    # One line for each search, in the order in which they are shown.
    matching_ids.SAME_ENTITY,
    matching_ids.SIMILAR_IDS,
    duplicate_rows.SEARCH,
    twin_rows.SEARCH,
    nearby_places.SEARCH,
    giveaway_column.SEARCH,
    follow_up_time.SEARCH,
    crossing_column.SEARCH,
    reused_ids.SEARCH,
    outcome_known.SEARCH,
    shifted_part.SEARCH,
)
