"""This module prints the measures beyond the scores: the ranking, calibration, segments and the final score."""

from collections.abc import Iterator

from foldstudio.base.words import ROW, Noun, figure, quoted
from foldstudio.cli.terminal import aligned, wrapped
from foldstudio.scoring.measures.values import Estimate, Measures
from foldstudio.scoring.results import Scores
from foldstudio.scoring.wording import interval_text, score_text


def measures_text(scores: Scores, noun: Noun) -> Iterator[str]:
    """Yield a paragraph or a table for each measure that these scores have."""
    measures = scores.measures
    if measures.ranking:
        yield wrapped(measures.ranking.sentence)
        rows = [("(95% intervals)", "gain in %", "actual / expected", "calibration slope")]
        for name in measures.ranking.order:
            own = measures.models[name]
            ratio, slope = (
                (own.calibration.actual_over_expected, own.calibration.slope) if own.calibration else [None] * 2
            )
            rows.append((_one_line(name), _cell(own.gain), _cell(ratio), _cell(slope)))
        yield aligned(rows)
    yield from _segments(measures, noun)
    yield "\n".join(
        wrapped(
            f"Final score of {quoted(model.name)} on the test part ({ROW.counted(test.scored_rows)}): "
            f"{score_text(test.by_unit[scores.unit])}{interval_text(test.interval)}."
        )
        for model in (*scores.predictions, scores.baselines[0])
        if (test := model.test)
    )


def _segments(measures: Measures, noun: Noun) -> Iterator[str]:
    for name, own in measures.models.items():
        if own.segments:
            header = (_one_line(str(measures.by)), "rows", noun.many, f"score of {quoted(name)}", "actual / expected")
            rows = (
                (
                    _one_line(one.label),
                    f"{one.rows:,}",
                    f"{one.groups:,}",
                    *map(_cell, (one.score, one.actual_over_expected)),
                )
                for one in own.segments
            )
            yield aligned([header, *rows])
    if measures.by_note:
        yield wrapped(measures.by_note)


def _cell(estimate: Estimate | None) -> str:
    if estimate is None or estimate.value is None:
        return "undefined"
    low, high = (None if limit is None else figure(limit, 3) for limit in estimate.interval.bounds or (None, None))
    limits = f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}" if high else ""
    return figure(estimate.value, 3) + (f" ({limits})" if limits else "")


def _one_line(text: str) -> str:
    return " ".join(text.split())
