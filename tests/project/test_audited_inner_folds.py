import pandas as pd
import pytest

from foldstudio import audit_folds, open_project
from foldstudio.project.project import DataChanged


def test_a_project_notices_that_the_inner_folds_which_it_audited_have_changed(tmp_path):
    columns = {"id": "ABCDEFGH", "fold": "11112222", "inner_1": "    1122", "inner_2": "1122    "}
    frame, path = (
        pd.DataFrame({name: [one.strip() for one in cells] for name, cells in columns.items()}),
        tmp_path / "a.csv",
    )
    frame.to_csv(path, index=False)
    audit_folds(path, group="id", fold_column="fold").export(project=tmp_path / "a.foldstudio")
    frame.assign(inner_2=[*"1212", *[""] * 4]).to_csv(path, index=False)
    with pytest.raises(DataChanged, match="inner_2"):
        open_project(tmp_path / "a.foldstudio")
