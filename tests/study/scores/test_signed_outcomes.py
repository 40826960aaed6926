"""Predictions in the wrong units are noticed where the outcome's total is negative or near zero."""

import numpy as np
import pytest

from tests.studies import finding_of, study_of

SIGNAL, NOISE, OTHER = np.random.default_rng(0).normal(size=(3, 4000))


def scale_finding(y, p):
    frame = {"y": y, "p": p, "fold": np.arange(len(y)) % 5 + 1}
    return finding_of(
        study_of(frame, no_group=True, outcome="y", fold_column="fold", prediction="p"), "prediction-scale"
    )


@pytest.mark.parametrize("mean", [-0.1, 0, 0.1])
@pytest.mark.parametrize("factor", [100, 0.01])
def test_changes_predicted_in_other_units_get_their_true_factor(mean, factor):
    message = scale_finding(mean + SIGNAL + NOISE / 10, factor * (mean + SIGNAL)).message
    assert f"varies {factor} times" in message


@pytest.mark.parametrize("p", [SIGNAL, SIGNAL + 0.2, SIGNAL / 2, SIGNAL / 5 + OTHER, np.full(4000, 0.1)])
def test_sound_shrunk_and_weak_predictions_of_changes_pass(p):
    assert not scale_finding(0.1 + SIGNAL + NOISE, p)


def test_losses_written_as_negative_amounts_are_compared_in_total():
    assert "predicts 12 times" in scale_finding(SIGNAL + NOISE - 20, 12 * (SIGNAL - 20)).message
