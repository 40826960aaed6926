"""A labelled copy is read back before it is kept, so that a fault in writing it cannot change the user's data."""

import pandas as pd
import pyreadstat
import pytest

from foldstudio import InputError, make_folds
from foldstudio.files.statistical.read import RECORD_FILES


@pytest.mark.parametrize("format", ["sav", "dta"])
def test_a_copy_in_which_one_cell_changed_is_refused(tmp_path, monkeypatch, format):
    frame = pd.DataFrame({"id": list("ABCDEF"), "area": ["north", "west"] * 3})
    getattr(pyreadstat, f"write_{format}")(frame, path := tmp_path / f"in.{format}")
    sound = RECORD_FILES[format].with_labels
    monkeypatch.setattr(
        RECORD_FILES[format], "with_labels", lambda *given: sound(*given).replace(b"north", b"south", 1)
    )
    with pytest.raises(InputError, match='would change values of "area"'):
        make_folds(path, group="id", folds=2).export(tmp_path / f"out.{format}")
    assert list(tmp_path.iterdir()) == [path]
