"""Runs the search for leaks on a study, and keeps what does not depend on the plan for the next one."""

from dataclasses import replace

from foldstudio.audit import leaks
from foldstudio.audit.findings.context import PlanContext
from foldstudio.audit.leaks.outcomes import SearchOutcome, run_searches
from foldstudio.audit.leaks.search import LeakContext
from foldstudio.models.names import MODEL_TITLES, exported_name
from foldstudio.study.existing_folds.detection import possible_fold_columns
from foldstudio.study.scores.predictions import prediction_columns
from foldstudio.study.settings.applicability import with_open_remedies
from foldstudio.study.settings.settings import Settings
from foldstudio.table.table import Table

# These cannot change the data that a search sees. Any other setting is taken to, which is the safe side.
_NOT_OF_THE_DATA = ("seed", "folds", "repeats", "method", "size_by", "shares", "test_share", "gap", "splitter", "unit")
_AFTER_THE_SEARCH = ("dismiss", "fit", "predictor", "fit_all", "long_fit")
_DATA_SETS_KEPT = 3


def search_for_leaks(planned: PlanContext, settings: Settings) -> tuple[SearchOutcome, ...]:
    """Run every registered search, without regard to what the user has dismissed."""
    table = planned.data.table
    ignored = (*planned.fold_columns, *prediction_columns(planned.data, settings), *_exported_predictions(table))
    of_the_data = settings.without((*_NOT_OF_THE_DATA, *_AFTER_THE_SEARCH))
    before_test = planned.in_time_order and planned.test_part_is_dated and planned.plan.is_k_fold
    before_test &= not planned.whole_groups
    key = (of_the_data, planned.whole_groups, planned.in_time_order, before_test, ignored)
    kept = table.searched[key] = table.searched.pop(key, {})
    for oldest in list(table.searched)[:-_DATA_SETS_KEPT]:
        table.searched.pop(oldest, None)
    # Reading every column would otherwise push the columns in use out of the table's memory.
    data = replace(planned.data, table=table.with_own_memory())
    excluded = tuple(table.column(name).name for name in settings.exclude)
    planned = replace(planned, data=data)
    tariffs = tuple(table.column(name).name for name in settings.tariff if table.find(name) is not None)
    context = LeakContext(
        data,
        planned.whole_groups,
        planned.in_time_order,
        ignored,
        planned,
        kept,
        excluded,
        before_test,
        tariffs,
        possible_fold_columns(table),
    )
    return tuple(_with_open_remedies(outcome, settings) for outcome in run_searches(leaks.SEARCHES, context))


def _exported_predictions(table: Table) -> list[str]:
    """Return the reference models' columns of an earlier export, which differ by fold and are blank in a test part."""
    return [name for name in table.names if name.startswith(tuple(map(exported_name, MODEL_TITLES)))]


def _with_open_remedies(outcome: SearchOutcome, settings: Settings) -> SearchOutcome:
    findings = tuple(with_open_remedies(finding, settings) for finding in outcome.result.findings)
    return replace(outcome, result=replace(outcome.result, findings=findings))
