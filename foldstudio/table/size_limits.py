"""Refuses a table with more rows, columns or bytes than can be worked with."""

from foldstudio.base.errors import InputError

MOST_ROWS = 50_000_000
MOST_COLUMNS = 16_384
MOST_BYTES = 4 * 2**30


def check_shape(rows: int = 0, columns: int = 0) -> None:
    if rows > MOST_ROWS:
        raise InputError(
            f"The table has more rows than the limit of {MOST_ROWS:,}. "
            "Make the folds on a summary with one row per group, and join them back with a lookup table."
        )
    if columns > MOST_COLUMNS:
        raise InputError(
            f"The table has more columns than the limit of {MOST_COLUMNS:,}. "
            "Save a copy with only the columns that the folds need."
        )


def check_size(size: int, where: str) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"The file takes {size / 2**30:,.1f} GB {where}, which is over the limit of {MOST_BYTES / 2**30:g} GB. "
            "Save a copy with only the columns that the folds need."
        )
