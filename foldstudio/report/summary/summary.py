"""A study, or a table, as plain data for JSON."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from foldstudio.audit.distances import distances_of
from foldstudio.audit.leaks.outcomes import SearchOutcome
from foldstudio.audit.results import Balance
from foldstudio.audit.sentences import search_result
from foldstudio.base.findings import Finding
from foldstudio.report.summary.measures import failure_summary, interval_summary, measures_summary, ranking_summary
from foldstudio.report.summary.plan import outcome_by_fold, outcome_terms, plan_details, split_details
from foldstudio.scoring.measures.values import ModelMeasures
from foldstudio.scoring.results import Leakage, ModelScores, Rung, Scores
from foldstudio.study.scores.group_events import group_events
from foldstudio.study.study import Study
from foldstudio.table.columns.contents import contents_of
from foldstudio.table.columns.kinds import column_kind
from foldstudio.table.numbers.decimal_mark import decimal_mark
from foldstudio.table.table import Part, Table


def _column_summary(table: Table, name: str) -> dict[str, Any]:
    column = table.column(name)
    labels = {"label": column.description, "value_labels": dict(column.value_labels)}
    kinds = {"kind": table.kinds.get(name) or contents_of(table, name), "used_as": column_kind(table, name)}
    return {"name": name, **kinds, **{key: one for key, one in labels.items() if one}}


def _part_summary(part: Part) -> dict[str, Any]:
    source = part.table.source
    file = {"file": str(source.path), "sha256": source.sha256} if source else {"file": None, "sha256": None}
    return {"part": part.name, **file, "rows": len(part.table)}


def table_summary(table: Table) -> dict[str, Any]:
    source = table.source
    facts = ("format", "sheet", "sheets", "header_row", "delimiter", "encoding")
    return {
        **{fact: getattr(source, fact, None) for fact in facts},
        "member": source.packing.member if source and source.packing else None,
        "decimal": decimal_mark(table),
        "rows": len(table),
        "columns": [_column_summary(table, name) for name in table.names],
        "findings": findings_summary(table.findings),
    }


def findings_summary(findings: Iterable[Finding]) -> list[dict[str, Any]]:
    return [
        {"code": one.code, "severity": one.severity, "message": one.message, "columns": list(one.columns)}
        | ({"dismissed": one.dismissed} if one.dismissed else {})
        for one in findings
    ]


def study_summary(study: Study) -> dict[str, Any]:
    choices, data = study.choices, study.data
    summary = {
        "rows": len(study.table),
        "excluded_rows": data.groups.excluded_rows,
        "groups": data.groups.count,
        "sheet": study.table.source.sheet if study.table.source else None,
        **({"parts": [_part_summary(part) for part in study.table.parts]} if study.table.parts else {}),
        "target": choices.target.name,
        "method": choices.method,
        "seed": choices.seed,
        "fingerprint": study.fingerprint,
        "passed": study.passed,
        "verdict": study.verdict,
        "checks": [{"code": check.code, "passed": check.passed} for check in study.checks],
        "imbalance": study.imbalance,
        "columns": list(study.plan.read_from or study.column_names),
        **plan_details(study),
        "folds": _folds(study.balances[0]),
        **outcome_terms(study.balances[0]),
        "metric": choices.metric,
        "unit": choices.unit,
        **({"outcome_is": data.outcome_is} if data.outcome and data.outcome.exposure is not None else {}),
        **_scores(study.scores, study.settings.threshold),
        "test_opened": study.settings.score_test or study.settings.test_opened,
        **({"fit": study.fits.summary() | {"confirmed": study.settings.confirms_predictors}} if study.fits else {}),
        "findings": findings_summary(study.findings),
        "leaks": leaks_summary(study),
    }
    if study.plan.repeats > 1:
        summary["repeats"] = [{"imbalance": one.imbalance, "folds": _folds(one)} for one in study.balances]
    if study.plan.has_column_per_split:
        for fold, details in zip(summary["folds"], split_details(study), strict=True):
            fold |= details
    summary |= data.outcome.facts if data.outcome else {}
    if data.places:
        distances = distances_of(data, study.plan)
        summary["places"] = {
            **data.places.columns,
            "area": study.settings.area,
            "blocks": data.groups.count if data.groups.unblocked else None,
            "median_metres_to_sample": distances and distances.to_sample,
            "median_metres_to_training": distances and distances.to_training,
        }
    if events := group_events(data):
        summary["events"] = asdict(events)
    if data.outcome and (positive := data.outcome.positive_labels):
        summary["positive"] = positive[0] if len(positive) == 1 else list(positive)
    return summary


def leaks_summary(study: Study) -> list[dict[str, Any]]:
    return [_search(outcome) for outcome in study.leaks.outcomes]


def _search(outcome: SearchOutcome) -> dict[str, Any]:
    result = outcome.result
    return {
        "code": outcome.search.code,
        "title": outcome.search.title,
        "status": outcome.status,
        "result": search_result(outcome),
        "columns": list(dict.fromkeys(name for finding in result.findings for name in finding.columns)),
        "reason": result.unchecked,
        "applies": result.applies,
        "note": result.note,
    }


def _folds(balance: Balance) -> list[dict[str, Any]]:
    columns = zip(balance.labels, balance.rows.tolist(), balance.groups.tolist(), outcome_by_fold(balance), strict=True)
    return [{"label": label, "rows": rows, "groups": groups, **outcome} for label, rows, groups, outcome in columns]


def _scores(scores: Scores | None, thresholds: Sequence[float]) -> dict[str, Any]:
    if scores is None:
        return {"baselines": {}, "predictions": {}}
    leakage = scores.leakage
    return {
        "baseline": scores.baseline.name,
        "baselines": {model.name: _model(model) for model in scores.baselines},
        "predictions": {
            model.name: _measured(model, scores.measures.models[model.name], thresholds)
            | failure_summary(scores, model.name)
            for model in scores.predictions
        },
        **ranking_summary(scores),
        "comparisons": [
            {"first": one.first, "second": one.second, "rows": one.rows, "difference": one.difference.value}
            | {"better": one.better, **interval_summary(one.interval)}
            for one in scores.comparisons
        ],
        "score_notes": [*scores.readings, *scores.notes],
        "leakage": leakage and _leakage(leakage),
        **({"ladder": [_rung(one) for one in scores.ladder.rungs]} if scores.ladder else {}),
    }


def _rung(rung: Rung) -> dict[str, Any]:
    return {"new": rung.new, "is_plan": rung.is_plan, "gain": rung.gain.value}


def _leakage(leakage: Leakage) -> dict[str, Any]:
    summary = {"metric": leakage.metric, "row_wise": leakage.row_wise, "grouped": leakage.grouped}
    return summary | (
        {"models": {name: _leakage(one) for name, one in leakage.models.items()}} if leakage.models else {}
    )


def _measured(model: ModelScores, measures: ModelMeasures, thresholds: Sequence[float]) -> dict[str, Any]:
    test = {"test": _measured(model.test, measures.test, thresholds)} if model.test and measures.test else {}
    return _model(model) | measures_summary(measures, thresholds) | test


def _model(model: ModelScores) -> dict[str, Any]:
    summary: dict[str, Any] = {unit: score.value for unit, score in model.by_unit.items()}
    if reasons := {unit: score.reason for unit, score in model.by_unit.items() if score.value is None}:
        summary["undefined"] = reasons
    if model.interval:
        summary |= interval_summary(model.interval)
    if model.by_metric:
        summary["scored_rows"] = model.scored_rows
        summary["rebased"] = model.is_rebased
        summary["by_split"] = [None if math.isnan(score) else score for score in model.by_split.tolist()]
        summary["by_repeat"] = list(model.by_repeat)
        summary["baseline_on_same_rows"] = model.baseline_on_same_rows and model.baseline_on_same_rows.value
        summary["metrics"] = {
            metric: {unit: score.value for unit, score in by_unit.items()}
            for metric, by_unit in model.by_metric.items()
        }
    if model.test:
        summary["test"] = _model(model.test)
    return summary
