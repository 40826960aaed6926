"""Segments are the rows that share a value of a column, such as a region. Each is scored on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from foldstudio.base.arrays import Bools, Ints, dense_ranks, rows_of_each
from foldstudio.base.progress import report_progress
from foldstudio.base.words import Noun
from foldstudio.scoring.evaluation import Evaluation, mean_score
from foldstudio.scoring.measures.calibration import actual_over_expected, undefined
from foldstudio.scoring.measures.values import Estimate, Segment
from foldstudio.scoring.uncertainty.intervals import score_interval
from foldstudio.scoring.weighting.units import UNITS, Unit


@dataclass(frozen=True, eq=False)
class Members:
    """Members are what a group consists of, such as the patients of a centre, or else its rows."""

    # For each row of the table.
    codes: Ints
    noun: Noun

    def as_groups(self, part: Evaluation) -> Evaluation:
        """Return one group's evaluation with its members as the clusters."""
        codes = dense_ranks(self.codes[part.rows.positions])
        return replace(part, rows=replace(part.rows, groups=codes))

    def note(self, group: Noun) -> str:
        """Say what the intervals of a segment of one group rest on."""
        return (
            f"The intervals of a single {group.one} take its {self.noun.many} to be independent. They hold for that "
            f"{group.one} alone, not for a new one."
        )


@dataclass(frozen=True, eq=False)
class Segmentation:
    """This divides the table's rows into labelled segments."""

    name: str
    # Each row's place in `labels`.
    codes: Ints
    labels: tuple[str, ...]
    # For each label, whether it is an ID or could stand for one.
    is_id: Bools
    # None unless a segment is a single group.
    members: Members | None = None
    # Whether the labels lie on a scale.
    is_ordered: bool = False

    def label_without_id(self, place: int) -> str:
        return f"Segment {place + 1}" if self.is_id[place] else self.labels[place]

    def divide(self, repeats: Sequence[Evaluation], unit: Unit) -> Iterator[tuple[int, list[Evaluation]]]:
        """Yield the place of each segment that has rows to score, with its part of each repeat."""
        rows_by_repeat = [rows_of_each(self.codes[one.rows.positions], len(self.labels)) for one in repeats]
        for place, rows in enumerate(zip(*rows_by_repeat, strict=True)):
            report_progress(f"Scoring by {self.name}")
            parts = [one.only(own) for one, own in zip(repeats, rows, strict=True) if len(own)]
            if parts := [part for part in parts if part.has_weight(unit)]:
                yield place, parts


def score_segments(
    by: Segmentation, repeats: Sequence[Evaluation], unit: Unit, noun: Noun, *, is_labels: bool
) -> Iterator[Segment]:
    """Score each segment as if its rows were the whole table. One with no row to score is passed over."""
    for place, parts in by.divide(repeats, unit):
        scored = parts[0].rows
        if by.members and all(part.rows.group_count == 1 for part in parts):
            estimates = _within_group(parts, by.members, unit, noun, is_labels=is_labels)
        else:
            estimates = _estimates(parts, unit, noun, is_labels=is_labels)
        yield Segment(
            by.labels[place],
            by.label_without_id(place),
            len(scored),
            scored.group_count,
            None if scored.exposure is None else float(scored.exposure.sum()),
            *estimates,
        )


def _estimates(parts: Sequence[Evaluation], unit: Unit, noun: Noun, *, is_labels: bool) -> tuple[Estimate, Estimate]:
    """Return the score and actual over expected."""
    score = mean_score([part.score(unit) for part in parts])
    return (
        undefined(score.reason) if score.reason else Estimate(score.value, score_interval(parts, unit, noun)),
        undefined("The predictions are only labels or ranks.")
        if is_labels
        else actual_over_expected(parts, unit, noun),
    )


def _within_group(
    parts: Sequence[Evaluation], members: Members, unit: Unit, noun: Noun, *, is_labels: bool
) -> tuple[Estimate, Estimate]:
    """Estimate within one group, with its members as the clusters."""

    def noted(one: Estimate) -> Estimate:
        return replace(one, interval=one.interval.noting(members.note(noun)))

    # One group's rows count equally under the group unit, and its members must not take the groups' place in that.
    unit = UNITS["record"] if unit.name == "group" else unit
    score, ratio = _estimates([members.as_groups(part) for part in parts], unit, members.noun, is_labels=is_labels)
    return noted(score), noted(ratio)
