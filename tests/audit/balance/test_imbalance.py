import math

import numpy as np
import pytest

from foldstudio.audit.sentences import balance_sentence
from tests.studies import study_of


def test_the_gaps_of_a_number():
    study = study_of({"f": [1, 1, 1, 2], "y": [0, 1, 2, 5]}, no_group=True, fold_column="f", outcome="y")
    (balance,) = study.balances
    (spread,) = balance.spreads
    overall = np.array([3, 2, 1]) / 4
    cut_gaps = (np.array([[2 / 3, 1 / 3, 0], [1, 1, 1]]) - overall) / np.sqrt(overall * (1 - overall))
    mean_gap = math.sqrt((1**2 + 3**2) / 2 / 3.5)
    assert (balance.size_gap, spread.count_gap) == (0.5, 0.5)
    assert spread.mix_gap == pytest.approx(np.mean(cut_gaps**2) ** 0.5)
    assert study.imbalance == pytest.approx(math.hypot(0.5, 0.5, 1.9 * np.mean(cut_gaps**2) ** 0.5, 0.6 * mean_gap))
    assert balance_sentence(balance, study.data, "rows") == 'Folds hold 1 to 3 rows; the mean of "y" runs from 1 to 5.'


def test_a_row_without_an_outcome_counts_for_size_only():
    frame = {"f": [1, 1, 1, 2, 2], "y": ["yes", "no", None, "yes", "no"]}
    assert study_of(frame, no_group=True, fold_column="f", outcome="y").imbalance == pytest.approx(0.2)


def test_with_exposure_sizes_and_means_are_per_unit_of_it():
    frame = {"f": [1, 1, 2], "y": [10, 2, 6], "years": [1, 3, 2]}
    (balance,) = study_of(frame, no_group=True, fold_column="f", outcome="y", weight="years").balances
    assert balance.sizes.tolist() == [4, 2]
    assert balance.spreads[0].means == pytest.approx([3, 3])


def test_equal_rates_do_not_hide_unequal_totals():
    frame = {"f": [1, 1, 2, 2], "y": [2, 2, 8, 8], "years": [1, 1, 4, 4]}
    study = study_of(frame, no_group=True, fold_column="f", outcome="y", outcome_kind="number", weight="years")
    (spread,) = study.balances[0].spreads
    assert (spread.mix_gap, spread.totals_gap, spread.imbalance) == (0, 1, 1.9)


def test_the_random_folds_for_comparison_keep_a_dominant_group_out_of_the_test_part_too():
    frame = {"id": ["fleet"] * 100 + [f"car {number}" for number in range(200)]}
    for seed in range(12):
        balance = study_of(frame, group="id", test_share=0.3, seed=seed).random_balance
        assert balance.rows[-1] == balance.groups[-1] == 90
