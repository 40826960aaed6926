from dataclasses import replace

import numpy as np
import pytest

from foldstudio.study.fitting.fit import fitted
from tests.audit.leaks.clinic import visits
from tests.studies import study_of

VISITS = visits().assign(patient=lambda rows: "P" + rows["patient"].astype(str))
SCORED = VISITS.assign(fold=np.arange(len(VISITS)) // 4 % 5 + 1, model=VISITS["cost"] + 0.01)


@pytest.mark.parametrize(
    ("code", "frame", "settings"),
    [
        ("placeholder-id", VISITS.assign(patient=VISITS["patient"].where(VISITS.index >= 80, "unknown")), {}),
        ("damaged-ids", VISITS.assign(patient=VISITS["patient"].where(VISITS.index > 0, "12-Mar")), {}),
        ("near-perfect-prediction", SCORED, {"outcome": "cost", "fold_column": "fold", "prediction": "model"}),
    ],
)
def test_a_warning_that_suspects_a_leak_is_amber_until_dismissed_and_listed_once(code, frame, settings):
    study = study_of(frame, group="patient", **settings)
    about = f"{code}:model" if "prediction" in settings else code
    dismissed = study.with_settings(replace(study.settings, dismiss=f"{about}=Looked at"))
    assert study.with_settings(replace(study.settings, dismiss=f"{code}:another=Looked at")).verdict == "suspect"
    assert (study.verdict, dismissed.verdict) == ("suspect", "passed")
    assert [one.severity for one in (*study.findings, *dismissed.findings) if one.code == code] == ["warning", "info"]


def test_a_fit_that_ends_after_the_search_can_still_turn_the_verdict_amber():
    # The search for formulas gives up on a sum of so many terms.
    terms = {f"x{place}": one for place, one in enumerate(np.random.default_rng(0).normal(size=(20, 200)))}
    frame = {"patient": [f"P{row // 2}" for row in range(200)], **terms, "y": sum(terms.values())}
    study = study_of(frame, group="patient", outcome="y", fit="linear", folds=2)
    assert study.verdict == "passed"
    assert fitted(study, print).verdict == "suspect"
