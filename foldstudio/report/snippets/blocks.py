"""Python and R code that reads the labelled table, makes this plan's splits and scores a model as the report does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from foldstudio.base.words import agree, listing, quoted
from foldstudio.engine.plan import Labelling
from foldstudio.report.document import Block, Code, Paragraph
from foldstudio.report.markup import template
from foldstudio.report.presenter import Presenter
from foldstudio.report.snippets.labelled_file import labelled_file, literal
from foldstudio.report.snippets.line_breaks import within_page
from foldstudio.report.snippets.scoring import scoring_of
from foldstudio.study.study import Study
from foldstudio.table.cells.as_text import cell_text

_MOST_LISTED_COLUMNS = 3


@dataclass(frozen=True)
class _Spellings:
    """The cell texts that stand for each role."""

    unused: list[str]
    only_trained: list[str]
    # Those of one split are its validation rows; in a k-fold plan each is a fold.
    validated: list[str]
    # Whether each fold is spelled in one way.
    plain: bool


def snippet_blocks(presenter: Presenter, table_name: str | None = None) -> Iterator[Block]:
    """Write the Python and R code. `table_name` names the labelled table, if it is exported with the report."""
    study = presenter.study
    if study.plan.read_from and study.plan.read_from != study.column_names:
        yield Paragraph("No code is given, since the table does not hold these folds as one column for each repeat.")
        return
    if study.settings.fold_column and study.settings.group_pattern and presenter.excluded_rows:
        yield Paragraph("No code is given, since it would use the rows in which the ID's pattern finds nothing.")
        return
    names, file = study.column_names, labelled_file(study, table_name)
    stem, shown = _numbered_stem(names), [quoted(name) for name in names]
    named = listing(shown) if stem is None else f"{shown[0]} to {shown[-1]}"
    columns = f"{agree(len(names), 'column', 'columns')} {named}"
    spellings, scoring = _spellings(study), scoring_of(study)
    if not spellings.plain:
        yield Paragraph(f"No code is given, since the {columns} would first need each label spelled in one way.")
        return
    export = f"The labelled table is {file.name}. " if table_name else f"Export the labelled table as {file.name}. "
    score = " and scores your model as this report does" if scoring else ""
    limit = " It does not score a time to an event." if study.data.outcome is not None and not scoring else ""
    yield Paragraph(f"{export}This code makes the splits from its {columns}{score}.{limit}")
    inner = study.plan.inner_names
    values = {
        "inner": inner,
        "file": file,
        "columns": names,
        "stem": stem if all(file.places[name] == name for name in names) else None,
        "k_fold": study.plan.is_k_fold,
        "spellings": spellings,
        # Folds that came with the data may label rows that were left out for having no ID.
        "ids": study.data.groups.columns if presenter.excluded_rows and names[0] in study.table.names else (),
        "scoring": scoring,
        "by_repeat": study.plan.repeats > 1,
        "text": literal,
    }
    yield Code("Python, with scikit-learn", within_page(template("snippet.py.jinja").render(values).strip()))
    yield Code("R, with rsample", within_page(template("snippet.R.jinja").render(values).strip()))


def _spellings(study: Study) -> _Spellings:
    unused, plain = {""}, True
    only_trained: set[str] = set()
    validated: set[str] = set()
    for name, labelling in zip(study.column_names, study.plan.labellings, strict=True):
        is_validated = np.isin(np.arange(len(labelling.labels)), labelling.validated).tolist()
        pairs = _spelled_labels(study, name, labelling)
        for code, text in pairs:
            if code >= 0 and is_validated[code]:
                validated.add(text)
            else:
                (only_trained if code >= 0 and labelling.trains[code] else unused).add(text)
        folds = [code for code, _ in pairs if code >= 0 and is_validated[code]]
        plain &= not study.plan.is_k_fold or len(folds) == len(set(folds))
    plain &= validated.isdisjoint(unused | only_trained) and unused.isdisjoint(only_trained)
    return _Spellings(sorted(unused), sorted(only_trained), sorted(validated), plain)


def _spelled_labels(study: Study, name: str, labelling: Labelling) -> set[tuple[int, str]]:
    """Each label's place with each text that stands for it in the labelled table."""
    if name not in study.table.names:
        return set(enumerate(labelling.labels))
    cells = pc.dictionary_encode(cell_text(study.table.column(name).cells).fill_null("").combine_chunks())
    texts, included = cells.dictionary.to_pylist(), study.data.groups.included
    keys = np.unique(labelling.codes[included].astype(np.int64) * len(texts) + cells.indices.to_numpy()[included])
    pairs = {(code, texts[place]) for code, place in (divmod(key, len(texts)) for key in keys.tolist())}
    # A blank that has a label is one that gets filled in.
    return {(code, text if text.strip() or code < 0 else labelling.labels[code]) for code, text in pairs}


def _numbered_stem(names: Sequence[str]) -> str | None:
    """What many columns that are numbered from 1 start with."""
    stem = re.sub(r"1$", "", names[0])
    numbered = list(names) == [f"{stem}{number}" for number in range(1, len(names) + 1)]
    return stem if numbered and len(names) > _MOST_LISTED_COLUMNS else None
