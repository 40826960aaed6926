"""These sections say what was asked for, from which data, what risks remain, and how to reproduce the result."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from foldstudio.audit.distances import distances_of
from foldstudio.audit.findings.splits import labelled_rows
from foldstudio.base.outcomes import Outcome
from foldstudio.base.system import shells
from foldstudio.base.version import __version__
from foldstudio.base.words import ROW, figure, listing, quoted
from foldstudio.report.command import command_for
from foldstudio.report.document import CODE_WIDTH, Block, Code, Facts, Paragraph
from foldstudio.report.presenter import Presenter, period, span

PRODUCT = f"Fold Studio {__version__}"
_FEW_BLOCKS = 50


def data_blocks(presenter: Presenter) -> Iterator[Block]:
    yield Facts((*_file_facts(presenter), *_column_facts(presenter)))


def _file_facts(presenter: Presenter) -> Iterator[tuple[str, str]]:
    table, source = presenter.study.table, presenter.study.table.source
    if table.parts:
        for part in table.parts:
            own = part.table.source
            sheet = f", sheet {quoted(own.sheet)}" if own and own.sheet else ""
            origin = f"{part.title}{sheet}" if own else f"{part.title}, passed in from Python"
            yield f"Part: {part.name}", f"{origin}, {ROW.counted(len(part.table))}"
            yield from [("File hash (SHA-256)", own.sha256)] if own else []
    elif source is None:
        yield "Source", "A table passed in from Python"
    else:
        yield "File", source.title + (f", sheet {quoted(source.sheet)}" if source.sheet else "")
        yield "File hash (SHA-256)", source.sha256
    excluded = presenter.excluded_rows
    unused = int(np.count_nonzero(presenter.study.data.groups.included & ~labelled_rows(presenter.study.plan)))
    left_out = [
        f"{count:,} {why}" for count, why in ((excluded, "without an ID left out"), (unused, "in no split")) if count
    ]
    used = f": {listing([f'{len(table) - excluded - unused:,} used', *left_out])}" if left_out else ", all used"
    set_aside = any(finding.code == "rows-set-aside" for finding in presenter.study.findings)
    aside = "; the notes name the rows set aside as not being data" if set_aside else ""
    yield "Rows", f"{len(table):,} read{used}{aside}"


def _column_facts(presenter: Presenter) -> Iterator[tuple[str, str]]:
    data = presenter.study.data
    if presenter.grouped:
        sizes, links = data.groups.sizes, presenter.link_columns
        linked = f", linked by {listing(links)}" if links else ""
        linked += "" if data.groups.matched_rows is None else ", with matches kept together"
        linked += ", in blocks of places" if data.groups.unblocked else ""
        each = f"{span(sizes)} {ROW.of(int(sizes.max()))} each"
        median = f" (median {figure(float(np.median(sizes)))})" if sizes.min() < sizes.max() else ""
        yield (
            "Group",
            f"{listing(data.groups.id_names) or 'Rows'}{linked}: {presenter.group.counted(len(sizes))}, {each}{median}",
        )
    yield "Outcome", _described(presenter, data.outcome) if data.outcome else "None was chosen"
    if data.exposure_name:
        yield "Exposure", data.exposure_name
    if times := presenter.times:
        yield "Time", f"{times.name}: {period(times, 0, times.count - 1)}"
    if data.places:
        area = presenter.study.settings.area
        yield "Places", listing(list(data.places.columns.values()))
        yield "Area to predict", Path(area).name if area else "None was given, so it is the sample's convex hull"
    if data.balanced:
        label = "Also balanced" if presenter.study.choices.stratifies else "Also compared"
        yield label, listing([variable.name for variable in data.balanced], most=12)


def _described(presenter: Presenter, outcome: Outcome) -> str:
    kind = outcome.described(presenter.name_of(outcome))
    missing = len(outcome.known) - int(np.count_nonzero(outcome.known)) - presenter.excluded_rows
    return f"{outcome.name}: {kind}" + (f"; no usable value in {ROW.counted(missing)}" if missing else "")


def plan_blocks(presenter: Presenter) -> Iterator[Block]:
    study, choices = presenter.study, presenter.study.choices
    stated = "The model is taken to" if study.settings.target is None else "The analyst states that the model will"
    yield Paragraph(f"{stated} predict {presenter.predicts}. For any other use, the scores may mislead.")
    sentences = [choices.method_description]
    if choices.size_by != "rows":
        unit = presenter.group.many if choices.size_by == "groups" else study.data.exposure_name
        sentences.append(f"Size is counted in {unit}, not in rows.")
    if study.settings.keeps_earlier_folds:
        sentences.append(f"Any {presenter.group.one} that already had a fold kept it.")
    if study.data.places and (distances := distances_of(study.data, study.plan)):
        sentences.append(distances.sentence)
    if study.origin == "stored":
        sentences.append("The folds shown are those saved in the project file; they were not made again.")
    yield Paragraph(" ".join(sentences), lead="" if study.settings.fold_column else f"{choices.method_title}.")


def reproduction_blocks(presenter: Presenter) -> Iterator[Block]:
    study = presenter.study
    yield Paragraph(f"This command should give the fingerprint {study.fingerprint}, which changes if any fold does.")
    command = presenter.without_ids(command_for(study, folders=False))
    yield Code("Command for PowerShell" if shells.ON_WINDOWS else "Command", _in_lines(command))
    if not study.table.is_from_files:
        table = "labelled table" if study.table.parts else "table"
        yield Paragraph(f"Save the {table} as data.csv before running the command.", "aside")
    if study.origin == "stored":
        yield Paragraph(
            "If another release made these folds, the command may give others. The project file holds these.", "aside"
        )


def _in_lines(command: str) -> str:
    """Wrap a command before its options with the shell's continuation mark, so that it can be typed from paper."""
    lines = [""]
    for option in re.findall(r"""(?:'[^']*'|"[^"]*"|[^ ]| (?!--))+""", command):
        if lines[-1] and len(lines[-1] + option) > CODE_WIDTH - 2:
            lines.append("  ")
        lines[-1] += option + " "
    return ("`\n" if shells.ON_WINDOWS else "\\\n").join(lines).rstrip()


def limit_blocks(presenter: Presenter) -> Iterator[Block]:
    study, group = presenter.study, presenter.group
    yield Paragraph(
        "Scaling, filling in blanks, encoding categories and choosing predictors must be fitted on each split's "
        "training rows alone.",
        lead="Preparing the data.",
    )
    if study.data.groups.ids:
        yield Paragraph(
            f"One {group.one} under two IDs is found only if the IDs are spelled alike or other columns identify it.",
            lead="The ID.",
        )
    elif not study.data.groups.unblocked:
        yield Paragraph(
            "If several rows describe the same person or thing, these folds may separate them and flatter a model.",
            lead="Related rows.",
        )
    if study.data.places and study.data.places.are_new:
        few = " With so few blocks, one estimate is often off by a tenth or more."
        yield Paragraph(
            "The scores are for the area as a whole, and too harsh for the sampled places. No folds can show how a "
            "model does beyond the sample, or where conditions differ from all that it holds."
            + (few if study.data.groups.count < _FEW_BLOCKS else ""),
            lead="New places.",
        )
    untested = (
        ""
        if study.choices.target.in_time_order or study.choices.test_from
        else " These folds do not test change over time."
    )
    searched = any(one.search.code == "giveaway-column" and not one.result.unchecked for one in study.leaks.outcomes)
    reach = " The search finds only columns that all but state the outcome, or are made from it."
    yield Paragraph(
        f"Every predictor must be known at the time of the prediction.{reach if searched else ''}{untested}",
        lead="Hindsight.",
    )
    has_test_part = study.plan.has_test_part and not (study.settings.score_test or study.settings.test_opened)
    remedy = "Score the test part once, after all choices are made." if has_test_part else "Confirm it on fresh data."
    yield Paragraph(f"The best of many models tried on the same rows looks better than it is. {remedy}", lead="Tuning.")
    if study.settings.scored_columns:
        yield Paragraph(
            "The table cannot show that each prediction came from a model that was not trained on its row's fold.",
            lead="The predictions.",
        )
