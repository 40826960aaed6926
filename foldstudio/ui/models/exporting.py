"""What the Export dialog offers for a study, and the request that the user's choices make."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from foldstudio.base.errors import InputError
from foldstudio.base.words import agree, listing, quoted
from foldstudio.engine.plan import TEST, TRAIN, VALIDATE
from foldstudio.export.destinations import table_suffixes
from foldstudio.export.lookup import why_no_lookup
from foldstudio.export.request import PROJECT_SUFFIX, REPORT_SUFFIXES, ExportRequest
from foldstudio.export.split_files import why_no_split_files
from foldstudio.files.text.format import DELIMITERS
from foldstudio.study.study import Study

_PICKING_ROWS = (
    "To leave rows out of a fit:\n"
    "Excel: Data > Filter, then copy the rows that remain to a new sheet.\n"
    "JMP: Rows > Row Selection > Select Where, then Rows > Exclude/Unexclude.\n"
    "SPSS: give the column as the regression's Selection Variable, and save the predicted values."
)


@dataclass(frozen=True)
class Output:
    # Its setting in an ExportRequest.
    name: str
    purpose: str
    stem: str
    # Empty for a folder.
    suffixes: tuple[str, ...]
    wanted: bool
    # Why this study cannot have it.
    refusal: str | None = None

    @property
    def label(self) -> str:
        return ExportRequest.declarations()[self.name].label


def outputs_for(study: Study) -> tuple[Output, ...]:
    source = study.table.source
    stem, suffixes = "_".join(one.unpacked_name.stem for one in study.table.sources[:3]), table_suffixes(source)
    failed = None if study.passed else "These folds failed their checks, so their labels are not written."
    names = (*study.column_names, *study.plan.inner_names)
    columns = listing([quoted(name, 20) for name in names], most=2)
    made = not study.settings.fold_column
    plain = table_suffixes(None)
    return (
        Output(
            "out",
            f"Your own table, with {agree(len(names), 'the column', 'the columns')} {columns}.",
            f"{stem}_folds",
            suffixes,
            made,
            failed,
        ),
        Output(
            "report",
            "The checks, charts and scores, for a reviewer. XLSX has the figures.",
            f"{stem}_report",
            REPORT_SUFFIXES,
            True,
        ),
        Output(
            "lookup",
            "One row per ID with its fold, to join in SQL.",
            f"{stem}_lookup",
            plain,
            False,
            failed or why_no_lookup(study),
        ),
        Output(
            "split_files",
            "A folder with each split's training and validation rows, for tools that take no fold column.",
            f"{stem}_splits",
            (),
            False,
            failed or why_no_split_files(study),
        ),
        Output("project", "The settings and these very folds, to open again.", stem, (PROJECT_SUFFIX,), False),
    )


def how_to_use(study: Study) -> str:
    """Say what to do with the exported fold column, for someone who fits models in Excel, JMP or SPSS."""
    plan, names = study.plan, [quoted(name) for name in study.column_names]
    name = names[0]
    if plan.is_k_fold:
        first = plan.labellings[0].labels[0]
        steps = [
            f"Leave out the rows where {name} is {first}, and fit your model to the rest.",
            "Predict the rows that you left out, into a new column.",
            "Do the same for each other fold, filling the same column.",
        ]
        if plan.has_test_part:
            steps.insert(0, f"Put aside the rows where {name} is {TEST} until you have chosen your model.")
    else:
        scored = VALIDATE if VALIDATE in plan.labellings[0].labels else TEST
        steps = [
            f"Fit your model to the rows where {name} is {TRAIN}.",
            f"Predict the rows where it is {scored}, into a new column.",
        ]
        if plan.has_column_per_split and len(names) > 1:
            steps.append(f"Do the same with each column up to {names[-1]}.")
        if plan.has_test_part and scored != TEST:
            steps.append(f"Leave the rows marked {TEST} alone until you have chosen your model.")
    if plan.repeats > 1:
        steps.append("For a steadier score, do it all again with each further column of folds.")
    steps.append("Open the table here, audit its folds, and choose your predictions under Score models.")
    numbered = [f"{number}. {step}" for number, step in enumerate(steps, 1)]
    return "\n".join(["What to do with the folds:", *numbered, "", _PICKING_ROWS])


def file_name(output: Output, typed: str, suffix: str) -> str:
    """A name typed with one of the output's own suffixes keeps it."""
    name = typed.strip()
    if not name:
        raise InputError(f"Give the {output.label.lower()} a name.")
    return name if Path(name).suffix.lower() in output.suffixes else name + suffix


def request_for(folder: str, names: dict[str, str], **switches: bool) -> ExportRequest:
    if not names:
        raise InputError("Tick at least one file to export.")
    if not Path(folder.strip()).expanduser().is_absolute():
        raise InputError("Choose the folder to export to.")
    paths = {setting: str(Path(folder.strip()).expanduser() / name) for setting, name in names.items()}
    return ExportRequest(**paths, **switches)  # type: ignore[arg-type]


def writes_text(suffixes: Iterable[str]) -> bool:
    return any(not suffix or suffix in DELIMITERS for suffix in suffixes)
