"""The Scorer scores baselines and models on one plan, and compares models with each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldstudio.base.arrays import Bools, Floats, Ints
from foldstudio.base.cached import cached_method, cached_property
from foldstudio.base.outcomes import NumberOutcome, Outcome
from foldstudio.base.progress import report_progress
from foldstudio.engine.plan import Plan
from foldstudio.scoring.baselines import rules
from foldstudio.scoring.baselines.rules import Known, Rule
from foldstudio.scoring.baselines.training_means import baseline_forecast
from foldstudio.scoring.baselines.training_totals import SplitRows, TrainingTotals
from foldstudio.scoring.estimates import Interval, Score
from foldstudio.scoring.evaluation import Evaluation, mean_score, validated_rows
from foldstudio.scoring.forecast import Forecast, SurvivalForecast
from foldstudio.scoring.metric import Metric
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.prediction import OutOfFold, Prediction
from foldstudio.scoring.results import Comparison, GroupLoss, ModelScores
from foldstudio.scoring.uncertainty.comparisons import difference_interval
from foldstudio.scoring.uncertainty.intervals import score_interval
from foldstudio.scoring.uncertainty.margins import Claims
from foldstudio.scoring.weighting.unit_gaps import why_units_differ
from foldstudio.scoring.weighting.units import UNITS, Unit
from foldstudio.scoring.weighting.weights import ScoredRows
from foldstudio.table.dataset import Dataset

_WORST_GROUPS = 5
# A rule must score better than a simpler one by more than rounding does.
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Scorer:
    """A scorer works out a score for each repeat of the plan, and averages those scores."""

    data: Dataset
    outcome: Outcome
    plan: Plan
    metric: Metric
    unit: Unit
    # The metrics that a model is scored by as well.
    metrics: Sequence[Metric] = tuple(METRICS.values())
    # The baseline, where it was chosen on other rows, as that of the test part is.
    chosen_baseline: Rule | None = None

    def split_rows(self, repeat: int) -> list[SplitRows]:
        """List the rows of each labelling of a repeat. Only the first repeat's are kept, to save memory."""
        return (self._rows_of(repeat) if repeat else self._first)[0]

    def rows(self, repeat: int) -> ScoredRows:
        """Return the rows that a repeat validates and that have an outcome."""
        return (self._rows_of(repeat) if repeat else self._first)[1]

    @cached_property
    def _first(self) -> tuple[list[SplitRows], ScoredRows]:
        return self._rows_of(0)

    def _rows_of(self, repeat: int) -> tuple[list[SplitRows], ScoredRows]:
        each = [SplitRows.of(self.plan.labellings[at], self.outcome.known) for at in self.plan.columns_of(repeat)]
        return each, validated_rows(each, self.data.groups.codes, self.data.exposure)

    @cached_property
    def baselines(self) -> dict[Rule, ModelScores]:
        """Score the rules that need no model and suit the plan and the metric, the two plain means first."""
        further = []
        if self.metric.rewards_median:
            further += [rules.ZERO if self.zero_share > 0.5 else rules.OVERALL_MEDIAN]
            further += [rules.GROUP_MEDIAN] if self.has_history else []
        if self.has_history:
            further += [rules.CREDIBILITY_MEAN, *([rules.GROUP_LATEST] if self.trains_on_the_past else [])]
        scores = {rule: self.rule_scores(rule) for rule in (rules.OVERALL_MEAN, *further)}
        # A constant ranks nothing, and the latest rows of a time to an event have hardly been followed.
        if self.metric.chance is None and not self.outcome.follow_up and self.trains_on_the_past:
            tried = {rule: one for rule, one in scores.items() if not rule.by_group}
            tried |= {rule: self.rule_scores(rule) for rule in rules.recent_rules(self.metric.rewards_median)}
            if (best := min(tried, key=lambda rule: self._loss(tried[rule]))) not in scores:
                further, scores[best] = [*further, best], tried[best]
        # A group that is held out whole has never been seen, and gets the overall mean.
        own = self.rule_scores(rules.GROUP_MEAN) if self.has_history else scores[rules.OVERALL_MEAN]
        own = replace(own, name=rules.GROUP_MEAN.name, title=self._title(rules.GROUP_MEAN), by_group=True)
        usable = [rule for rule in further if self._loss(scores[rule]) < np.inf and not scores[rule].is_clipped]
        plain = {rules.OVERALL_MEAN: scores[rules.OVERALL_MEAN], rules.GROUP_MEAN: own}
        return plain | {rule: scores[rule] for rule in usable}

    @cached_property
    def baseline(self) -> Rule:
        """Return the rule that scores best. Choosing it on the scored rows can only make it harder to beat."""
        if self.chosen_baseline:
            return self.chosen_baseline
        losses = {rule: self._loss(scores) for rule, scores in self.baselines.items()}
        if self.metric.chance is not None:
            # A constant ranks nothing, whatever the differences between the folds make it score.
            losses[rules.OVERALL_MEAN] = min(losses[rules.OVERALL_MEAN], -self.metric.chance)
        least = min(losses.values())
        return next(rule for rule, loss in losses.items() if loss <= least + _ROUNDING * abs(least))

    def rule_scores(self, rule: Rule) -> ModelScores:
        repeats = []
        for repeat in range(self.plan.repeats):
            report_progress("Scoring the baselines", repeat / self.plan.repeats)
            forecast, covered = self._forecast(rule, repeat)
            repeats.append(self._plain_scores(rule.name, self._evaluated(self.rows(repeat).only(covered), forecast)))
        return replace(_averaged(repeats), title=self._title(rule), by_group=rule.by_group)

    @cached_property
    def zero_share(self) -> float:
        """Return the weighted share of the first repeat's scored rows whose outcome is the number 0."""
        if not isinstance(self.outcome, NumberOutcome) or not len(rows := self.rows(0)):
            return 0
        weighting = self.unit.weigh(rows)
        return float(np.nanmean(weighting.means(1.0 * (self.outcome.values[rows.positions] == 0))))

    @cached_method
    def predicted(self, model: OutOfFold) -> dict[int, Prediction]:
        """Return the model's predictions for each repeat that it predicts, aligned with `rows(repeat)`."""
        by_repeat = {}
        for repeat in range(self.plan.repeats):
            own = [model.by_labelling[at] for at in self.plan.columns_of(repeat)]
            if given := [one for one in own if one is not None]:
                parts = zip(given, self.split_rows(repeat), strict=True)
                by_repeat[repeat] = Prediction.gathered(
                    [
                        self._rebased(one, on) if model.is_rebased else (one, on.of_validated(on.rows))
                        for one, on in parts
                    ]
                )
        return by_repeat

    def evaluation(self, repeat: int, predicted: Prediction, among: Bools | None = None) -> Evaluation:
        """Pair one repeat's predictions with their outcomes, ready to be scored.

        `predicted` and the mask `among` are aligned with `rows(repeat)`. By default every predicted row is scored.
        """
        among = predicted.present if among is None else among
        rows = self.rows(repeat).only(among)
        if not among.all():
            predicted = Prediction.gathered([(predicted, np.flatnonzero(among))])
        return self._evaluated(rows, predicted.forecast(self.outcome, rows.positions))

    def _evaluated(self, rows: ScoredRows, forecast: Forecast) -> Evaluation:
        # Each split's model has seen more follow-up than the last, and puts all its risks at another level.
        if isinstance(forecast, SurvivalForecast) and self.trains_on_the_past:
            forecast = replace(forecast, periods=rows.splits)
        return Evaluation(rows, forecast, self.metric)

    def evaluations(self, model: OutOfFold) -> list[Evaluation]:
        """Return the model's evaluation in each repeat in which it has rows that count."""
        repeats = (self.evaluation(*item) for item in self.predicted(model).items())
        return [one for one in repeats if one.has_weight(self.unit)]

    def errors(self, model: OutOfFold) -> Floats:
        """Return the model's error in each row of the table, or NaN where the row is not scored."""
        errors = np.full(len(self.data.table), np.nan)
        for one in self.evaluations(model):
            errors[one.rows.positions] = one.numbers.errors
        return errors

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
            suits = suits and (metric.chance is not None or not model.is_score)
            if suits and metric.name != self.metric.name:
                report_progress(f"Scoring {model.name}")
                repeated = [self._by_unit(replace(one, metric=metric)) for one in evaluations]
                by_metric[metric.name] = _mean_by_unit(repeated)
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
            is_rebased=model.is_rebased,
        )

    def beside_baseline(self, repeat: int, predicted: Prediction) -> tuple[Evaluation, Evaluation]:
        """Return the evaluations of one repeat's predictions and of the baseline to beat, on the rows of both."""
        forecast, kept = self._forecast(self.baseline, repeat, predicted.present)
        own = self.evaluation(repeat, predicted, kept)
        return own, self._evaluated(own.rows, forecast)

    def paired(self, first: OutOfFold, second: OutOfFold) -> list[tuple[Evaluation, Evaluation]]:
        """Return two models' evaluations on the rows that both predict, for each repeat that both predict."""
        ones, others = self.predicted(first), self.predicted(second)
        pairs = []
        for repeat in sorted(ones.keys() & others.keys()):
            shared = ones[repeat].present & others[repeat].present
            own = self.evaluation(repeat, ones[repeat], shared)
            pairs.append((own, self.evaluation(repeat, others[repeat], shared)))
        return pairs

    def comparison(self, first: OutOfFold, second: OutOfFold, claims: Claims) -> Comparison:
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
        interval = difference_interval(pairs, difference, self.unit, self.data.groups.noun, claims)
        leader = first if (difference > 0) == self.metric.higher_is_better else second
        better = leader.name if interval.excludes_zero else None
        return Comparison(first.name, second.name, rows, Score(difference), interval, better)

    @cached_property
    def has_history(self) -> bool:
        """Return whether any split validates a group that it also trains on."""
        return any(
            not one.keeps_whole(groups) and TrainingTotals(one, groups).totals(None).any()
            for repeat in range(self.plan.repeats)
            for one in self.split_rows(repeat)
            for groups in [one.at_rows(self.data.groups.codes)]
        )

    @cached_property
    def trains_on_the_past(self) -> bool:
        """Return whether each labelling is one split, whose validated rows are no earlier than any training row."""
        for one in (one for repeat in range(self.plan.repeats) for one in self.split_rows(repeat)):
            if self.data.times is None or one.split_count > 1:
                return False
            times, is_validated = one.at_rows(self.data.times.ranks), one.splits == 0
            first = times[is_validated].min(initial=self.data.times.count)
            if times[~is_validated & (one.trains is None or one.trains)].max(initial=-1) > first:
                return False
        return True

    def _rebased(self, tariff: Prediction, split_rows: SplitRows) -> tuple[Prediction, Ints]:
        """Scale a tariff, on the validated rows, so that it adds up to the outcome of each split's training rows."""
        assert isinstance(self.outcome, NumberOutcome)
        given, weights = split_rows.at_rows(tariff.columns[0]), self._training_weights(split_rows)
        weights = ~np.isnan(given) * (1.0 if weights is None else weights)
        totals = TrainingTotals(split_rows).totals
        actual, expected = (
            totals(weights * split_rows.at_rows(self.outcome.values)),
            totals(weights * np.nan_to_num(given)),
        )
        factors = np.divide(actual, expected, out=np.ones(len(actual)), where=(actual > 0) & (expected > 0))
        given = tariff.columns[0][split_rows.of_validated(split_rows.rows)]
        return Prediction(tariff.name, (given * factors, given)), np.arange(len(given))

    def _title(self, rule: Rule) -> str:
        return rule.title.format(group=self.data.groups.noun.one, average=self.outcome.average)

    def _loss(self, scores: ModelScores) -> float:
        value = scores.by_unit[self.unit.name].value
        return np.inf if value is None else -value if self.metric.higher_is_better else value

    def _forecast(self, rule: Rule, repeat: int, among: Bools | None = None) -> tuple[Forecast, Bools]:
        fitted = []
        for one in self.split_rows(repeat):
            groups, times = one.at_rows(self.data.groups.codes), self.data.times
            ranks = None if times is None else one.at_rows(times.ranks)
            fitted.append(rule.fit(Known(one, self.outcome, groups, self._training_weights(one), ranks)))
        return baseline_forecast(fitted, self.outcome, among)

    def _training_weights(self, split_rows: SplitRows) -> Floats | None:
        """Weigh the training rows as the score weighs rows. Otherwise a better constant would beat the baseline."""
        exposure, groups = self.data.exposure, split_rows.at_rows(self.data.groups.codes)
        exposure = None if exposure is None else split_rows.at_rows(exposure)
        rows = ScoredRows(split_rows.rows, split_rows.splits, split_rows.split_count, groups, exposure)
        if split_rows.trains is None:
            return self.unit.weigh(rows).weights
        if (of_training := self.unit.weigh(rows.only(split_rows.trains)).weights) is None:
            return None
        weights = np.zeros(len(rows))
        weights[split_rows.trains] = of_training
        return weights

    def _baseline_among(self, predicted: dict[int, Prediction]) -> Score | None:
        """Score the baseline on the predicted rows alone, or return None if no prediction is missing."""
        if all(one.present.all() for one in predicted.values()):
            return None
        return mean_score([self.beside_baseline(*item)[1].score(self.unit) for item in predicted.items()])

    def _plain_scores(self, name: str, evaluation: Evaluation) -> ModelScores:
        by_split = evaluation.part_scores(self.unit.weigh_splits(evaluation.rows))
        is_clipped = bool(len(evaluation.clipped_positions))
        return ModelScores(name, len(evaluation.rows), self._by_unit(evaluation), by_split, is_clipped=is_clipped)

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
    by_unit, by_split = _mean_by_unit([one.by_unit for one in repeats]), [one.by_split for one in repeats]
    return replace(repeats[0], by_unit=by_unit, by_split=np.concatenate(by_split))


def _mean_by_unit(repeats: Sequence[Mapping[str, Score]]) -> dict[str, Score]:
    return {unit: mean_score([one[unit] for one in repeats]) for unit in repeats[0]}
