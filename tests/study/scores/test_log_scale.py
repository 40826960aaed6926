import numpy as np
import pandas as pd
import pytest

import foldstudio


@pytest.mark.parametrize("mean", [-1.5, 0, 0.05])
def test_predictions_left_on_the_log_scale_are_noticed(mean):
    random = np.random.default_rng(0)
    link = mean + random.normal(0, 0.6, 600)
    frame = pd.DataFrame({"id": np.arange(600) // 3, "y": random.poisson(np.exp(link))})
    frame["fold"] = frame["id"] % 5

    def codes(prediction):
        settings = {"group": "id", "outcome": "y", "fold_column": "fold", "prediction": "p"}
        return [one.code for one in foldstudio.audit_folds(frame.assign(p=prediction), **settings).findings]

    assert "prediction-scale" in codes(link)
    assert "prediction-scale" not in codes(np.exp(link))
