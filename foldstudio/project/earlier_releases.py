"""Reads the data of a project as the release that saved it did, and checks it by that release's fingerprint."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from foldstudio.base.errors import InputError
from foldstudio.base.findings import Finding
from foldstudio.base.settings.durations import Duration, length_of
from foldstudio.base.words import listing, quoted
from foldstudio.engine.plan import Plan
from foldstudio.files.read import read_table
from foldstudio.files.table_file import RepeatedMember
from foldstudio.project.format import Project
from foldstudio.project.format_1_rows import read_as_format_1, rows_without_fold
from foldstudio.settings.settings import Settings
from foldstudio.table.cells.arrow import matches
from foldstudio.table.cells.spellings import spellings_of
from foldstudio.table.column_names import unique_names
from foldstudio.table.dataset import Dataset
from foldstudio.table.dates.codes.read import formats_offered
from foldstudio.table.dates.times import read_times
from foldstudio.table.ids.labelled import labels_are_ids
from foldstudio.table.ids.normalise import keys_of, ranks_of
from foldstudio.table.read_settings import ReadSettings
from foldstudio.table.table import Table

_NEVER_ASKED = ("%Y%m", "%Y%V", "%m%Y", "%V%Y", "%m.%Y", "%V.%Y", "%y%m%d", "%d%m%Y", "%m%d%Y")


def with_earlier_time_format(table: Table, settings: Settings) -> Settings:
    """Gives the time format by which release 2.0.0 read a project's time codes without asking.

    That release took the date order for the answer, and a value such as 2021.70 for proof that it is no decimal.
    """
    # Kinds and formats came after that release.
    if not settings.time or settings.time_format or settings.kind:
        return settings
    times, order = read_times(table, settings.time), settings.date_order
    remedies = times.doubt.remedies if times.doubt else ()
    lengths = (length_of(one) for one in (settings.gap, settings.window) if one is not None)
    if times.calendar is None and any(isinstance(one, Duration) for one in lengths):
        remedies = formats_offered(table, table.column(settings.time))
    if not remedies:
        return settings
    texts = spellings_of(table, table.column(settings.time)).texts
    days = {"dmy": "%d%m%Y", "mdy": "%m%d%Y"} if matches(texts, r"\d{7,8}").any() else {"ymd": "%y%m%d"}
    for offered in (days.get(str(one.value), str(one.value)) for one in remedies):
        is_year_first = offered.startswith(("%y", "%Y"))
        if is_year_first and "." in offered:
            was_read = order == "ymd" or bool(matches(texts, r".*0\s*").any())
        elif order and "%y" in offered:
            was_read = is_year_first if order == "ymd" else offered.endswith("%y")
        else:
            was_read = offered in _NEVER_ASKED
        if was_read:
            return replace(settings, time_format=offered)
    return settings


def have_same_splits(plan: Plan, other: Plan) -> bool:
    """Whether two plans differ at most in the words of their labels."""
    return len(plan.labellings) == len(other.labellings) and all(
        np.array_equal(getattr(one, part), getattr(two, part))
        for one, two in zip(plan.labellings, other.labellings, strict=True)
        for part in ("codes", "validated", "trains")
    )


def format_1_fingerprint(plan: Plan, data: Dataset) -> str:
    """The fingerprint that format 1 stores: a hash of how many rows of each group carry each label."""
    digest = hashlib.sha256()
    for labelling in plan.labellings:
        pairs = np.sort(data.groups.codes.astype("<i8") * (len(labelling.labels) + 1) + labelling.codes + 1)
        starts = np.flatnonzero(np.append(True, pairs[1:] != pairs[:-1]))
        digest.update(np.concatenate([pairs[starts], starts, [len(pairs)]]).astype("<i8").data)
        digest.update("\n".join(labelling.labels).encode())
    return digest.hexdigest()[:16]


def groups_as_in_format_1(data: Dataset, settings: Settings) -> bool:
    """Whether no ID is affected by the look-alike rules that came after format 1."""
    columns = (*data.groups.ids, *data.groups.links)
    return all(np.array_equal(one.ids, ranks_of(keys_of(one.spellings.texts, settings.exact_ids))) for one in columns)


def with_stored_names(table: Table, project: Project) -> Table:
    """Calls a column by its position where the project does, because its release found no name over it."""
    used = {*project.cells, *project.settings.exclude, *project.settings.predictor}.difference(table.names)
    numbered = unique_names([""] * len(table.names))
    if used.isdisjoint(numbered):
        return table
    names = tuple(number if number in used else name for number, name in zip(numbered, table.names, strict=True))
    columns = [replace(column, name=name) for column, name in zip(table.columns, names, strict=True)]
    return replace(table, names=names, columns=columns)


def with_lost_rows_named(project: Project, data: Path, table: Table) -> Project:
    """Warns of data after the last labelled row, which an earlier release missed or took for a note."""
    end, known = project.layout.last_row, {one.code for one in (*table.findings, *project.planning_findings)}
    if not end or project.settings.last_row or "rows-set-aside" not in known or "rows-without-fold" in known:
        return project
    with suppress(InputError):
        today = read_as_saved(data, replace(project.layout, last_row=None, drop_rows=project.settings.drop_rows))
        findings = rows_without_fold(today.row_numbers[today.row_numbers > end])
        return replace(project, planning_findings=(*project.planning_findings, *findings))
    return project


def doubts_about_kept_folds(project: Project, data: Dataset) -> Iterator[Finding]:
    """Warns if an earlier release matched labelled IDs with a lookup, which it did by their codes."""
    labelled = [quoted(one.name) for one in (*data.groups.ids, *data.groups.links) if labels_are_ids(one.column)]
    if labelled and project.settings.keep_from and project.written_by in ("1.0.0", "2.0.0"):
        message = (
            f"Release {project.written_by} kept these folds by the codes of {listing(labelled)}, not by the value "
            f"labels. If the codes were made afresh, as by Stata's encode, {data.groups.noun.many} have been given the "
            "folds of others. Make the folds again, from a lookup that holds the labels."
        )
        yield Finding("moved-folds", "warning", message)


def read_as_saved(data: Path, layout: ReadSettings) -> Table:
    try:
        return read_table(data, layout, as_text=layout.delimiter is not None)
    except RepeatedMember as error:
        # Release 2.0.0 read the last of an archive's files with one name.
        return read_table(data, replace(layout, member=error.last))


def format_1_rows(data: Path, project: Project) -> tuple[Table, Project]:
    """Reads the labelled rows. Warnings about them join the project's own findings, so that they are saved with it."""
    table, findings = read_as_format_1(data, project.layout, project.row_count, project.settings.last_row)
    return table, replace(project, planning_findings=(*project.planning_findings, *findings))
