"""These functions explain in words why the weighting units give a model different scores."""

from collections.abc import Mapping

import numpy as np

from foldstudio.base.arrays import Bools
from foldstudio.base.words import Noun, figure, upper_first
from foldstudio.scoring.estimates import Score
from foldstudio.scoring.evaluation import Evaluation
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.weighting.weights import Weighting

_NEGLIGIBLE = 0.01


def why_units_differ(evaluation: Evaluation, by_metric: Mapping[str, Mapping[str, Score]], noun: Noun) -> str | None:
    """Write a sentence for each weighting unit whose score is over 1% from the score per row."""
    by_unit = by_metric[evaluation.metric.name]
    record = by_unit["record"].value
    others = {unit: score.value for unit, score in by_unit.items() if unit != "record" and score.value is not None}
    if record is None or not others:
        return None
    explainers = {"group": _by_group, "fold": _by_fold, "weight": _by_exposure}
    # Folds weight their rows by any exposure, so their mean is held against the score that does the same.
    pooled = dict.fromkeys(others, record) | {"fold": others.get("weight", record)}
    apart = [unit for unit, value in others.items() if abs(value - pooled[unit]) > _NEGLIGIBLE * abs(pooled[unit])]
    if not apart:
        return f"The weighting unit moves this model's {evaluation.metric.title} by 1% at most{_most_moved(by_metric)}."
    return " ".join(explainers[unit](evaluation, noun, others[unit] - pooled[unit]) for unit in apart)


def _most_moved(by_metric: Mapping[str, Mapping[str, Score]]) -> str:
    """Write a clause naming the metric that depends most on the unit, or nothing if none varies by over 5%."""
    values = {name: [score.value for score in by_unit.values() if score.value] for name, by_unit in by_metric.items()}
    ratios = {name: max(scores) / min(scores) for name, scores in values.items() if min(scores, default=0) > 0}
    if max(ratios.values(), default=1) <= 1.05:
        return ""
    name = max(ratios, key=ratios.__getitem__)
    return f", but its {METRICS[name].title} from {figure(min(values[name]))} to {figure(max(values[name]))}"


def _by_group(evaluation: Evaluation, noun: Noun, gap: float) -> str:
    sizes = evaluation.rows.group_sizes
    is_large = sizes > len(evaluation.rows) / np.count_nonzero(sizes)
    contrast = _contrast(evaluation, is_large[evaluation.rows.groups], gap)
    return f"{upper_first(noun.many)} with many rows {contrast}count less when each {noun.one} counts equally."


def _by_exposure(evaluation: Evaluation, _noun: Noun, gap: float) -> str:
    exposure = evaluation.rows.exposure
    assert exposure is not None
    contrast = _contrast(evaluation, exposure <= exposure.mean(), gap)
    return f"Rows with little exposure {contrast}count less when weighted by it."


def _by_fold(evaluation: Evaluation, _noun: Noun, _gap: float) -> str:
    sizes = np.bincount(evaluation.rows.splits)
    least, most = int(sizes[sizes > 0].min()), int(sizes.max())
    scores = evaluation.part_scores(evaluation.rows.by_split)
    spread = f"The folds score from {figure(np.nanmin(scores))} to {figure(np.nanmax(scores))}"
    if most > 1.1 * least:
        return f"{spread} on {least:,} to {most:,} rows, and in their plain mean a small fold counts like a large one."
    return f"{spread}, and the mean of their own scores is not the score of all their rows together."


def _contrast(evaluation: Evaluation, rows: Bools, gap: float) -> str:
    """Say how well the rows that come to count less are predicted, if that explains the gap."""
    rest, these = evaluation.part_scores(Weighting(len(rows), parts=rows.astype(np.intp), part_count=2))
    how = "better" if (these > rest) == evaluation.metric.higher_is_better else "worse"
    return f"are predicted {how}, and " if (these - rest) * gap < 0 else ""
