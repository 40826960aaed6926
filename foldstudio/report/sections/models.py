"""Describes the reference models: their family, their tuning and what they learned from."""

from collections.abc import Iterator
from itertools import groupby

from foldstudio.base.words import COLUMN, agree, listing, percent, quoted, shortened, upper_first
from foldstudio.models.names import MODEL_TITLES
from foldstudio.report.document import Block, Facts, Paragraph, TableBlock
from foldstudio.report.verdict import UNCONFIRMED, awaits_confirmation
from foldstudio.study.fitting.results import Fits
from foldstudio.study.study import Study

_COLUMNS_NAMED, _STRONGEST_NAMED = 60, 3


def model_blocks(study: Study, names_predictors: bool = False) -> Iterator[Block]:
    """Describe the reference models, if any were asked for. Predictors are named in a sentence, or else in a table."""
    fits = study.fits
    if fits is None:
        if study.settings.fit:
            yield Paragraph("The reference models had not been fitted when this was written, so they have no scores.")
        return
    yield Paragraph("The reference models are a yardstick for others, and not meant to be deployed.")
    facts = dict(model_facts(study, fits))
    if names_predictors:
        strengths = [f"{quoted(name, 40)} ({gain:.1%})" for name, gain in fits.strength.items()]
        facts["Strength"] = (
            f"The share of the error that each removes by itself: {listing(strengths, most=_COLUMNS_NAMED)}"
        )
    yield Facts(tuple(facts.items()))
    yield from () if names_predictors else strength_blocks(study)
    yield from (Paragraph(note, "aside") for note in fits.notes)


def model_facts(study: Study, fits: Fits) -> tuple[tuple[str, str], ...]:
    """Say which models were fitted, with which family, tuning and predictors, as pairs of a label and a text."""
    data, target = study.data, study.choices.target
    exposure = f", weighted by {quoted(data.exposure_name)}" if data.exposure_name else ""
    whole = f"whole {data.groups.noun.many}" if target.whole_groups and data.groups.is_grouped else "random rows"
    held_out = "the latest rows" if target.in_time_order else whole
    by_reason = groupby(sorted(fits.left_out, key=lambda one: one.reason), lambda one: one.reason)
    left_out = (f"{_named([one.name for one in columns])} ({reason})" for reason, columns in by_reason)
    confirmed = f"{'A person has' if study.settings.confirms_predictors else 'Nobody has'} confirmed that each is"
    return (
        ("Models", "; ".join(f"{one.name}, {MODEL_TITLES[one.kind]}" for one in fits.models)),
        ("Family", f"{upper_first(fits.family.title)}, as the outcome is {fits.family.outcome}{exposure}"),
        ("Tuning", f"Within each split's training rows, holding out {held_out}"),
        ("Predictors", f"{COLUMN.counted(len(fits.predictors))}. {confirmed} known when the prediction is made"),
        ("Left out", "; ".join(left_out)),
    )


def strength_blocks(study: Study) -> Iterator[Block]:
    if study.fits is None:
        return
    rows = [(shortened(name, 40), percent(strength, 1)) for name, strength in study.fits.strength.items()]
    if more := rows[_COLUMNS_NAMED + 1 :]:
        rows[_COLUMNS_NAMED:] = [(f"and {len(more) + 1:,} more", f"up to {rows[_COLUMNS_NAMED][1]}")]
    yield TableBlock(("Predictor", "Error it removes by itself"), tuple(rows))


def predictor_question(study: Study) -> Iterator[Paragraph]:
    """Ask about the strongest predictors, to follow the answer, unless a person has confirmed them."""
    if study.fits and awaits_confirmation(study):
        ranked = list(study.fits.strength)[:_STRONGEST_NAMED]
        strongest = [name for name in ranked if study.fits.strength[name]] or ranked[:1]
        asked = f"{agree(len(strongest), 'Is', 'Are')} the strongest, {_named(strongest)}, known when you predict?"
        yield Paragraph(f"{asked} If not, the reference models' scores are too good.", lead=UNCONFIRMED)


def _named(columns: list[str]) -> str:
    return listing([quoted(name, 40) for name in columns], most=_COLUMNS_NAMED)
