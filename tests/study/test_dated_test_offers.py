"""An audit of folds with a later test part leads, offer by offer, to the settings under which they are sound."""

import pytest

from foldstudio import InputError
from tests.studies import study_of

ROWS = {"id": list("ABCDAB"), "year": [2019, 2020, 2020, 2019, 2021, 2021], "fold": [*"1122", "test", "test"]}


def offers(rows, **settings):
    checks = study_of(rows, group="id", fold_column="fold", **settings).checks
    return [way.setting for one in checks if one.finding for way in one.finding.remedies]


def test_the_time_column_is_offered_and_then_the_start():
    assert (offers(ROWS), offers(ROWS, time="year")) == (["time"], ["test_from"])
    assert study_of(ROWS, group="id", fold_column="fold", time="year", test_from="2021").passed


def test_nothing_is_offered_where_the_folds_themselves_share_a_group():
    assert offers(ROWS | {"id": list("ABADAB")}) == []


@pytest.mark.parametrize("times", [ROWS["year"], [f"{year}-06-01" for year in ROWS["year"]]])
def test_a_year_with_a_fraction_is_not_taken_for_a_month(times):
    with pytest.raises(InputError, match="is not a time like"):
        study_of(ROWS | {"year": times}, group="id", fold_column="fold", time="year", test_from="2020.5")
