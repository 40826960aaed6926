"""The checks of a test part's start, a gap and a window fail plans that are one row out."""

import pytest

from tests.studies import study_of

DAYS = ["2021-01-30", "2021-01-31", "2021-02-27", "2021-02-28", "2021-03-31", "2021-04-01"]
WORDS = {"r": "train", "v": "validate", "t": "test", "-": None}


def failed(labels, ids="ABCDEF", days=DAYS, **settings):
    frame = {"id": list(ids), "day": days, "part": [WORDS.get(one, one) for one in labels]}
    study = study_of(frame, group="id", time="day", fold_column="part", **settings)
    return [check.code for check in study.checks if not check.passed]


@pytest.mark.parametrize(
    ("sound", "broken", "settings", "code"),
    [
        ("rrr-vv", "rrrrvv", {"gap": "1m"}, "gap-too-short"),
        ("rrr-vv", "rrrrvv", {"gap": "31d"}, "gap-too-short"),
        ("rr--vv", "rrr-vv", {"gap": 2}, "gap-too-short"),
        ("r-v-tt", "r-vvtt", {"gap": 1}, "gap-too-short"),
        ("121-tt", "1212tt", {"gap": 1, "test_from": "2021-03"}, "gap-too-short"),
        ("-rrrvv", "rrrrvv", {"window": "28d"}, "window-too-long"),
        ("--rrvv", "-rrrvv", {"window": 2}, "window-too-long"),
        ("rrrrtt", "rrrttt", {"test_from": "2021-03"}, "test-part-leak"),
        ("rrrrtt", "rrrr-t", {"test_from": "2021-03"}, "test-part-leak"),
        ("1212tt", "12121t", {"test_from": "2021-03"}, "test-part-leak"),
        ("1212tt", "121212", {"test_from": "2021-03"}, "test-part-leak"),
        ("1212tt", "1-12tt", {"test_from": "2021-03"}, "invalid-plan"),
        ("1212tt", "-212tt", {"test_from": "2021-03"}, "invalid-plan"),
        ("1212tt", "121-tt", {"test_from": "2021-03"}, "invalid-plan"),
        ("1212tt", "1222tt", {"test_from": "2021-03", "ids": "ABADAF"}, "group-leak"),
        ("1212-t", "1212tt", {"test_from": "2021-03", "ids": "ABCDAF", "target": "new"}, "group-leak"),
        ("-212tt", "1212tt", {"test_from": "2021-03", "days": [None, *DAYS[1:]]}, "test-part-leak"),
    ],
)
def test_a_plan_that_is_one_row_out_fails(sound, broken, settings, code):
    assert (failed(sound, **settings), failed(broken, **settings)) == ([], [code])
