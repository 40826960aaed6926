"""Fits one reference model again for each way of holding out, all on the same rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints, dense_ranks
from foldstudio.engine.plan import Labelling
from foldstudio.models.job import FitJob, FitOutput, Splits
from foldstudio.models.names import TREES
from foldstudio.scoring.prediction import Prediction
from foldstudio.study.ladder.results import FittedLadder, FittedRung
from foldstudio.study.ladder.ways import OpenRows, Way, ways_to_hold_out
from foldstudio.study.study import Study

_FOLDS = 5
# Later times lie between these shares of the rows, and after the last. They train on about as many as folds do.
_TIME_CUTS = (0.6, 0.7, 0.8, 0.9)
# A sample needs this many units of each way. Beyond the second count of its rows, little more is learned of a unit.
_FEWEST_UNITS, _ENOUGH_ROWS = 20, 50


def run_jobs(jobs: Sequence[FitJob]) -> list[FitOutput]:
    return [job() for job in jobs]


def fit_ladder(
    study: Study,
    job: FitJob,
    as_prediction: Callable[[str, Floats], Prediction],
    run: Callable[[Sequence[FitJob]], list[FitOutput]],
) -> FittedLadder:
    """Fit the rungs of a study that has its fits, which `job` made."""
    assert study.fits is not None and study.data.outcome is not None
    model = next((one for one in study.fits.models if one.kind == TREES), study.fits.models[0])
    own = [job.splits[place] for place in study.plan.columns_of(0)]
    rows = np.flatnonzero(reduce(np.logical_or, (one.labelling.in_splits for one in own)) & study.data.outcome.known)
    ways = ways_to_hold_out(OpenRows(study, rows, job.outcome[rows]))
    random = np.random.default_rng(job.seed)
    sample = _sample(ways, rows, job.most_rows, random)
    is_sampled, job = len(sample) < len(rows), replace(job, models=(model.kind,))
    jobs = {way: one for way in ways[1:] if (one := _job(job, way, sample, random)).splits}
    if is_sampled:
        jobs[ways[0]] = replace(job, splits=tuple(_within(one, sample) for one in own))
    predicted = {
        way: [as_prediction(model.name, values) for values in output.predictions[model.kind]]
        for way, output in zip(jobs, run(list(jobs.values())) if jobs else (), strict=True)
    }
    predicted.setdefault(ways[0], [one for one in model.predictions.by_labelling[: len(own)] if one])
    merged = {way: reduce(_filled_from, predicted[way]) for way in ways if way in predicted}
    shared = np.isin(np.arange(len(study.table)), sample)
    rungs: dict[Way, Prediction] = {}
    for way, prediction in merged.items():
        # A rung that predicts none of the plan's rows cannot be compared with it.
        if (shared & prediction.present).any() or not rungs:
            rungs[way], shared = prediction, shared & prediction.present
    fitted = (
        FittedRung(way.new, way.label, way.remedy, _only(prediction, shared)) for way, prediction in rungs.items()
    )
    return FittedLadder(model.name, tuple(fitted), is_sampled)


def _sample(ways: Sequence[Way], rows: Ints, most: int | None, random: np.random.Generator) -> Ints:
    """Draw whole units of one way: the way whose draw leaves rows with most of their fellows in all the ways."""
    if most is None or len(rows) <= most:
        return rows
    every = [_units(way, rows) for way in ways if not way.in_time_order]
    draws = [random.permutation(len(rows)) < most]
    for units in every:
        shuffled = random.permutation(units.max() + 1)[units]
        draws.append((np.cumsum(np.bincount(shuffled)) <= most)[shuffled])

    # A draw of rows has the most units, so one draw is always left.
    fewest = [min(len(np.unique(units[draws[0]])), _FEWEST_UNITS) for units in every]
    draws = [one for one in draws if all(len(np.unique(u[one])) >= n for u, n in zip(every, fewest, strict=True))]
    return rows[max(draws, key=lambda draw: min((_share_kept(units, draw) for units in every), default=1))]


def _share_kept(units: Ints, draw: Bools) -> float:
    """Return how much of its unit the average drawn row still has."""
    drawn, whole = (np.bincount(one).clip(max=_ENOUGH_ROWS)[units[draw]] for one in (units[draw], units))
    return float(np.mean(drawn / whole))


def _units(way: Way, rows: Ints) -> Ints:
    """Number the units of some rows from 0. A row that has none is a unit by itself."""
    units = way.units[rows]
    return dense_ranks(np.where(units < 0, -1 - rows, units))


def _job(job: FitJob, way: Way, rows: Ints, random: np.random.Generator) -> FitJob:
    """Make the job for one rung. Its tuning holds out what its splits do."""
    count = len(way.units)
    if way.in_time_order:
        rows = rows[way.units[rows] >= 0]
        times = way.units[rows]
        ends = np.unique([*np.quantile(times, _TIME_CUTS, method="lower"), times.max()]) if len(rows) else ()
        masks = ((times <= cut, (times > cut) & (times <= end)) for cut, end in pairwise(ends))
        labellings = (Labelling.of_split(rows[train], rows[later], count) for train, later in masks)
        return replace(job, times=way.units, splits=tuple(Splits(one, False, True) for one in labellings))
    units, folds = np.zeros(count, np.intp), np.full(count, -1, np.int8)
    units[rows] = _units(way, rows)
    unit_count = int(units.max()) + 1
    folds[rows] = (random.permutation(unit_count) % _FOLDS)[units[rows]]
    splits = (Splits(Labelling.of_folds(folds, min(unit_count, _FOLDS)), True),) if unit_count > 1 else ()
    return replace(job, groups=units, splits=splits)


def _within(splits: Splits, rows: Ints) -> Splits:
    codes = np.full_like(splits.labelling.codes, -1)
    codes[rows] = splits.labelling.codes[rows]
    return replace(splits, labelling=replace(splits.labelling, codes=codes), measures_importance=False)


def _filled_from(first: Prediction, second: Prediction) -> Prediction:
    return replace(first, columns=tuple(np.where(first.present, first.columns, second.columns)))


def _only(prediction: Prediction, rows: Bools) -> Prediction:
    return replace(prediction, columns=tuple(np.where(rows, prediction.columns, np.nan)))
