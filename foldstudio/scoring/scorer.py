"""The Scorer scores baselines and models on one plan, and compares models with each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldstudio.base.arrays import Bools, Floats
from foldstudio.base.cached import cached_property
from foldstudio.base.progress import report_progress
from foldstudio.base.variables import Numbers, Variable
from foldstudio.engine.plan import Plan
from foldstudio.scoring.baselines.training_means import GROUP_MEAN, OVERALL_MEAN, ZERO, baseline_forecast
from foldstudio.scoring.baselines.training_totals import SplitRows
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.evaluation import Evaluation, mean_score, validated_rows
from foldstudio.scoring.forecast import NumberForecast
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import OutOfFold, Prediction
from foldstudio.scoring.results import Comparison, GroupLoss, ModelScores
from foldstudio.scoring.uncertainty.intervals import difference_interval, score_interval
from foldstudio.scoring.weighting.unit_gaps import why_units_differ
from foldstudio.scoring.weighting.units import UNITS, Unit
from foldstudio.scoring.weighting.weights import ScoredRows
from foldstudio.table.dataset import Dataset

_WORST_GROUPS = 5


@dataclass(frozen=True, eq=False)
class Scorer:
    """A scorer works out a score for each repeat of the plan, and averages those scores."""

    data: Dataset
    outcome: Variable
    plan: Plan
    metric: Metric
    unit: Unit
    # The metrics that a model is scored by as well.
    metrics: Sequence[Metric] = tuple(METRICS.values())

    @cached_property
    def first_split_rows(self) -> list[SplitRows]:
        return self._make_split_rows(0)

    @cached_property
    def _first_rows(self) -> ScoredRows:
        return validated_rows(self.first_split_rows, self.data.groups.codes, self.data.exposure)

    def rows(self, repeat: int) -> ScoredRows:
        """Return the rows that a repeat validates and that have an outcome."""
        if not repeat:
            return self._first_rows
        return validated_rows(self._split_rows(repeat), self.data.groups.codes, self.data.exposure)

    def baselines(self) -> tuple[ModelScores, ...]:
        """Score the overall training mean and the training mean of each row's own group, in that order."""
        repeats = [tuple(self._baselines(repeat)) for repeat in range(self.plan.repeats)]
        return tuple(_averaged(scores) for scores in zip(*repeats, strict=True))

    @cached_property
    def zero_share(self) -> float:
        """Return the weighted share of the first repeat's scored rows whose outcome is the number 0."""
        if not isinstance(self.outcome, Numbers) or not len(self._first_rows):
            return 0
        evaluation = self._zero_evaluation(0)
        return float(evaluation.row_shares(self.unit)[evaluation.forecast.actual == 0].sum())

    @property
    def is_zero_to_beat(self) -> bool:
        """Return whether always predicting 0 is the baseline to beat, because the metric rewards it."""
        return self.metric.rewards_median and self.zero_share > 0.5

    def zero_baseline(self) -> ModelScores:
        """Score the rule that always predicts 0."""
        return _averaged(
            [self._plain_scores(ZERO, self._zero_evaluation(repeat)) for repeat in range(self.plan.repeats)]
        )

    def predicted(self, model: OutOfFold) -> dict[int, Prediction]:
        """Return the model's predictions for each repeat that it predicts, aligned with `rows(repeat)`."""
        by_repeat = {}
        for repeat in range(self.plan.repeats):
            own = [model.by_labelling[at] for at in self.plan.columns_of(repeat)]
            if given := [one for one in own if one is not None]:
                rows = [split_rows.of_validated(split_rows.rows) for split_rows in self._split_rows(repeat)]
                by_repeat[repeat] = Prediction.gathered(list(zip(given, rows, strict=True)))
        return by_repeat

    def evaluation(self, repeat: int, predicted: Prediction, among: Bools | None = None) -> Evaluation:
        """Pair one repeat's predictions with their outcomes, ready to be scored.

        `predicted` and the mask `among` are aligned with `rows(repeat)`. By default every predicted row is scored.
        """
        among = predicted.present if among is None else among
        rows = self.rows(repeat).only(among)
        if not among.all():
            predicted = Prediction.gathered([(predicted, np.flatnonzero(among))])
        return Evaluation(rows, predicted.forecast(self.outcome, self.data.positive, rows.positions), self.metric)

    def model(self, model: OutOfFold) -> ModelScores:
        """Score a model by every metric that suits it, with an interval for the chosen metric and unit."""
        predicted, noun = self.predicted(model), self.data.groups.noun
        by_repeat = {repeat: self.evaluation(repeat, one) for repeat, one in predicted.items()}
        evaluations = list(by_repeat.values())
        repeats = {repeat: self._plain_scores(model.name, evaluation) for repeat, evaluation in by_repeat.items()}
        scores = _averaged(list(repeats.values()))
        by_metric = {self.metric.name: scores.by_unit}
        for metric in self.metrics:
            suits = metric.suits(self.outcome) and (metric.takes_labels or not model.is_labels)
            if suits and metric.name != self.metric.name:
                report_progress(f"Scoring {model.name}")
                others = [self._by_unit(replace(evaluation, metric=metric)) for evaluation in evaluations]
                by_metric[metric.name] = {unit: mean_score([one[unit] for one in others]) for unit in others[0]}
        every_repeat = [repeats.get(repeat) for repeat in range(self.plan.repeats)]
        by_split = [
            one.by_split if one else np.full(len(self.plan.labellings[repeat].validated), np.nan)
            for repeat, one in enumerate(every_repeat)
        ]
        return replace(
            scores,
            by_split=np.concatenate(by_split),
            by_repeat=tuple(one.by_unit[self.unit.name].value if one else None for one in every_repeat),
            by_metric=by_metric,
            interval=score_interval(evaluations, self.unit, noun),
            worst_groups=self._worst_groups(evaluations),
            why_units_differ=why_units_differ(evaluations[0], by_metric, noun),
            baseline_on_same_rows=self._baseline_among(predicted),
        )

    def beside_baseline(self, repeat: int, predicted: Prediction) -> tuple[Evaluation, Evaluation]:
        """Return the evaluations of one repeat's predictions and of the baseline to beat, on the rows of both."""
        if self.is_zero_to_beat:
            return self.evaluation(repeat, predicted), self._zero_evaluation(repeat).only(predicted.present)
        forecast, kept = baseline_forecast(
            self._split_rows(repeat), self.outcome, self.data.positive, among=predicted.present
        )
        own = self.evaluation(repeat, predicted, kept)
        return own, Evaluation(own.rows, forecast, self.metric)

    def paired(self, first: OutOfFold, second: OutOfFold) -> list[tuple[Evaluation, Evaluation]]:
        """Return two models' evaluations on the rows that both predict, for each repeat that both predict."""
        ones, others = self.predicted(first), self.predicted(second)
        pairs = []
        for repeat in sorted(ones.keys() & others.keys()):
            shared = ones[repeat].present & others[repeat].present
            pairs.append(
                (self.evaluation(repeat, ones[repeat], shared), self.evaluation(repeat, others[repeat], shared))
            )
        return pairs

    def comparison(self, first: OutOfFold, second: OutOfFold) -> Comparison:
        """Compare two models by the paired difference of their scores, on the rows that both predict."""
        if not (pairs := self.paired(first, second)):
            reason = "No repeat has predictions from both."
            return Comparison(first.name, second.name, 0, Score(None, reason), Interval(None, reason))
        own, other = (
            mean_score([evaluation.score(self.unit) for evaluation in side]) for side in zip(*pairs, strict=True)
        )
        rows = len(pairs[0][0].rows)
        if own.value is None or other.value is None:
            undefined = Score(None, own.reason or other.reason)
            return Comparison(first.name, second.name, rows, undefined, Interval(None, "The score is undefined."))
        difference = own.value - other.value
        interval = difference_interval(pairs, difference, self.unit, self.data.groups.noun)
        leader = first if (difference > 0) == self.metric.higher_is_better else second
        better = leader.name if interval.excludes_zero else None
        return Comparison(first.name, second.name, rows, Score(difference), interval, better)

    def _split_rows(self, repeat: int) -> list[SplitRows]:
        return self._make_split_rows(repeat) if repeat else self.first_split_rows

    def _make_split_rows(self, repeat: int) -> list[SplitRows]:
        labellings = (self.plan.labellings[at] for at in self.plan.columns_of(repeat))
        return [SplitRows.of(labelling, self.outcome.known) for labelling in labellings]

    def _baselines(self, repeat: int) -> Iterator[ModelScores]:
        report_progress("Scoring the baselines", repeat / self.plan.repeats)
        groups, split_rows = self.data.groups.codes, self._split_rows(repeat)
        rows = validated_rows(split_rows, groups, self.data.exposure) if repeat else self._first_rows
        forecast, covered = baseline_forecast(split_rows, self.outcome, self.data.positive)
        scores = self._plain_scores(OVERALL_MEAN, Evaluation(rows.only(covered), forecast, self.metric))
        yield scores
        # A group that is held out whole has never been seen, and gets the overall mean.
        if not all(one.keeps_whole(groups[one.rows]) for one in split_rows):
            forecast, covered = baseline_forecast(split_rows, self.outcome, self.data.positive, groups)
            scores = self._plain_scores(GROUP_MEAN, Evaluation(rows.only(covered), forecast, self.metric))
        yield replace(scores, name=GROUP_MEAN)

    def _baseline_among(self, predicted: dict[int, Prediction]) -> Score | None:
        """Score the overall mean on the predicted rows alone, or return None if no prediction is missing."""
        if all(one.present.all() for one in predicted.values()):
            return None
        scores = []
        for repeat, one in predicted.items():
            forecast, kept = baseline_forecast(
                self._split_rows(repeat), self.outcome, self.data.positive, among=one.present
            )
            scores.append(Evaluation(self.rows(repeat).only(kept), forecast, self.metric).score(self.unit))
        return mean_score(scores)

    def _zero_evaluation(self, repeat: int) -> Evaluation:
        assert isinstance(self.outcome, Numbers)
        rows = self.rows(repeat)
        return Evaluation(rows, NumberForecast(self.outcome.values[rows.positions], np.zeros(len(rows))), self.metric)

    def _plain_scores(self, name: str, evaluation: Evaluation) -> ModelScores:
        by_split = evaluation.part_scores(self.unit.weigh_splits(evaluation.rows))
        return ModelScores(
            name,
            len(evaluation.rows),
            self._by_unit(evaluation),
            by_split,
            is_clipped=bool(len(evaluation.clipped_positions)),
        )

    def _by_unit(self, evaluation: Evaluation) -> dict[str, Score]:
        units = {self.unit.name: self.unit} | UNITS
        has_exposure = self.data.exposure is not None
        return {name: evaluation.score(unit) for name, unit in units.items() if has_exposure or not unit.needs_exposure}

    def _worst_groups(self, evaluations: Sequence[Evaluation]) -> tuple[GroupLoss, ...]:
        """Return the groups that cause most of the loss, or none if the metric has no loss per row."""
        count = self.data.groups.count
        losses: Floats = np.zeros(count)
        for evaluation in evaluations:
            if evaluation.measure.losses is None or evaluation.score(self.unit).value is None:
                return ()
            losses += np.bincount(
                evaluation.rows.groups, evaluation.measure.losses * evaluation.row_shares(self.unit), count
            )
        sizes = np.bincount(evaluations[0].rows.groups, minlength=count)
        worst = np.argsort(-losses, kind="stable")[:_WORST_GROUPS]
        return tuple(
            GroupLoss(int(group), int(sizes[group]), float(losses[group] / losses.sum()))
            for group in worst
            if losses[group] > 0
        )


def _averaged(repeats: Sequence[ModelScores]) -> ModelScores:
    by_unit = {unit: mean_score([one.by_unit[unit] for one in repeats]) for unit in repeats[0].by_unit}
    return replace(repeats[0], by_unit=by_unit, by_split=np.concatenate([one.by_split for one in repeats]))
