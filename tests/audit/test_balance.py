import math

import pytest

from foldstudio.audit.sentences import balance_sentence
from tests.studies import study_of


def test_the_three_gaps_of_a_number():
    study = study_of({"f": [1, 1, 1, 2], "y": [0, 1, 2, 5]}, no_group=True, fold_column="f", outcome="y")
    (balance,) = study.balances
    mean_gap = math.sqrt((1**2 + 3**2) / 2 / 3.5)
    assert (balance.size_gap, balance.spreads[0].mix_gap) == (0.5, 1)
    assert study.imbalance == pytest.approx(math.hypot(0.5, 1, mean_gap))
    assert balance_sentence(balance, study.data, "rows") == 'Folds hold 1 to 3 rows; the mean of "y" runs from 1 to 5.'


def test_a_row_without_an_outcome_counts_for_size_only():
    frame = {"f": [1, 1, 1, 2, 2], "y": ["yes", "no", None, "yes", "no"]}
    assert study_of(frame, no_group=True, fold_column="f", outcome="y").imbalance == pytest.approx(0.2)


def test_with_exposure_sizes_and_means_are_per_unit_of_it():
    frame = {"f": [1, 1, 2], "y": [10, 2, 6], "years": [1, 3, 2]}
    (balance,) = study_of(frame, no_group=True, fold_column="f", outcome="y", weight="years").balances
    assert balance.sizes.tolist() == [4, 2]
    assert balance.spreads[0].means == pytest.approx([3, 3])
