"""The summaries that the commands print for people."""

from collections.abc import Iterable, Iterator
from typing import Any

from foldstudio.audit.results import Balance
from foldstudio.audit.sentences import balance_summary, leak_sentence, verdict
from foldstudio.base.findings import Finding
from foldstudio.base.words import ROW, figure, listing, percent, quoted
from foldstudio.cli.measures_text import measures_text
from foldstudio.cli.terminal import aligned, wrapped
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.models import model_facts
from foldstudio.report.sections.outcome_figures import outcome_figures
from foldstudio.scoring.metrics import METRICS
from foldstudio.scoring.results import Scores
from foldstudio.scoring.weighting.units import UNITS
from foldstudio.scoring.wording import comparison_text, model_sentences, score_text, scoring_sentence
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
            *_scores(study),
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

    return "\n".join(map(line, findings))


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
            columns[f"mean {name}{per}"] = [figure(mean) for mean in spread.means]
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
    text += f" Imbalance {figure(study.imbalance, 3)}"
    if study.random_balance:
        text += f", against {figure(study.random_balance.imbalance, 3)} for random folds"
    return wrapped(text + " (0 is perfectly even).")


def _scores(study: Study) -> Iterator[str]:
    scores, choices = study.scores, study.choices
    noun = study.data.groups.noun
    heading = scoring_sentence(choices.metric, choices.unit, noun, scores.positive if scores else None)
    if scores is None:
        yield heading
        return
    models = (*scores.predictions, *scores.baselines)
    rows = [(" ".join(one.name.split()), *map(score_text, one.by_unit.values())) for one in models]
    yield (
        wrapped(heading)
        + "\n"
        + aligned([("", *(f"per {noun.put_into(UNITS[unit].title)}" for unit in models[0].by_unit)), *rows])
    )
    yield "\n".join(map(wrapped, _score_notes(scores)))
    yield from measures_text(scores, noun)


def _reference_models(study: Study) -> str:
    if study.fits is None:
        return ""
    facts = [f"{label}: {text}." for label, text in model_facts(study, study.fits)]
    for model in study.fits.models:
        if mattering := [f"{quoted(name)} ({rise:+,.0%})" for name, rise in model.importance[:5] if rise >= 0.005]:
            facts.append(f"Shuffling raises the deviance of {quoted(model.name)} most for {listing(mattering)}.")
    return "\n".join(map(wrapped, [*facts, *study.fits.notes, *_refitted(study)]))


def _refitted(study: Study) -> Iterator[str]:
    leakage = study.scores.leakage if study.scores else None
    for name, one in leakage.models.items() if leakage else ():
        yield (
            f"Leakage check: {quoted(name)} has a {METRICS[one.metric].title} of {figure(one.row_wise)} on row-wise "
            f"folds and {figure(one.grouped)} on grouped folds."
        )


def _score_notes(scores: Scores) -> Iterator[str]:
    models = (*scores.predictions, *scores.baselines)
    yield from dict.fromkeys(s.reason for one in models for s in one.by_unit.values() if s.value is None and s.reason)
    yield from scores.notes
    for model in scores.predictions:
        yield " ".join([f"{quoted(model.name)}:", *model_sentences(model, scores.unit)])
    yield from (comparison_text(pair, scores.metric) for pair in scores.comparisons)
    if leakage := scores.leakage:
        yield (
            f"Leakage check: group-mean has a {METRICS[leakage.metric].title} of {figure(leakage.row_wise)} on "
            f"row-wise folds and {figure(leakage.grouped)} on grouped folds."
        )
