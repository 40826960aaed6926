"""Segments are the rows that share a value of a column, such as a region. Each is scored on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from foldstudio.base.arrays import Bools, Ints
from foldstudio.base.progress import report_progress
from foldstudio.base.words import Noun
from foldstudio.scoring.evaluation import Evaluation, mean_score
from foldstudio.scoring.measures.calibration import actual_over_expected, undefined
from foldstudio.scoring.measures.values import Estimate, Segment
from foldstudio.scoring.uncertainty.intervals import score_interval
from foldstudio.scoring.weighting.units import Unit


@dataclass(frozen=True, eq=False)
class Segmentation:
    """This divides the table's rows into labelled segments."""

    name: str
    # Each row's place in `labels`.
    codes: Ints
    labels: tuple[str, ...]
    # For each label, whether it is an ID or could stand for one.
    is_id: Bools


def score_segments(
    by: Segmentation, repeats: Sequence[Evaluation], unit: Unit, noun: Noun, *, is_labels: bool
) -> Iterator[Segment]:
    """Score each segment as if its rows were the whole table. One with no row to score is passed over."""
    rows_by_repeat = [_rows_of_each(by.codes[one.rows.positions], len(by.labels)) for one in repeats]
    number = 0
    for label, is_id, *rows in zip(by.labels, by.is_id, *rows_by_repeat, strict=True):
        report_progress(f"Scoring by {by.name}")
        parts = [one.only(own) for one, own in zip(repeats, rows, strict=True) if len(own)]
        if not (parts := [part for part in parts if part.has_weight(unit)]):
            continue
        number += 1
        score, scored = mean_score([part.score(unit) for part in parts]), parts[0].rows
        yield Segment(
            label,
            f"Segment {number}" if is_id else label,
            len(scored),
            scored.group_count,
            None if scored.exposure is None else float(scored.exposure.sum()),
            undefined(score.reason) if score.reason else Estimate(score.value, score_interval(parts, unit, noun)),
            undefined("The predictions are labels.") if is_labels else actual_over_expected(parts, unit, noun),
        )


def _rows_of_each(codes: Ints, count: int) -> list[Ints]:
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes, minlength=count))[:-1])
