import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest

from foldstudio.base.errors import InputError
from foldstudio.table.table import Table
from tests.table.builders import table_of


def test_remembering_waits_for_no_other_thread_and_gives_both_the_same_value():
    table, started, go_on = Table((), [], np.arange(0)), threading.Event(), threading.Event()

    def slowly():
        started.set()
        assert go_on.wait(10)
        return "late"

    with ThreadPoolExecutor(1) as thread:
        late = thread.submit(table.remember, "key", slowly)
        assert started.wait(10)
        assert table.remember("key", lambda: "first") == "first"
        go_on.set()
        assert late.result() == table.remember("key", slowly) == "first"


@pytest.mark.parametrize("kind", [pa.timestamp("ms"), pa.timestamp("ms", "UTC")])
def test_a_date_in_the_wrong_unit_is_refused_by_its_columns_name(kind):
    with pytest.raises(InputError, match=r"seen.* holds the date 33658-09-27"):
        table_of(seen=pa.array([None, 0, 10**15], kind))
