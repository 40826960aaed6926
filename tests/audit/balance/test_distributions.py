from collections import Counter

import numpy as np
import pytest

from foldstudio.audit.balance.distributions import (
    MOST_SIZE_BANDS,
    density,
    groups_per_fold,
    ordered_values,
    quantiles,
    size_bands,
)
from foldstudio.engine.plan import Membership
from tests.studies import ids_of_sizes, portfolio, study_of


def test_holdings_count_a_divided_group_in_each_of_its_folds():
    frame = portfolio().assign(cv=lambda frame: frame.index % 3)
    study = study_of(frame, group="policy", fold_column="cv", weight="exposure")
    holdings = groups_per_fold(study.plan.membership(), study.data.groups, study.data.exposure)
    expected = frame.groupby(["cv", "policy"])["exposure"].agg(["size", "sum"])
    names = map(study.data.groups.name, holdings.groups)
    assert list(zip(holdings.folds, names, strict=True)) == list(expected.index)
    assert holdings.rows.tolist() == expected["size"].tolist()
    assert holdings.sizes == pytest.approx(expected["sum"].to_numpy())


@pytest.mark.parametrize("sizes", [[3] * 6, [1, 2, 2, 5, 9, 9], [*range(1, 30), 150, 4000]])
def test_every_group_is_in_the_band_of_its_size(sizes):
    study = study_of({"policy": ids_of_sizes(sizes)}, group="policy", folds=2)
    bands = size_bands(groups_per_fold(study.plan.membership(), study.data.groups), 2)
    expected = Counter(next(band for band in bands.limits if band[0] <= size <= band[1]) for size in sizes)
    assert dict(zip(bands.limits, bands.counts.sum(axis=0), strict=True)) == expected
    assert len(bands.limits) <= MOST_SIZE_BANDS


def test_ordered_values_are_those_known_in_the_folds_asked_for():
    membership = Membership(np.array([0, 1, 2, 3, 4, 0]), np.array([2, 0, 2, 1, 2, 0]), ("a", "b", "c", "d"), None)
    found = ordered_values(membership, np.array([9, 8, np.nan, 6, 5]), [2, 3, 0])
    assert [values.tolist() for values in found] == [[5, 9], [], [8, 9]]


@pytest.mark.parametrize("count", [1, 2, 7, 100])
def test_quantiles_agree_with_numpy(count):
    values, shares = np.sort(np.random.default_rng(0).normal(size=count)), [0, 0.25, 0.5, 0.9, 1]
    assert quantiles(values, shares) == pytest.approx(np.quantile(values, shares))


def test_a_density_adds_up_to_one_and_peaks_where_the_values_do():
    shares = density(np.sort(np.random.default_rng(0).normal(12.5, 3, 5000)), np.arange(41.0))
    assert shares.sum() == pytest.approx(1)
    assert shares.argmax() == 12
