import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from foldstudio.table.columns.within_groups import GroupSpellings, sampled_columns
from tests.studies import finding_of, study_of


@pytest.mark.parametrize("seed", range(5))
def test_each_groups_value_is_the_one_that_pandas_finds(seed):
    random = np.random.default_rng(seed)
    groups = np.append(np.arange(60), random.integers(-1, 60, 120))
    cells = random.choice(["a", "A", "b", "", "NA"], len(groups))
    value_of = {"a": 0, "A": 0, "b": 1, "": -1, "NA": -1}
    column = GroupSpellings.of(pa.chunked_array([cells]), groups, np.bincount(groups[groups >= 0]))
    highest, varies, several = column.per_group(np.array([value_of[one] for one in column.texts.to_pylist()]))
    values = pd.Series(cells).map(value_of)
    by_group = values.where(values >= 0)[groups >= 0].groupby(groups[groups >= 0])
    assert highest.tolist() == by_group.max().fillna(-1).tolist()
    assert varies.tolist() == (by_group.nunique() > 1).tolist()
    assert several == (by_group.count() > 1).sum()


@pytest.mark.parametrize("small", [10, 50])
def test_neither_one_large_group_nor_missing_words_hide_a_steady_column(small):
    random = np.random.default_rng(0)
    policy = np.append(np.repeat(np.arange(1, small), 2), np.zeros(900, int))
    born = np.where(policy > 0, 1900 + policy, random.integers(1900, 2000, len(policy)))
    town = np.where(np.arange(len(policy)) % 2, "unknown", policy.astype(str))
    frame = pd.DataFrame({"policy": policy, "born": born, "town": town, "loss": random.random(len(policy))})
    data = study_of(frame, group="policy").data
    assert [name for name, _ in sampled_columns(data.table, data.groups)] == ["policy", "born", "town"]


def test_a_varying_trait_is_noted_where_few_groups_have_several_rows():
    policy = np.append(np.arange(20_000), np.arange(60))
    frame = pd.DataFrame({"policy": policy, "born": 1900 + policy % 90})
    frame.loc[0, "born"] = 1999
    assert "varies within 1 (0)" in finding_of(study_of(frame, group="policy"), "inconsistent-group").message
