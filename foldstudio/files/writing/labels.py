"""A column of fold labels, ready to be written."""

import re
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from foldstudio.base.arrays import Ints
from foldstudio.table.table import Column

_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,14}")


@dataclass(frozen=True, eq=False)
class LabelColumn:
    name: str
    # Each row's place in `labels`; -1 where nothing is to be written.
    codes: Ints
    labels: tuple[str, ...]
    # The position of the table's column whose blanks these labels fill; None for a new column.
    fills: int | None = None

    @cached_property
    def choices(self) -> Column:
        """One cell for each label: a number for a numbered fold, and otherwise text."""
        numbers = pa.array(
            [int(one) if _WHOLE_NUMBER.fullmatch(one) else None for one in self.labels], pa.int64()
        )
        if numbers.null_count == 0:
            return Column(self.name, pa.chunked_array([numbers]))
        typed = pa.StructArray.from_arrays([numbers.cast(pa.float64())], ["number"])
        return Column(self.name, pa.chunked_array([self.labels], pa.string()), typed)
