"""Compares the reference models with scikit-learn's default pipeline: python -m tests.benchmarks.models FOLDER

The folder holds public data sets as CSV files with the names below. Any that it lacks are skipped. Both sides get the
same folds and predictors. Loss is log loss or squared error, and time is CPU time on one thread.
"""

import argparse
import time
import warnings
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, Ridge, RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from threadpoolctl import threadpool_limits

from foldstudio.files.read import read_table
from foldstudio.study.fitting.fit import prepare_fit
from foldstudio.study.make import make_study
from foldstudio.study.settings.settings import Settings
from foldstudio.table.read_settings import ReadSettings

MODELS = ("linear", "trees")
# Each has its group, its outcome, and the columns that restate the outcome. The models' constants were set on these.
TUNED_ON = {
    "ames": ("Neighborhood", "Sale_Price"),
    "contraception": ("district", "use"),
    "nycflights": ("tailnum", "arr_delay"),
    "toenail": ("patientID", "outcome"),
    "wisconsin_property_fund": ("PolicyNum", "Freq", "y", "lny", "yAvg"),
    "cas_loss_reserve": ("GRCODE", "IncurLoss"),
    "cgd": ("id", "status"),
    "auto_claims": ("STATE", "PAID"),
    "chem97": ("school", "score"),
    "claims_long": ("policyID", "claim", "numclaims"),
    "congress_age": ("bioguide", "party"),
    "indo_rct": ("site", "outcome", "bleed"),
    "muscatine": ("id", "obese", "numobese"),
    "penguins_raw": ("Individual ID", "Body Mass (g)"),
    "portal_surveys": ("plot_id", "weight"),
    "respiratory": ("id", "outcome"),
    "wisconsin_claims": ("PolicyNum", "Claim"),
    "workers_comp": ("CL", "LOSS"),
    "airfare": ("id", "fare", "lfare"),
    "arthritis": ("id", "y"),
    "bacteria": ("ID", "y"),
    "Exam": ("school", "normexam", "student"),
    "Mmmec": ("region", "deaths", "county"),
    "Produc": ("state", "unemp"),
}
# These come with R packages, and were chosen before any model was run on them.
HELD_OUT = {
    "dietox": ("Pig", "Weight"),
    "EmplUK": ("firm", "emp"),
    "epil": ("subject", "y"),
    "gapminder": ("country", "lifeExp"),
    "grouseticks": ("LOCATION", "TICKS", "INDEX", "BROOD"),
    "guImmun": ("comm", "immun", "kid", "mom"),
    "Guns": ("state", "violent", "murder", "robbery"),
    "Hsb82": ("school", "mAch"),
    "Males": ("nr", "union"),
    "medpar": ("provnum", "died"),
    "pbcseq": ("id", "ascites", "futime", "status"),
    "PSID7682": ("id", "wage"),
    "rwm5yr": ("id", "docvis"),
    "Sacramento": ("zip", "price"),
    "VerbAgg": ("id", "resp", "r2"),
}


def job_for(path, group, outcome, *exclude):
    """Make the job of the plan's own fits alone, without the leakage check or the importances."""
    table = read_table(path, ReadSettings())
    folds = 4 if path.stem == "indo_rct" else 5
    chosen = Settings(group=group, outcome=outcome, exclude=exclude, fit=MODELS, folds=folds, blank_ids="exclude")
    job = prepare_fit(make_study(table, chosen)).job
    return replace(job, splits=(replace(job.splits[0], measures_importance=False),))


def default_pipeline(model, job):
    categories, numbers = np.flatnonzero(job.is_category), np.flatnonzero(~job.is_category)
    if model != "trees":
        regressor, classifier = (Ridge, LogisticRegression) if model == "linear" else (RidgeCV, LogisticRegressionCV)
        scaled = make_pipeline(SimpleImputer(), StandardScaler())
        steps = [("categories", OneHotEncoder(handle_unknown="ignore"), categories), ("numbers", scaled, numbers)]
        return make_pipeline(ColumnTransformer(steps), classifier() if job.class_count else regressor())
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan, max_categories=255)
    # Its own early stopping refuses a class with one training row.
    stops = False if job.class_count and np.unique(job.outcome, return_counts=True)[1].min() < 20 else "auto"
    booster = HistGradientBoostingClassifier if job.class_count else HistGradientBoostingRegressor
    return make_pipeline(
        ColumnTransformer([("categories", encoder, categories)], remainder="passthrough"),
        booster(categorical_features=list(range(len(categories))) or None, early_stopping=stops, random_state=0),
    )


def peer_predictions(model, job):
    # A class that training lacks gets the small chance that our models give it, or it alone would decide the loss.
    predicted = np.full((len(job.outcome), job.class_count or 1), 0.5 / len(job.outcome))
    for train, validate in job.splits[0].labelling.splits():
        train = train[~np.isnan(job.outcome[train])]
        pipeline = default_pipeline(model, job).fit(job.predictors[train], job.outcome[train])
        if job.class_count:
            predicted[np.ix_(validate, pipeline.classes_.astype(int))] = pipeline.predict_proba(
                job.predictors[validate]
            )
        else:
            predicted[validate, 0] = pipeline.predict(job.predictors[validate])
    return predicted


def own_predictions(model, job):
    return replace(job, models=(model,))().predictions[model][0]


def loss_and_seconds(predict, model, job):
    start = time.process_time()
    predicted = predict(model, job)
    seconds = time.process_time() - start
    rows = np.flatnonzero(~np.isnan(job.outcome) & (job.groups >= 0))
    if job.class_count:
        return -np.log(predicted[rows, job.outcome[rows].astype(int)].clip(1e-15)).mean(), seconds
    return np.square(predicted[rows, 0] - job.outcome[rows]).mean(), seconds


def compare(job):
    """Return our loss over theirs for each model, then their time over ours for each model and for both.

    Last comes the linear speed beside a peer that also chooses its penalty.
    """
    ours, theirs = (
        np.array([loss_and_seconds(predict, model, job) for model in MODELS])
        for predict in (own_predictions, peer_predictions)
    )
    tuned = loss_and_seconds(peer_predictions, "tuned linear", job)[1]
    return (*(ours / theirs)[:, 0], *(theirs / ours)[:, 1], theirs[:, 1].sum() / ours[:, 1].sum(), tuned / ours[0, 1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuned-on", action="store_true", help="Use the data sets that the constants were set on.")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", module="sklearn")
    print("| data | linear loss | trees loss | linear speed | trees speed | speed of both | linear speed, peer tuned |")
    print("|---" * 7 + "|")
    results = []
    for name, columns in (TUNED_ON if arguments.tuned_on else HELD_OUT).items():
        if (path := arguments.folder / f"{name}.csv").exists():
            with threadpool_limits(1):
                results.append(compare(job_for(path, *columns)))
            print(f"| {name} |", *(f"{ratio:.2f} |" for ratio in results[-1]), flush=True)
    for name, average in (("geometric mean", geometric_mean), ("median", median)):
        print(f"| {name} |", *(f"{average(ratios):.2f} |" for ratios in zip(*results, strict=True)))


if __name__ == "__main__":
    main()
