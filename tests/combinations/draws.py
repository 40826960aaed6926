"""Draws small untidy tables, and combinations of settings for them."""

import numpy as np
import pandas as pd

PATTERN = r"scan_(.+)_\d+\.png"
KINDS_OF_PLAN = range(7)


def pick(random, *options):
    return options[random.integers(len(options))]


def some_of(random, **options):
    """Keep each setting by its own chance, with one of its values."""
    return {name: pick(random, *values) for name, (chance, *values) in options.items() if random.random() < chance}


def draw_table(random):
    """Draw visits whose IDs vary in case, may be blank, share homes and may have a twin with a suffix."""
    patients = random.integers(15, 45)
    who = np.repeat(np.arange(patients), random.integers(1, 6, patients))
    who = pick(random, who, random.permutation(who))
    rows = len(who)

    def sometimes(share):
        return (random.random(rows) < pick(random, 0, share)) & (np.arange(rows) > 0)

    ids = pd.Series([f"P{one:03}" for one in who])
    ids = ids.mask(sometimes(0.1), ids.str.lower()).mask(sometimes(0.5) & (who < 3), ids + "-old")
    days = random.integers(0, 500, patients)[who] + random.integers(0, pick(random, 30, 400), rows)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(days - days % pick(random, 1, 30), "D")
    dose = random.normal(size=rows).round(2)
    frame = pd.DataFrame(
        {
            "row": [f"r{row}" for row in random.permutation(rows)],
            "patient": ids.mask(sometimes(0.06)),
            "home": pd.Series([f"H{one}" for one in random.integers(0, patients * 2, patients)[who]]),
            "day": pd.Series(days.strftime("%Y-%m-%d")).mask(sometimes(0.03)),
            "dose": dose,
            "years": random.uniform(0.2, 2, rows).round(2),
            "cost": pd.Series((20 + 2 * dose + random.normal(0, 3, rows)).round(2)).mask(sometimes(0.05)),
            "claims": random.poisson(0.8, rows),
            "ill": np.where(dose + random.logistic(size=rows) > 0, "yes", "no"),
        }
    )
    frame["home"] = frame["home"].mask(sometimes(0.2))
    frame["file"] = ("scan_" + frame["patient"] + "_" + frame["row"].str[1:] + ".png").fillna("unknown")
    return frame


def draw_settings(random, frame, kind=None):
    """Draw settings that mostly go together, so that few draws are spent on refusals. `kind` picks the kind of plan."""
    settings = pick(random, {"group": "patient"}, {"group": "file", "group_pattern": PATTERN})
    settings |= some_of(
        random,
        link=(0.35, "home"),
        join_matches=(0.35, True),
        blank_ids=(1 if frame["patient"].isna().any() else 0.1, "exclude", "own", "together", "fill-down"),
        outcome=(0.85, "cost", "claims", "ill"),
        weight=(0.3, "years"),
    )
    limits = some_of(random, gap=(0.4, 1, 3, "20d", "1m"), window=(0.4, 8, 30, "200d", "9m"))
    dated = {"time": "day", "test_from": pick(random, "2021-01-01", "2021-03-15")} | limits
    folds = {"folds": pick(random, 2, 3)}
    nested = some_of(random, inner_folds=(0.4, 2, 3))
    repeated = some_of(random, repeats=(0.3, 2))
    target = some_of(random, target=(0.5, "new", "new", "known"))
    holdout = {"method": "holdout", "shares": pick(random, "70,30", "60,20,20")}
    k_fold = folds | some_of(random, method=(0.3, "random", "greedy"))
    back_test = folds | {"time": "day", "target": pick(random, "later", "new-later")}
    plans = (
        k_fold | nested | repeated | target,
        k_fold | nested | repeated | target | {"test_share": 0.25},
        holdout | nested | repeated | target,
        k_fold | dated | nested | repeated | target,
        {"method": "holdout"} | dated | nested | target,
        back_test | limits,
        back_test | dated,
    )
    settings |= pick(random, *plans) if kind is None else plans[kind]
    if "outcome" in settings:
        settings |= some_of(random, fit=(0.25, "linear", "linear", "trees"))
        if {"test_share", "test_from", "shares"} & settings.keys():
            settings |= some_of(random, score_test=(0.3, True))
    return settings
