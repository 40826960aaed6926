"""Describes the reference models: their family, their tuning and what they learned from."""

from collections.abc import Iterator
from itertools import groupby

from foldstudio.base.words import listing, quoted, upper_first
from foldstudio.models.names import MODEL_TITLES
from foldstudio.report.document import Block, Facts, Paragraph
from foldstudio.study.fitting.results import Fits
from foldstudio.study.study import Study

_COLUMNS_NAMED = 60


def model_blocks(study: Study) -> Iterator[Block]:
    """Yield the report's section on the reference models, which is empty if none was asked for."""
    fits = study.fits
    if fits is None:
        if study.settings.fit:
            yield Paragraph("The reference models had not been fitted when this was written, so they have no scores.")
        return
    yield Paragraph("They are a yardstick for other models, and not meant to be deployed.")
    yield Facts(model_facts(study, fits))
    yield from (Paragraph(note, "aside") for note in fits.notes)


def model_facts(study: Study, fits: Fits) -> tuple[tuple[str, str], ...]:
    """Say which models were fitted, with which family, tuning and predictors, as pairs of a label and a text."""
    data, target = study.data, study.choices.target
    exposure = f", weighted by {quoted(data.exposure_name)}" if data.exposure_name else ""
    whole = f"whole {data.groups.noun.many}" if target.whole_groups and data.groups.is_grouped else "random rows"
    held_out = "the latest rows" if target.in_time_order else whole
    by_reason = groupby(sorted(fits.left_out, key=lambda one: one.reason), lambda one: one.reason)
    left_out = (f"{_named([one.name for one in columns])} ({reason})" for reason, columns in by_reason)
    return (
        ("Models", "; ".join(f"{one.name}, {MODEL_TITLES[one.kind]}" for one in fits.models)),
        ("Family", f"{upper_first(fits.family.title)}, as the outcome is {fits.family.outcome}{exposure}"),
        ("Tuning", f"Within each split's training rows, holding out {held_out}"),
        ("Predictors", _named(list(fits.predictors))),
        ("Left out", "; ".join(left_out)),
    )


def _named(columns: list[str]) -> str:
    return listing([quoted(name, 40) for name in columns], most=_COLUMNS_NAMED)
