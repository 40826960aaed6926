import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from foldstudio.audit.copied_rows import copied_rows
from foldstudio.table.table import Column, Table

KINDS = {
    "long text": lambda n: pa.array([f"{one} and the same long ending" for one in n]),
    "short text with blanks": lambda n: pa.array([None if one % 90 == 0 else "é" * (one % 3) + str(one) for one in n]),
    "floats": lambda n: pa.array(n / 8),
    "small integers": lambda n: pa.array(n, pa.int32()),
    "moments": lambda n: pa.array(n, pa.timestamp("s")),
    "categories": lambda n: pa.array(n).cast(pa.string()).dictionary_encode(),
}


@pytest.mark.parametrize("kind", KINDS)
def test_copies_are_those_that_pandas_finds(kind):
    numbers = np.random.default_rng(0).integers(0, 500, (4, 300))
    numbers[:, 250:260] = numbers[:, 10:20]
    numbers[:3, 270] = numbers[:3, 30]
    cells = [KINDS[kind](column) for column in numbers]
    columns = [
        Column(name, pa.chunked_array([one[:7], one[7:7], one[7:]])) for name, one in zip("abcd", cells, strict=True)
    ]
    rows, copy_sets = copied_rows(Table(tuple("abcd"), columns, np.arange(300)), ())
    assert rows.tolist() == np.flatnonzero(pd.DataFrame(numbers.T).duplicated(keep=False)).tolist()
    assert copy_sets[:10].tolist() == copy_sets[10:].tolist()
