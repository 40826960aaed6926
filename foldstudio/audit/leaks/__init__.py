"""This is the registry of searches for the leaks that the ID column hides.

To add one, write a file that defines `SEARCH`, a `Search`, and add a line for it to SEARCHES. Describe it in
docs/leaks.md.
"""

from foldstudio.audit.leaks import (
    crossing_column,
    giveaway_column,
    matching_ids,
    outcome_known,
    reused_ids,
    shifted_part,
)
from foldstudio.audit.leaks.search import Search

SEARCHES: tuple[Search, ...] = (
    # One line for each search, in the order in which they are shown.
    matching_ids.SAME_ENTITY,
    matching_ids.SIMILAR_IDS,
    giveaway_column.SEARCH,
    crossing_column.SEARCH,
    reused_ids.SEARCH,
    outcome_known.SEARCH,
    shifted_part.SEARCH,
)
