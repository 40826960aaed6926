"""A study that is revised says just what a study made afresh says, so no setting claims too late a stage."""

from dataclasses import replace

import pytest

from foldstudio.report.summary.summary import study_summary
from foldstudio.study.make import make_study
from foldstudio.study.revise import revise_study
from tests.studies import portfolio, study_of

BOOK = portfolio().eval("guess = loss * 0.5 + 9 \n fee = loss * 2")
CHANGES = [
    *({"metric": metric} for metric in ("mae", "gini", "tweedie-deviance")),
    {"unit": "group"},
    {"by": "region"},
    {"prediction_is": "total"},
    {"tariff": "fee"},
    {"exclude": "fee"},
    {"score_test": True},
    {"test_opened": True},
    {"dismiss": "giveaway-column:fee=Set at sale"},
    {"seed": 7},
    {"folds": 3, "inner_folds": 2},
    {"method": "random", "exclude": "fee"},
]


@pytest.mark.parametrize("change", CHANGES, ids=str)
def test_a_change_and_its_undoing_give_what_making_the_study_afresh_gives(change):
    first = study_of(BOOK, group="policy", outcome="loss", weight="exposure", prediction="guess", test_share=0.2)
    before, settings = study_summary(first), replace(first.settings, **change)
    revised = revise_study(first.table, settings, [first])
    assert study_summary(revised) == study_summary(make_study(first.table, settings)) != before
    assert study_summary(revise_study(first.table, first.settings, [revised])) == before
