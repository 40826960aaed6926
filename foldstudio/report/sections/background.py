"""These sections say what was asked for, from which data, and how to reproduce the result."""

import re
from collections.abc import Iterator
from typing import assert_never

import numpy as np

from foldstudio.audit.findings.splits import labelled_rows
from foldstudio.base.system import shells
from foldstudio.base.variables import Classes, Numbers, Variable
from foldstudio.base.version import __version__
from foldstudio.base.words import ROW, agree, figure, listing, quoted
from foldstudio.report.document import CODE_WIDTH, Block, Code, Facts, Paragraph
from foldstudio.report.presenter import Presenter, period, span
from foldstudio.study.checking import only_test_part_is_later
from foldstudio.study.settings.command import command_for

PRODUCT = f"Fold Studio {__version__}"


def target_blocks(presenter: Presenter) -> Iterator[Block]:
    target = presenter.study.choices.target
    opening = f"The analyst states that the model will predict {presenter.predicts}."
    if presenter.study.settings.target is None:
        opening = f"The model is taken to predict {presenter.predicts}."
    if target.in_time_order and only_test_part_is_later(presenter.study.plan, presenter.study.choices):
        why = "Only the test part shows how it does on later rows. The folds mix the earlier times."
    elif presenter.grouped:
        why = presenter.group.put_into(target.why)
    else:
        why = "Each split trains only on earlier times. " if target.in_time_order else ""
        why += "No group column was chosen, so rows are taken to be unrelated to each other."
    if not presenter.study.passed:
        yield Paragraph(f"{opening} The checks are those that this use calls for.")
    else:
        yield Paragraph(f"{opening} {why} For any other use of the model, the scores may mislead.")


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
    aside = "; the findings name the rows set aside as not being data" if set_aside else ""
    yield "Rows", f"{len(table):,} read{used}{aside}"


def _column_facts(presenter: Presenter) -> Iterator[tuple[str, str]]:
    data = presenter.study.data
    if presenter.grouped:
        sizes, links = data.groups.sizes, presenter.link_columns
        linked = f", linked by {listing(links)}" if links else ""
        linked += "" if data.groups.matched_rows is None else ", with matches kept together"
        each = f"{span(sizes)} {ROW.of(int(sizes.max()))} each"
        median = f" (median {figure(float(np.median(sizes)))})" if sizes.min() < sizes.max() else ""
        yield (
            "Group",
            f"{listing(data.groups.id_names) or 'Rows'}{linked}: {presenter.group.counted(len(sizes))}, {each}{median}",
        )
    yield "Outcome", _described(presenter, data.outcome) if data.outcome else "None was chosen"
    if data.exposure_name:
        yield "Exposure", data.exposure_name
    if data.times:
        yield "Time", f"{data.times.name}: {period(data.times, 0, data.times.count - 1)}"
    if data.balanced:
        label = "Also balanced" if presenter.study.choices.stratifies else "Also compared"
        yield label, listing([variable.name for variable in data.balanced], most=12)


def _described(presenter: Presenter, outcome: Variable) -> str:
    match outcome:
        case Classes():
            kind = f"{len(outcome.labels)} {agree(len(outcome.labels), 'class', 'classes')}"
            if presenter.positive_class is not None:
                kind += f"; probabilities are of {quoted(presenter.positive_class)}"
        case Numbers():
            rate = presenter.name_of(outcome)
            kind = "a number" if rate == outcome.name else f"a number, taken as {rate}"
        case _:
            assert_never(outcome)
    missing = len(outcome.known) - int(np.count_nonzero(outcome.known)) - presenter.excluded_rows
    return f"{outcome.name}: {kind}" + (f"; no usable value in {ROW.counted(missing)}" if missing else "")


def assignment_blocks(presenter: Presenter) -> Iterator[Block]:
    study, choices = presenter.study, presenter.study.choices
    sentences = [choices.method_description]
    if choices.size_by != "rows":
        unit = presenter.group.many if choices.size_by == "groups" else study.data.exposure_name
        sentences.append(f"Size is counted in {unit}, not in rows.")
    if study.settings.keeps_earlier_folds:
        sentences.append(f"Any {presenter.group.one} that already had a fold kept it.")
    if study.origin == "stored":
        sentences.append("The folds shown are those saved in the project file; they were not made again.")
    yield Paragraph(" ".join(sentences), lead="" if study.settings.fold_column else f"{choices.method_title}.")


def reproduction_blocks(presenter: Presenter) -> Iterator[Block]:
    study = presenter.study
    yield Paragraph(f"This command should give the fingerprint {study.fingerprint}, which changes if any fold does.")
    yield Code(
        "Command for PowerShell" if shells.ON_WINDOWS else "Command", _in_lines(command_for(study, folders=False))
    )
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
