"""Tells sites, such as hospitals, from groups that are too many or too small to be judged one by one."""

import numpy as np

from foldstudio.table.dataset import Groups

FEWEST_SITES, _MOST_SITES, _MOST_LEFT_OUT_IN_TURN = 3, 200, 20
# In the median site.
_FEWEST_ROWS = 30


def are_sites(groups: Groups) -> bool:
    are_few = groups.is_grouped and FEWEST_SITES <= groups.count <= _MOST_SITES
    return are_few and bool(np.median(groups.sizes) >= _FEWEST_ROWS)


def suits_leave_one_out(group_count: int) -> bool:
    """Say whether the groups are so few that it is usual to hold out each in turn."""
    return FEWEST_SITES <= group_count <= _MOST_LEFT_OUT_IN_TURN
