"""A simulated clinic's visits, in which the tests plant leaks."""

import numpy as np
import pandas as pd

from tests.studies import study_of


def visits(patients=300, each=4, death_rate=0.2, seed=0):
    random = np.random.default_rng(seed)
    person = np.repeat(np.arange(patients), each)

    def trait(values):
        return np.asarray(values)[person]

    return pd.DataFrame(
        {
            "patient": person + 1,
            "visit": np.tile(np.arange(1, each + 1), patients),
            "centre": trait(random.choice(list("ABCDEFGH"), patients)),
            "sex": trait(random.choice(["f", "m"], patients)),
            "born": trait(random.integers(1930, 2000, patients)),
            "pressure": random.normal(130, 15, len(person)).round(1),
            "cost": random.lognormal(5, 1, len(person)).round(2),
            "died": trait(random.random(patients) < death_rate).astype(int),
        }
    )


def searched(frame, code, **settings):
    """Return the result of one search, which must not have broken off."""
    study = study_of(frame, **({} if settings.get("no_group") else {"group": "patient"}) | settings)
    (outcome,) = (one for one in study.leaks.outcomes if one.search.code == code)
    assert not outcome.is_fault, outcome.result
    return outcome.result


def named(result, severity="warning"):
    return [name for finding in result.findings if finding.severity == severity for name in finding.columns]


def with_remedy(finding, place=0):
    return finding.remedies[place].changes


def mean_by(frame, outcome, key, prior=0, own=0):
    by_key = frame.groupby(key)[outcome]
    total = by_key.transform("sum") - own * frame[outcome].fillna(0) + prior * frame[outcome].mean()
    return (total / (by_key.transform("count") - own + prior)).round(4)


def within(frame, outcome, change):
    return frame.sort_values("visit").groupby("patient")[outcome].transform(change)
