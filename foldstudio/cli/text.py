"""The summaries that the commands print for people."""

from collections.abc import Iterable
from typing import Any

from foldstudio.audit.results import Balance
from foldstudio.audit.sentences import balance_summary, leak_sentence, rounded_means, verdict
from foldstudio.base.findings import Finding
from foldstudio.base.words import ROW, figure, listing, percent, quoted
from foldstudio.cli.scores_text import scores_text
from foldstudio.cli.terminal import aligned, wrapped
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.models import model_facts
from foldstudio.report.sections.outcome_figures import outcome_figures
from foldstudio.report.shown_findings import shown_findings
from foldstudio.study.settings.command import remedy_for_shell
from foldstudio.study.study import Study
from foldstudio.table.table import Table

_FOLDS_LISTED = 20
_VERDICTS = {"passed": "OK      ", "suspect": "SUSPECT ", "failed": "FAILED  "}
_LEADS = {"error": "ERROR   ", "warning": "Warning ", "info": "Note    "}


def table_text(table: Table, summary: dict[str, Any]) -> str:
    header = f"header on row {summary['header_row']}" if summary["header_row"] else "no header row"
    facts = [f"{_file(table)}: {ROW.counted(len(table))}", f"{len(table.names):,} columns"]
    facts += [header] if table.source and table.source.has_layout else []
    for key, name in (("delimiter", "separator"), ("decimal", "decimal mark"), ("encoding", "encoding")):
        facts += [f"{name} {summary[key]!r}"] if summary.get(key) else []
    others = [quoted(sheet) for sheet in summary["sheets"] if sheet != summary["sheet"]]
    heading = ", ".join(facts) + "." + (f" Other sheets: {listing(others, most=10)}." if others else "")
    columns = [(" ".join(column["name"].split()), column["kind"]) for column in summary["columns"]]
    return _paragraphs([wrapped(heading), aligned([("column", "kind"), *columns], 2), _findings(table.findings)])


def study_text(study: Study) -> str:
    data, choices = study.data, study.choices
    counts = [
        ROW.counted(len(study.table)),
        *([data.groups.noun.counted(data.groups.count)] * data.groups.is_grouped),
    ]
    seed = f", seed {choices.seed}" if study.origin != "audited" else ""
    heading = (
        f"{_file(study.table)}: {', '.join(counts)}. {choices.method_title}{seed}; fingerprint {study.fingerprint}."
    )
    sentences = [verdict(study.checks, data, study.plan), *([leak_sentence(study.leaks)] if study.passed else [])]
    outcome = wrapped(" ".join(sentences), _VERDICTS[study.verdict])
    return _paragraphs(
        [
            f"{wrapped(heading)}\n{outcome}",
            _fold_table(study, study.balances[0]),
            _balance(study),
            _findings(study.findings, study),
            _searches_not_made(study),
            *scores_text(study),
            _reference_models(study),
        ]
    )


def _paragraphs(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, paragraphs))


def _file(table: Table) -> str:
    source = table.source
    return table.title if source is None else source.title + (f", sheet {quoted(source.sheet)}" if source.sheet else "")


def _findings(findings: Iterable[Finding], study: Study | None = None) -> str:
    def line(finding: Finding) -> str:
        lead = _LEADS[finding.severity]
        # Not wrapped, so that each can be pasted.
        ways_out = (f"{' ' * len(lead)}{one.label}: {remedy_for_shell(one, study)}" for one in finding.remedies)
        return "\n".join([wrapped(finding.message, lead), *ways_out])

    return "\n".join(map(line, shown_findings(findings)))


def _searches_not_made(study: Study) -> str:
    unmade = (outcome for outcome in study.leaks.outcomes if outcome.status == "not-checked")
    return "\n".join(wrapped(f"{one.search.title}: {one.result.unchecked}.", "Skipped ") for one in unmade)


def _fold_table(study: Study, balance: Balance) -> str:
    if len(balance.labels) > _FOLDS_LISTED:
        return ""
    data, is_splits = study.data, study.plan.has_column_per_split
    columns = {"split" if is_splits else study.column_names[0]: list(balance.labels)}
    if is_splits:
        columns["training rows"] = [f"{rows:,}" for rows in study.split_sizes.train_rows]
    columns["validation rows" if is_splits else "rows"] = [f"{rows:,}" for rows in balance.rows]
    if data.groups.is_grouped:
        columns[data.groups.noun.many] = [f"{groups:,}" for groups in balance.groups]
    if data.outcome:
        spread, name = balance.spreads[0], " ".join(data.outcome.name.split())
        if spread.means is not None:
            per = f" per {data.exposure_name}" if data.exposure_name else ""
            columns[f"mean {name}{per}"] = [figure(mean) for mean in rounded_means(spread, spread.means)]
        elif data.positive_label is not None:
            shares = spread.counts[:, data.positive] / spread.counts.sum(axis=1).clip(1)
            columns[f"{name} is {quoted(data.positive_label, 20)}"] = [percent(share, 1) for share in shares]
    for figures in outcome_figures(Presenter(study, show_ids=True)):
        columns[figures.title[0].lower() + figures.title[1:]] = [figures.cell(value) for value in figures.values]
    return aligned([tuple(columns), *zip(*columns.values(), strict=True)])


def _balance(study: Study) -> str:
    text = balance_summary(study.balances[0], study.data, study.choices.size_by)
    if study.plan.repeats > 1:
        text = f"Repeat 1 of {study.plan.repeats}: {text}"
    if study.plan.is_holdout and not study.data.variables:
        return wrapped(text)
    text += f" Imbalance {figure(study.imbalance, 3)}"
    if study.random_balance:
        text += f", against {figure(study.random_balance.imbalance, 3)} for random folds"
    return wrapped(text + " (0 is perfectly even).")


def _reference_models(study: Study) -> str:
    if study.fits is None:
        return ""
    facts = [f"{label}: {text}." for label, text in model_facts(study, study.fits)]
    for model in study.fits.models:
        if mattering := [f"{quoted(name)} ({rise:+,.0%})" for name, rise in model.importance[:5] if rise >= 0.005]:
            facts.append(f"Shuffling raises the deviance of {quoted(model.name)} most for {listing(mattering)}.")
    return "\n".join(map(wrapped, [*facts, *study.fits.notes]))
