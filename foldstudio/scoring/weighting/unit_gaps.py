"""These functions explain in words why the weighting units give a model different scores."""

from collections.abc import Mapping

import numpy as np

from foldstudio.base.arrays import Bools
from foldstudio.base.words import Noun, figure, percent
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
    rows = is_large[evaluation.rows.groups]
    return (
        f"The {noun.many} with more rows ({np.count_nonzero(is_large):,} of {np.count_nonzero(sizes):,}) hold "
        f"{percent(float(rows.mean()))} of the rows{_contrast(evaluation, rows, -gap)}, and they count for less when "
        f"each {noun.one} counts equally."
    )


def _by_exposure(evaluation: Evaluation, _noun: Noun, gap: float) -> str:
    exposure = evaluation.rows.exposure
    assert exposure is not None
    rows = exposure > exposure.mean()
    return (
        f"The {percent(float(rows.mean()))} of rows with above-average exposure hold "
        f"{percent(exposure[rows].sum() / exposure.sum())} of it{_contrast(evaluation, rows, gap)}, and they count for "
        "more when rows are weighted by exposure."
    )


def _by_fold(evaluation: Evaluation, _noun: Noun, _gap: float) -> str:
    sizes = np.bincount(evaluation.rows.splits)
    least, most = int(sizes[sizes > 0].min()), int(sizes.max())
    spread = (
        f"The folds score from {figure(np.nanmin(evaluation.by_split))} to {figure(np.nanmax(evaluation.by_split))}"
    )
    if most > 1.1 * least:
        return f"{spread} on {least:,} to {most:,} rows, and in their plain mean a small fold counts like a large one."
    return f"{spread}, and the mean of their own scores is not the score of all their rows together."


def _contrast(evaluation: Evaluation, rows: Bools, gap: float) -> str:
    """Write a clause comparing these rows' score with the rest's, if that difference has the same sign as `gap`."""
    rest, these = evaluation.part_scores(Weighting(len(rows), parts=rows.astype(np.intp), part_count=2))
    return f" and score {figure(these)} against {figure(rest)} for the rest" if (these - rest) * gap > 0 else ""
