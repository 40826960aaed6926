"""This section lists the risks that remain even when the folds pass every check."""

from collections.abc import Iterator

from foldstudio.base.words import listing
from foldstudio.report.document import Block, Paragraph
from foldstudio.report.presenter import Presenter


def limit_blocks(presenter: Presenter) -> Iterator[Block]:
    study, group = presenter.study, presenter.group
    yield Paragraph(
        "Scaling, filling in blanks, encoding categories and choosing predictors must be fitted on each split's "
        "training rows alone. Otherwise the held-out rows leak into the model.",
        lead="Preparing the data.",
    )
    if study.data.groups.ids:
        yield Paragraph(
            f"Do not use {listing(study.data.groups.columns)} as a predictor unless the model can handle an ID "
            f"that it has not seen. One {group.one} under two IDs is found only if the IDs are spelled alike or "
            "other columns identify it, and counts as two unless the IDs are joined.",
            lead="The ID.",
        )
    else:
        yield Paragraph(
            "If several rows describe the same person or thing, these folds may separate them and flatter a model.",
            lead="Related rows.",
        )
    untested = (
        ""
        if study.choices.target.in_time_order or study.choices.test_from
        else " These folds do not test change over time."
    )
    searched = any(
        one.search.code == "giveaway-column" and not one.result.unchecked for one in presenter.leaks.outcomes
    )
    reach = (
        " The search finds a single column that all but states the outcome. It misses a weaker hint, one spread over "
        "several columns, and any predictor that is added later."
    )
    yield Paragraph(
        f"Every predictor must be known at the time of the prediction.{reach if searched else ''}{untested}",
        lead="Hindsight.",
    )
    has_test_part = study.plan.has_test_part
    remedy = "Score the test part once, after all choices are made." if has_test_part else "Confirm it on fresh data."
    yield Paragraph(f"The best of many models tried on the same rows looks better than it is. {remedy}", lead="Tuning.")
    if study.scores and study.scores.predictions:
        yield Paragraph(
            "Each prediction is taken to come from a model that was not trained on its row's fold. "
            "That cannot be checked from the table.",
            lead="The predictions.",
        )
