import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from foldstudio.audit.findings.copied_rows import copied_rows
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


@pytest.mark.parametrize(
    ("serial", "copies"),
    [
        (np.arange(200), 20),
        (np.random.default_rng(1).permutation(250)[:200].astype(str), 20),
        ([f"R{row:04}" for row in range(200)], 20),
        (np.arange(200) * 37, 0),
        ([None, *range(199)], 0),
    ],
)
def test_row_numbers_hide_no_copies(serial, copies):
    amounts = np.random.default_rng(0).random((2, 200))
    amounts[:, 190:] = amounts[:, :10]
    columns = [Column(name, pa.chunked_array([one])) for name, one in zip("nab", [serial, *amounts], strict=True)]
    assert len(copied_rows(Table(tuple("nab"), columns, np.arange(200)), ())[0]) == copies
