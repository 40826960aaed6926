from foldstudio.scoring.final_score import plan_of_test_part
from tests.studies import study_of


def test_the_final_model_does_not_train_on_rows_that_the_gap_left_out():
    frame = {"id": list("ABCDEFG"), "year": range(2001, 2008), "fold": [*"1212", None, "test", "test"]}
    study = study_of(frame, group="id", fold_column="fold", time="year", test_from=2006, gap=1)
    ((train, test),) = plan_of_test_part(study.plan).splits()
    assert (train.tolist(), test.tolist()) == ([0, 1, 2, 3], [5, 6])
