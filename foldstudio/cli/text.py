"""The summaries that the commands print for people."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from foldstudio.audit.sentences import assurance, failures
from foldstudio.base.findings import Finding
from foldstudio.base.settings.remedy import option_words
from foldstudio.base.system.shells import shell_phrase
from foldstudio.base.words import ROW, Noun, listing, quoted
from foldstudio.cli.terminal import aligned, wrapped
from foldstudio.report.command import remedy_for_shell
from foldstudio.report.document import Block, Facts, Paragraph, TableBlock
from foldstudio.report.presenter import Presenter
from foldstudio.report.sections.balance import balance_blocks, brief_balance_blocks
from foldstudio.report.sections.checks import check_blocks, leak_blocks
from foldstudio.report.sections.ladder import gain_heading, ladder_caption, rung_text
from foldstudio.report.sections.models import model_blocks, predictor_question
from foldstudio.report.sections.ranking import by_blocks
from foldstudio.report.sections.scores import (
    answer_sentence,
    detail_blocks,
    measure_text,
    ranked_tables,
    reading_sentences,
)
from foldstudio.report.sections.segments import failure_blocks
from foldstudio.report.sections.thresholds import threshold_blocks
from foldstudio.report.shown_findings import needs_reading, shown_findings
from foldstudio.report.verdict import verdict_of, with_caution
from foldstudio.study.study import Study
from foldstudio.suggestions.columns import FirstSuggestion
from foldstudio.table.table import Table

_MOST_LINES = 32
# A summary's paragraphs are taken in this order while they fit. Those of the first rank are always printed.
_ALWAYS, _LADDER, _NOTE, _READING, _FOLDS, _BALANCE = range(6)
_CONFIRM = "Leave one out with --exclude, or confirm them all with --predictors-confirmed."
_OTHER_NOTE = Noun("more note", "more notes")
_VERDICTS = {"passed": "OK      ", "open": "OK, BUT ", "suspect": "SUSPECT ", "failed": "FAILED  "}
_LEADS = {"error": "ERROR   ", "warning": "Warning ", "info": "Note    "}


def table_text(table: Table, summary: dict[str, Any], first: FirstSuggestion) -> str:
    header = f"header on row {summary['header_row']}" if summary["header_row"] else "no header row"
    facts = [f"{_file(table)}: {ROW.counted(len(table))}", f"{len(table.names):,} columns"]
    facts += [header] if table.source and table.source.has_layout else []
    for key, name in (("delimiter", "separator"), ("decimal", "decimal mark"), ("encoding", "encoding")):
        facts += [f"{name} {summary[key]!r}"] if summary.get(key) else []
    others = [quoted(sheet) for sheet in summary["sheets"] if sheet != summary["sheet"]]
    heading = ", ".join(facts) + "." + (f" Other sheets: {listing(others, most=10)}." if others else "")
    columns = [(" ".join(column["name"].split()), column["kind"]) for column in summary["columns"]]
    listed = aligned([("column", "kind"), *columns], 2)
    return _paragraphs([wrapped(heading), listed, _suggested(first), _findings(shown_findings(table.findings))])


def _suggested(first: FirstSuggestion) -> str:
    """Give the options to start with, ready to paste."""
    lines = [f"There is one row for each {first.each.one if first.each else 'ID'}."] if first.group == () else []
    if options := [word for name, value in first.settings().items() for word in option_words(name, value)]:
        lines += [f"Suggested for foldstudio make: {shell_phrase(options)}"]
    if first.time:
        lines += [f"The rows' time seems to be: {shell_phrase(option_words('time', first.time))}"]
    return "\n".join(lines)


def study_text(study: Study, verbose: bool = False, closing: str = "") -> str:
    """Fit the summary on one screen, unless warnings or the tables that were asked for need more."""
    presenter = Presenter(study, show_ids=True)
    ranked = [(rank, text) for rank, text in _summary(presenter) if text]
    if verbose:
        return _paragraphs([*(text for rank, text in ranked if rank != _FOLDS), *_details(presenter), closing])
    # Each paragraph takes an empty line too, and the last line points to the rest.
    room, kept = _MOST_LINES - len(closing.splitlines()) - 1, set()
    for place, (rank, text) in sorted(enumerate(ranked), key=lambda one: one[1][0]):
        lines = text.count("\n") + 2
        if rank == _ALWAYS or lines <= room:
            kept.add(place)
            room -= lines
    notes = sum(rank == _NOTE for place, (rank, _) in enumerate(ranked) if place not in kept)
    pointer = f"--verbose gives {_OTHER_NOTE.counted(notes) + ' and ' if notes else ''}the details."
    return _paragraphs([*(ranked[place][1] for place in sorted(kept)), f"{closing}\n{pointer}".lstrip()])


def _summary(presenter: Presenter) -> Iterator[tuple[int, str]]:
    study, scores = presenter.study, presenter.study.scores
    sentence, table = _texts(brief_balance_blocks(presenter))
    yield from ((_ALWAYS, _verdict(study)), (_FOLDS, table), (_BALANCE, sentence))
    findings = shown_findings(study.findings)
    yield _ALWAYS, _findings(filter(needs_reading, findings), study)
    yield from ((_NOTE, _findings([one], study)) for one in findings if not needs_reading(one))
    measure = wrapped(measure_text(presenter, explained=False))
    if scores is None or not scores.predictions:
        yield _ALWAYS, f"{wrapped(answer_sentence(presenter))}\n{measure}" if scores else measure
        return
    yield _ALWAYS, wrapped(with_caution(answer_sentence(presenter), study))
    yield _ALWAYS, "\n".join([*_texts(ranked_tables(presenter)), measure])
    yield _READING, wrapped(" ".join(reading_sentences(scores)))
    yield _ALWAYS, "\n".join(_texts([*by_blocks(presenter), *threshold_blocks(scores, study.settings.threshold)]))
    if ladder := scores.ladder:
        rungs = "; ".join(f"{rung.label} {rung_text(rung)}" for rung in ladder.rungs)
        yield _LADDER, wrapped(f"{gain_heading(scores, ladder)}, if the model must predict new: {rungs}.")
    for question in predictor_question(study):
        yield _ALWAYS, wrapped(f"{question.lead} {question.text} {_CONFIRM}")


def _details(presenter: Presenter) -> Iterator[str]:
    study, scores = presenter.study, presenter.study.scores
    if scores:
        yield wrapped(ladder_caption(scores, scores.ladder)) if scores.ladder else ""
        yield from _texts([*failure_blocks(presenter, scores), *detail_blocks(presenter), *model_blocks(study)])
    yield from _texts([*balance_blocks(presenter), *check_blocks(presenter), *leak_blocks(presenter)])


def _texts(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, TableBlock) and block.text_columns < len(block.header):
            yield aligned([block.header, *block.rows], block.text_columns)
        elif isinstance(block, TableBlock | Facts):
            # Cells of sentences are too long to line up.
            rows: Sequence[Sequence[str]] = block.pairs if isinstance(block, Facts) else block.rows
            yield "\n".join(wrapped(f"{label}: {'. '.join(cells)}") for label, *cells in rows)
        elif isinstance(block, Paragraph):
            yield wrapped(f"{block.lead} {block.text}".strip())


def _verdict(study: Study) -> str:
    data, choices = study.data, study.choices
    counts = [
        ROW.counted(len(study.table)),
        *([data.groups.noun.counted(data.groups.count)] * data.groups.is_grouped),
    ]
    seed = f", seed {choices.seed}" if not study.settings.fold_column else ""
    heading = (
        f"{_file(study.table)}: {', '.join(counts)}. {choices.method_title}{seed}; fingerprint {study.fingerprint}."
    )
    text = f"These folds failed their checks: {failures(study.checks, data)}"
    if study.passed:
        text = assurance(study.checks, data, study.plan, study.leaks)
    verdict = verdict_of(study)
    text = f"a question is open. {text}" if verdict == "open" else text
    return f"{wrapped(heading)}\n{wrapped(text, _VERDICTS[verdict])}"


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
