"""What an analyst would fit in place of the reference models. Each takes a job and a Tweedie power, None for classes.

The tuned rivals are told the family by which they will be judged, and get the weekday and the day of the year.
"""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge, TweedieRegressor
from sklearn.metrics import mean_tweedie_deviance
from sklearn.model_selection import GroupShuffleSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, SplineTransformer, StandardScaler


def loss(actual, predicted, power):
    if power is None:
        return -np.log(predicted[np.arange(len(actual)), actual.astype(int)].clip(1e-15)).mean()
    return mean_tweedie_deviance(actual, predicted.ravel(), power=power)


def predicted_by(model, predictors, power):
    return model.predict_proba(predictors) if power is None else model.predict(predictors)[:, None]


def out_of_fold(fit, job, power, calendar=True):
    predictors, is_category = job.predictors, job.is_category
    for days in job.predictors.T[job.is_date & calendar]:
        dates = pd.to_datetime(days, unit="D")
        predictors = np.column_stack([predictors, dates.day_of_week, dates.day_of_year])
        is_category = np.append(is_category, [True, False])
    predicted = np.full((len(job.outcome), job.response.width), np.nan)
    for train, validate in job.splits[0].labelling.splits():
        model = fit(predictors[train], job.outcome[train], job.groups[train], is_category, power)
        predicted[validate] = predicted_by(model, predictors[validate], power)
    return predicted


def inner_split(groups):
    return next(GroupShuffleSplit(1, test_size=0.25, random_state=0).split(groups, groups=groups))


def spline_glm(x, y, groups, is_category, power):
    """Cubic splines on five quantile knots, with the best of four ridge penalties on held-out groups."""
    is_curved = ~is_category & np.array([len(np.unique(one[~np.isnan(one)])) > 5 for one in x.T])
    splines = make_pipeline(SimpleImputer(), SplineTransformer(knots="quantile"))
    steps = [
        ("categories", OneHotEncoder(handle_unknown="ignore", sparse_output=False), is_category),
        ("slopes", make_pipeline(SimpleImputer(add_indicator=True), StandardScaler()), ~is_category),
        ("splines", splines, is_curved),
    ]
    design = ColumnTransformer(steps).fit(x)
    matrix, (fits, held) = design.transform(x), inner_split(groups)

    def glm(penalty):
        if power is None:
            return LogisticRegression(C=1 / penalty, solver="newton-cholesky")
        alpha = penalty * y.mean() ** (2 - power) / len(y)
        return TweedieRegressor(power=power, alpha=alpha, solver="newton-cholesky") if power else Ridge(penalty)

    def held_out_loss(penalty):
        return loss(y[held], predicted_by(glm(penalty).fit(matrix[fits], y[fits]), matrix[held], power), power)

    return make_pipeline(design, glm(min((0.1, 1, 10, 100), key=held_out_loss)).fit(matrix, y))


def tuned_lightgbm(x, y, groups, is_category, power):
    """The best of three sizes of tree, each stopped early on held-out groups, and then grown on all the rows."""
    import lightgbm

    objective = {0: "l2", 1: "poisson", 1.5: "tweedie", 2: "gamma"}.get(power)
    kind = lightgbm.LGBMClassifier if power is None else lightgbm.LGBMRegressor
    booster = partial(kind, objective=objective, learning_rate=0.05, n_jobs=1, verbose=-1, random_state=0)
    categories, (fits, held) = np.flatnonzero(is_category).tolist(), inner_split(groups)
    trials = [
        booster(num_leaves=leaves, n_estimators=1000).fit(
            x[fits],
            y[fits],
            eval_set=[(x[held], y[held])],
            categorical_feature=categories,
            callbacks=[lightgbm.early_stopping(30, verbose=False)],
        )
        for leaves in (4, 12, 31)
    ]
    best = min(trials, key=lambda one: loss(y[held], predicted_by(one, x[held], power), power))
    return booster(num_leaves=best.num_leaves, n_estimators=best.best_iteration_).fit(
        x, y, categorical_feature=categories
    )


def default_linear(x, y, groups, is_category, power):
    scaled = make_pipeline(SimpleImputer(), StandardScaler())
    steps = [("categories", OneHotEncoder(handle_unknown="ignore"), is_category), ("numbers", scaled, ~is_category)]
    return make_pipeline(ColumnTransformer(steps), LogisticRegression() if power is None else Ridge()).fit(x, y)


def default_trees(x, y, groups, is_category, power):
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan, max_categories=255)
    booster = HistGradientBoostingClassifier if power is None else HistGradientBoostingRegressor
    return make_pipeline(
        ColumnTransformer([("categories", encoder, is_category)], remainder="passthrough"),
        booster(categorical_features=list(range(is_category.sum())) or None, random_state=0),
    ).fit(x, y)


RIVALS = {"linear": partial(out_of_fold, spline_glm), "trees": partial(out_of_fold, tuned_lightgbm)}
DEFAULTS = [partial(out_of_fold, fit, calendar=False) for fit in (default_linear, default_trees)]
