"""A simulated clinic with an outcome of every family."""

import numpy as np
import pandas as pd

from foldstudio.settings.settings import Settings
from foldstudio.study.fitting.fit import fitted
from foldstudio.study.make import make_study
from foldstudio.table.frames import table_from_frame
from foldstudio.table.read_settings import ReadSettings

PREDICTORS = ("dose", "ward", "town", "year")


def clinic(patients=120, visits=4, seed=0):
    random, rows = np.random.default_rng(seed), patients * visits
    dose, ward = random.normal(size=rows), random.choice(["a", "b", "c"], rows)
    risk, years = dose + (ward == "a"), random.uniform(0.5, 2, rows)
    count = random.poisson(years * np.exp(risk / 2 - 1))
    return pd.DataFrame(
        {
            "patient": np.repeat([f"P{number}" for number in range(patients)], visits),
            "year": np.tile(2020 + np.arange(visits), patients),
            "dose": np.where(random.random(rows) < 0.05, np.nan, dose),
            "ward": ward,
            "town": random.choice([f"town{number}" for number in range(20)], rows),
            "years": years,
            "binomial": np.where(risk + random.logistic(size=rows) > 0, "yes", "no"),
            "multinomial": pd.cut(risk + random.normal(size=rows), 3, labels=["low", "mid", "high"]).astype(str),
            "poisson": count,
            "tweedie": random.gamma(count * 5, 100),
            "normal": risk + random.normal(size=rows),
        }
    )


def planned(frame, **settings):
    chosen = Settings(**{"group": "patient", "fit": ("linear", "trees"), "predictor": PREDICTORS} | settings)
    return make_study(table_from_frame(frame, ReadSettings()), chosen)


def with_models(frame, **settings):
    return fitted(planned(frame, **settings), print)
