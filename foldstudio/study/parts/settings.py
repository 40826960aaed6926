"""Fits a study's settings to a table of stacked parts."""

from dataclasses import replace

from foldstudio.base.errors import InputError
from foldstudio.base.settings.remedy import Remedy
from foldstudio.base.words import listing, quoted
from foldstudio.study.settings.settings import Settings
from foldstudio.table.cells.as_text import is_text
from foldstudio.table.ids.column import read_id_column
from foldstudio.table.ids.damage import refuse_rounded_ids
from foldstudio.table.table import Table


def auditing_parts(table: Table, settings: Settings) -> Settings:
    """Return the settings with the column of parts as the fold column. Refuse a part that lacks an ID or the time."""
    if settings.fold_column not in ((), table.names[-1:]):
        message = "Each of these tables is a part, so there is no fold column to name."
        raise InputError(message, Remedy("Do without it", "fold_column", None))
    ids = [table.column(name).name for name in (*settings.group, *settings.link)]
    for part in table.parts:
        for name in (*ids, *([table.column(settings.time).name] if settings.time else [])):
            if name not in part.own_names:
                own = listing([quoted(one) for one in part.table.names], most=12)
                raise InputError(
                    f"{quoted(part.title)} has no column {quoted(name)}, which every part needs in order to be "
                    f"checked against the others. Its columns are {own}."
                )
            column = part.table.column(part.own_names[name])
            # Stacking can turn numbers into text, which no longer shows that they were rounded.
            if name in ids and not settings.exact_ids and (column.typed is not None or not is_text(column.cells)):
                with part.naming_faults():
                    refuse_rounded_ids(part.table, read_id_column(part.table, column.name))
    return replace(settings, fold_column=table.names[-1:])
