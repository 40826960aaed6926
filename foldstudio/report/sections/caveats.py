"""This section lists the risks that remain even when the folds pass every check."""

from collections.abc import Iterator

from foldstudio.report.document import Block, Paragraph
from foldstudio.report.presenter import Presenter


def limit_blocks(presenter: Presenter) -> Iterator[Block]:
    study, group = presenter.study, presenter.group
    yield Paragraph(
        "Scaling, filling in blanks, encoding categories and choosing predictors must be fitted on each split's "
        "training rows alone.",
        lead="Preparing the data.",
    )
    if study.data.groups.ids:
        yield Paragraph(
            f"One {group.one} under two IDs is found only if the IDs are spelled alike or other columns identify it.",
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
    reach = " The search finds only a single column that all but states the outcome."
    yield Paragraph(
        f"Every predictor must be known at the time of the prediction.{reach if searched else ''}{untested}",
        lead="Hindsight.",
    )
    has_test_part = study.plan.has_test_part and not (study.settings.score_test or study.settings.test_opened)
    remedy = "Score the test part once, after all choices are made." if has_test_part else "Confirm it on fresh data."
    yield Paragraph(f"The best of many models tried on the same rows looks better than it is. {remedy}", lead="Tuning.")
    if study.settings.scored_columns:
        yield Paragraph(
            "The table cannot show that each prediction came from a model that was not trained on its row's fold.",
            lead="The predictions.",
        )
