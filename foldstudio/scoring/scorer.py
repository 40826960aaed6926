"""Scores baselines and predictions on one plan."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldstudio.base.arrays import Bools, Floats
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Variable
from foldstudio.engine.plan import Plan
from foldstudio.scoring.baselines import GROUP_MEAN, OVERALL_MEAN, baseline_forecast
from foldstudio.scoring.intervals import difference_interval, loss_shares, score_interval
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import Prediction
from foldstudio.scoring.results import Comparison, GroupLoss, ModelScores, Score
from foldstudio.scoring.training_totals import Sides
from foldstudio.scoring.trial import Trial, mean_score, validated_rows
from foldstudio.scoring.unit_gaps import why_units_differ
from foldstudio.scoring.units import UNITS, Unit
from foldstudio.scoring.weighting import ScoredRows
from foldstudio.table.dataset import Dataset

_WORST_GROUPS = 5


@dataclass(frozen=True, eq=False)
class Scorer:
    """Baselines are fitted anew in each repeat, and their scores averaged.

    One column of predictions can be out-of-fold for one repeat only, so it is scored on the first.
    """

    data: Dataset
    outcome: Variable
    plan: Plan
    metric: Metric
    unit: Unit

    @cached_property
    def first_sides(self) -> list[Sides]:
        return self._sides(0)

    @cached_property
    def first_rows(self) -> ScoredRows:
        return validated_rows(self.first_sides, self.data.groups.codes, self.data.exposure)

    def baselines(self) -> tuple[ModelScores, ...]:
        repeats = [tuple(self._baselines(repeat)) for repeat in range(self.plan.repeats)]
        return tuple(_averaged(scores) for scores in zip(*repeats, strict=True))

    def trial(self, prediction: Prediction, among: Bools) -> Trial:
        rows = self.first_rows.only(among[self.first_rows.positions])
        return Trial(rows, prediction.forecast(self.outcome, self.data.positive, rows.positions), self.metric)

    def model(self, prediction: Prediction) -> ModelScores:
        trial, noun = self.trial(prediction, prediction.present), self.data.groups.noun
        scores = self._plain_scores(prediction.name, trial)
        by_metric = {self.metric.name: scores.by_unit}
        for metric in METRICS.values():
            suits = metric.kind == self.metric.kind and (metric.takes_labels or not prediction.is_labels)
            if suits and metric is not self.metric:
                report_progress(f"Scoring {prediction.name}")
                by_metric[metric.name] = self._by_unit(replace(trial, metric=metric))
        return replace(
            scores,
            by_split=np.append(scores.by_split, np.full(self.plan.split_count - len(scores.by_split), np.nan)),
            by_metric=by_metric,
            interval=score_interval(trial, self.unit, noun),
            worst_groups=_worst_groups(trial, loss_shares(trial, self.unit)),
            why_units_differ=why_units_differ(trial, scores.by_unit, noun),
        )

    def comparison(self, first: Prediction, second: Prediction) -> Comparison:
        one, other = (self.trial(model, first.present & second.present) for model in (first, second))
        own, others = one.score(self.unit), other.score(self.unit)
        if own.value is None or others.value is None:
            difference = Score(None, own.reason or others.reason)
        else:
            difference = Score(own.value - others.value)
        interval = difference_interval(one, other, difference.value, self.unit, self.data.groups.noun)
        return Comparison(first.name, second.name, len(one.rows), difference, interval)

    def _sides(self, repeat: int) -> list[Sides]:
        labellings = self.plan.labellings if self.plan.shape == "splits" else [self.plan.labellings[repeat]]
        return [Sides.of(labelling, self.outcome.known) for labelling in labellings]

    def _baselines(self, repeat: int) -> Iterator[ModelScores]:
        report_progress("Scoring the baselines", repeat / self.plan.repeats)
        groups = self.data.groups.codes
        sides = self._sides(repeat) if repeat else self.first_sides
        rows = validated_rows(sides, groups, self.data.exposure) if repeat else self.first_rows
        forecast, covered = baseline_forecast(sides, self.outcome, self.data.positive)
        scores = self._plain_scores(OVERALL_MEAN, Trial(rows.only(covered), forecast, self.metric))
        yield scores
        # A group that is held out whole has never been seen, and gets the overall mean.
        if not all(one.keeps_whole(groups[one.rows]) for one in sides):
            forecast, covered = baseline_forecast(sides, self.outcome, self.data.positive, groups)
            scores = self._plain_scores(GROUP_MEAN, Trial(rows.only(covered), forecast, self.metric))
        yield replace(scores, name=GROUP_MEAN)

    def _plain_scores(self, name: str, trial: Trial) -> ModelScores:
        return ModelScores(name, len(trial.rows), self._by_unit(trial), trial.by_split)

    def _by_unit(self, trial: Trial) -> dict[str, Score]:
        units = {self.unit.name: self.unit} | UNITS
        has_exposure = self.data.exposure is not None
        return {name: trial.score(unit) for name, unit in units.items() if has_exposure or not unit.needs_exposure}


def _averaged(repeats: tuple[ModelScores, ...]) -> ModelScores:
    by_unit = {unit: mean_score([one.by_unit[unit] for one in repeats]) for unit in repeats[0].by_unit}
    return replace(repeats[0], by_unit=by_unit, by_split=np.concatenate([one.by_split for one in repeats]))


def _worst_groups(trial: Trial, shares: Floats | None) -> tuple[GroupLoss, ...]:
    if shares is None:
        return ()
    worst = np.argsort(-shares, kind="stable")[:_WORST_GROUPS]
    sizes = trial.rows.group_sizes
    return tuple(GroupLoss(int(group), int(sizes[group]), float(shares[group])) for group in worst if shares[group] > 0)
