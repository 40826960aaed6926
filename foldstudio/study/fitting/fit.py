"""Chooses the predictors, prepares the job that fits the reference models, and makes predictions of its output."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldstudio.base.arrays import Floats
from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.engine.plan import Labelling, Plan
from foldstudio.models.job import FitJob, FitOutput, Splits
from foldstudio.models.names import MODEL_TITLES
from foldstudio.models.response import modelled
from foldstudio.scoring.baselines.leakage import LeakageFolds, leakage_folds, leakage_score
from foldstudio.scoring.baselines.training_totals import SplitRows
from foldstudio.scoring.final_score import plan_of_test_part
from foldstudio.scoring.prediction import OutOfFold, Prediction
from foldstudio.scoring.results import Leakage
from foldstudio.study.fitting.left_out import why_left_out
from foldstudio.study.fitting.results import Fits, FittedModel, LeftOut
from foldstudio.study.fitting.strength import Strengths
from foldstudio.study.ladder.fit import fit_ladder, run_jobs
from foldstudio.study.study import Study
from foldstudio.table.columns.view import ColumnView

MOST_TRAINING_ROWS = 50_000
# A fit that is expected to take longer than the first is announced. Beyond the second it must be allowed.
_SECONDS_TO_ANNOUNCE, _SECONDS_TO_ALLOW = 30, 600


@dataclass(frozen=True, eq=False)
class Fitting:
    """Holds a job that is ready to run, here or in another process, and what is needed to make sense of its output."""

    study: Study
    # Its splits are the plan's labellings, any for the test part, and the leakage check's, with the row-wise last.
    job: FitJob
    predictors: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    _leakage_folds: LeakageFolds | None
    _notes: tuple[str, ...]
    _strength: Mapping[str, float]

    @property
    def seconds(self) -> float:
        return self.job.seconds

    @property
    def warning(self) -> str | None:
        """This sentence tells the user beforehand that the fit will be slow. It is None for a quick one."""
        if self.seconds < _SECONDS_TO_ANNOUNCE:
            return None
        minutes = max(round(self.seconds / 60), 1)
        time = "a minute" if minutes == 1 else f"{minutes} minutes" if minutes < 90 else f"{minutes / 60:,.0f} hours"
        return f"Fitting each reference model {self.job.fit_count:,} times will take roughly {time}."

    def with_test_part(self, of_folds: FitOutput, run: Callable[[FitJob], FitOutput]) -> FitOutput:
        """Complete the output of this job without the test score, by running only the test part's splits, if any."""
        if (test := _test_plan(self.study)) is None:
            return of_folds
        start = len(self.study.plan.labellings)
        added = run(replace(self.job, splits=self.job.splits[start : start + len(test.labellings)]))
        predictions = {
            name: (*earlier[:start], *added.predictions[name], *earlier[start:])
            for name, earlier in of_folds.predictions.items()
        }
        families = tuple(dict.fromkeys((*of_folds.families, *added.families)))
        sampled_share = min(of_folds.sampled_share, added.sampled_share)
        return replace(of_folds, predictions=predictions, families=families, sampled_share=sampled_share)

    def finished(self, output: FitOutput) -> Fits:
        """Turn the job's output into predictions, importances and the leakage check of each model."""
        if not output.families:
            raise InputError("No split has training rows with an outcome, so no model can be fitted.")
        models = tuple(self._model(name, output) for name in self.job.models)
        notes = self._notes
        if others := [one.title for one in output.families[1:]]:
            notes += (f"The training rows of some splits called for another family: {listing(others)}.",)
        return Fits(
            models, output.families[0], self.predictors, self.left_out, output.sampled_share, notes, self._strength
        )

    def with_ladder(self, study: Study, run: Callable[[Sequence[FitJob]], list[FitOutput]] = run_jobs) -> Fits:
        """Complete the fits that this job gave a study, by running the jobs of the ladder's rungs."""
        assert study.fits is not None
        return replace(study.fits, ladder=fit_ladder(study, self.job, self._prediction, run))

    def _model(self, kind: str, output: FitOutput) -> FittedModel:
        study = self.study
        # The user's own predictions keep their name.
        name = f"{kind} (reference)" if kind in map(str.casefold, study.settings.scored_columns) else kind
        arrays, count = list(output.predictions[kind]), len(study.plan.labellings)
        for repeat in range(study.plan.repeats if _test_plan(study) else 0):
            # A repeat's test part is predicted once, however many columns of splits the repeat has.
            first = study.plan.columns_of(repeat)[0]
            arrays[first] = np.where(np.isnan(arrays[first]), arrays[count + repeat], arrays[first])
        predictions = [self._prediction(name, values) for values in arrays]
        importance = sorted(zip(self.predictors, output.importance[kind].tolist(), strict=True), key=lambda p: -p[1])
        own = OutOfFold(name, tuple(predictions[:count]))
        return FittedModel(name, kind, own, tuple(importance), self._leakage(predictions))

    def _prediction(self, name: str, values: Floats) -> Prediction:
        positive = self.study.data.positive
        return Prediction(name, tuple(values.T) if positive is None else (values[:, positive],))

    def _leakage(self, predictions: Sequence[Prediction]) -> Leakage | None:
        folds, data = self._leakage_folds, self.study.data
        if folds is None or data.outcome is None:
            return None
        outcome, rows = data.outcome, folds.row_wise.rows
        grouped = predictions[self.study.plan.columns_of(0)[-1] if folds.are_own else -2]
        both = [Prediction.gathered([(one, rows)]) for one in (predictions[-1], grouped)]
        if not all(one.present.all() for one in both):
            return None
        return leakage_score(outcome, rows, *(one.forecast(outcome, rows) for one in both))


def fitted(study: Study, announce: Callable[[str], object]) -> Study:
    """Fit the models that the settings ask for, in this process. `announce` is told first if that will be slow."""
    if not study.settings.fit:
        return study
    fitting = prepare_fit(study)
    if fitting.warning:
        announce(fitting.warning)
    study = study.with_fits(fitting.finished(fitting.job()))
    return study.with_fits(fitting.with_ladder(study))


def prepare_fit(study: Study) -> Fitting:
    """Read the predictors and make the job. Raise InputError if there are none, or if it would take too long."""
    settings, data, plan, target = study.settings, study.data, study.plan, study.choices.target
    assert data.outcome is not None
    predictors, left_out = choose_predictors(study)
    first = plan.columns_of(0)
    splits = [
        Splits(labelling, target.whole_groups, target.in_time_order, measures_importance=place in first)
        for place, labelling in enumerate(plan.labellings)
    ]
    if test := _test_plan(study):
        splits += [Splits(labelling, target.whole_groups, target.in_time_order) for labelling in test.labellings]
    own = SplitRows.of(plan.labellings[first[-1]], data.outcome.known)
    folds = leakage_folds(data.groups.codes, own, study.choices.seed)
    if folds:
        if not folds.are_own:
            splits.append(Splits(_labelling(folds.grouped, len(study.table)), whole_groups=True))
        # Someone who ignores the groups ignores them in tuning too.
        splits.append(Splits(_labelling(folds.row_wise, len(study.table)), whole_groups=False))
    job = FitJob(
        tuple(name for name in MODEL_TITLES if name in settings.fit),
        np.column_stack([one.values for one in predictors]),
        np.array([not one.is_ordered for one in predictors]),
        np.array([one.has_days for one in predictors]),
        *modelled(data.outcome),
        data.exposure,
        data.groups.codes,
        data.times.ranks if data.times else None,
        tuple(splits),
        study.choices.seed,
        None if settings.fit_all else MOST_TRAINING_ROWS,
    )
    names = tuple(one.name for one in predictors)
    strength = Strengths(study.columns, plan).ranked(names)
    unread = [f"{one.unread:,} in {quoted(one.name)}" for one in predictors if one.unread]
    notes = (f"Cells that are no number count as missing: {listing(unread)}.",) if unread else ()
    fitting = Fitting(study, job, names, tuple(left_out), folds, notes, strength)
    if fitting.seconds > _SECONDS_TO_ALLOW and not settings.long_fit:
        raise InputError(
            f"{fitting.warning} Fewer splits or predictors would be quicker.",
            Remedy("Fit them anyway", "long_fit", True),
            Remedy("Fit no models", "fit", None),
        )
    return fitting


def _test_plan(study: Study) -> Plan | None:
    return plan_of_test_part(study.plan) if study.settings.score_test else None


def _labelling(folds: SplitRows, row_count: int) -> Labelling:
    codes = np.full(row_count, -1, np.int32)
    codes[folds.rows] = folds.splits
    return Labelling.of_folds(codes, folds.split_count)


def choose_predictors(study: Study) -> tuple[list[ColumnView], list[LeftOut]]:
    """Return the predictors in the table's order, and the columns that were left out."""
    columns = study.columns
    reasons = why_left_out(columns, study.settings)
    predictors = [columns[name] for name in columns.roles if name not in reasons]
    left_out = [LeftOut(name, reasons[name]) for name in columns.roles if name in reasons]
    if doubt := next((one.doubt for one in predictors if one.doubt), None):
        raise doubt
    if not predictors:
        why = listing([f"{quoted(one.name)} ({one.reason})" for one in left_out], most=8)
        message = f"The reference models have no column to learn from. These were left out: {why}."
        raise InputError(message, Remedy("Choose the predictors", "predictor"), Remedy("Fit no models", "fit", None))
    return predictors, left_out
