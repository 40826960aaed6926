"""Compares the reference models with their rivals: python -m tests.benchmarks.models FOLDER

The folder holds tables of Rdatasets as PACKAGE_ITEM.csv, and any that it lacks are skipped. All sides get the same
folds and columns, and one thread. The rivals need `pip install lightgbm`. Their results are kept in the folder.
"""

import argparse
import json
import time
import warnings
from dataclasses import replace
from pathlib import Path
from statistics import geometric_mean

import pandas as pd
from threadpoolctl import threadpool_limits

from foldstudio.settings.settings import Settings
from foldstudio.study.fitting.fit import prepare_fit
from foldstudio.study.make import make_study
from foldstudio.table.frames import table_from_frame
from foldstudio.table.read_settings import ReadSettings
from tests.benchmarks.rivals import DEFAULTS, RIVALS, loss

MOST_ROWS = 5000
POWERS = {"log loss": None, "squared": 0, "Poisson": 1, "Tweedie": 1.5, "gamma": 2}
CALENDAR = "wday year month day_of_year day_of_month day_of_week"
# Each has its loss, its group, its outcome, and the columns that restate the outcome or a date.
TUNED_ON = {
    "mosaicData_Births": ("squared", None, "births", CALENDAR),
    "AER_Medicaid1986": ("Poisson", None, "visits", ""),
    "COUNT_rwm1984": ("Poisson", None, "docvis", "hospvis"),
    "Ecdat_PatentsRD": ("Poisson", "fi", "patent", ""),
    "wooldridge_charity": ("Tweedie", None, "gift", "respond"),
    "modeldata_Sacramento": ("gamma", "zip", "price", ""),
    "modeldata_check_times": ("gamma", None, "check_time", "package status"),
    "ggplot2_diamonds": ("gamma", None, "price", ""),
    "AER_CPS1988": ("gamma", None, "wage", ""),
    "modeldata_car_prices": ("squared", None, "Price", ""),
    "modeldata_concrete": ("squared", None, "compressive_strength", ""),
    "Ecdat_Cigar": ("squared", "state", "sales", ""),
    "Ecdat_Males": ("squared", "nr", "wage", ""),
    "AER_HMDA": ("log loss", None, "deny", ""),
    "mlmRev_Contraception": ("log loss", "district", "use", "woman"),
    "carData_Chile": ("log loss", None, "vote", ""),
}
# These were chosen before any model was run on them, and no constant was set on them.
HELD_OUT = {
    "mosaicData_BirthsCDC": ("squared", None, "births", CALENDAR),
    "modeldata_hotel_rates": ("squared", None, "avg_price_per_room", "arrival_date_num historical_adr"),
    "Ecdat_Computers": ("squared", None, "price", ""),
    "AER_DoctorVisits": ("Poisson", None, "visits", ""),
    "AER_NMES1988": ("Poisson", None, "visits", "nvisits ovisits novisits emergency hospital"),
    "Ecdat_MedExp": ("Tweedie", None, "med", ""),
    "ggplot2_txhousing": ("gamma", "city", "sales", "volume"),
    "mosaicData_SaratogaHouses": ("gamma", None, "price", ""),
    "AER_PSID7682": ("gamma", "id", "wage", ""),
    "modeldata_credit_data": ("log loss", None, "Status", ""),
    "mlmRev_guImmun": ("log loss", "comm", "immun", "kid mom"),
    "modeldata_hpc_data": ("log loss", None, "class", ""),
}


def job_for(path, group, outcome, dropped):
    """Make the job of the plan's own fits alone, without the leakage check or the importances."""
    frame = pd.read_csv(path).drop(columns=["rownames", *dropped.split()], errors="ignore").dropna(subset=outcome)
    frame = frame.sample(min(len(frame), MOST_ROWS), random_state=0).sort_index()
    predictors = tuple(name for name in frame if name not in (group, outcome))
    if group is None:
        frame, group = frame.assign(row=range(len(frame))), "row"
    chosen = Settings(group=group, outcome=outcome, predictor=predictors, fit=tuple(RIVALS), folds=5)
    job = prepare_fit(make_study(table_from_frame(frame, ReadSettings()), chosen)).job
    return replace(job, splits=(replace(job.splits[0], measures_importance=False),))


def timed(work, clock):
    start = clock()
    return work(), clock() - start


def rivals_results(job, power, clock):
    predicted, seconds = timed(lambda: {name: rival(job, power) for name, rival in RIVALS.items()}, clock)
    losses = {name: loss(job.outcome, one, power) for name, one in predicted.items()}
    return losses | {"seconds": seconds, "default": timed(lambda: [one(job, power) for one in DEFAULTS], clock)[1]}


def compare(job, power, theirs, clock):
    """Return our loss over the rival's for each model, then our time over the rivals' and over the default's."""
    output, seconds = timed(job, clock)
    ratios = [loss(job.outcome, output.predictions[name][0], power) / theirs[name] for name in RIVALS]
    return *ratios, seconds / theirs["seconds"], seconds / theirs["default"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuned-on", action="store_true", help="Use the tables that the constants were set on.")
    parser.add_argument("--wall-clock", action="store_true", help="Run the rivals afresh, and time all by the clock.")
    arguments = parser.parse_args()
    clock = time.perf_counter if arguments.wall_clock else time.process_time
    warnings.simplefilter("ignore")
    print("| data | loss | `linear` | `trees` | time, of the rivals' | time, of the default's |")
    print("|---|---" + "|--:" * 4 + "|")
    results = []
    for name, (measure, *columns) in (TUNED_ON if arguments.tuned_on else HELD_OUT).items():
        path, kept = arguments.folder / f"{name}.csv", arguments.folder / f"{name}.{clock.__name__}.json"
        if not path.exists():
            continue
        job, power = job_for(path, *columns), POWERS[measure]
        with threadpool_limits(1):
            if arguments.wall_clock or not kept.exists():
                kept.write_text(json.dumps(rivals_results(job, power, clock)))
            results.append(compare(job, power, json.loads(kept.read_text()), clock))
        print(f"| {name.replace('_', '/', 1)} | {measure} |", *(f"{one:.2f} |" for one in results[-1]), flush=True)
    for name, summary in (("geometric mean", geometric_mean), ("worst", max)):
        print(f"| **{name}** | |", *(f"{summary(ratios):.2f} |" for ratios in zip(*results, strict=True)))


if __name__ == "__main__":
    main()
