import numpy as np
import pandas as pd

from tests.studies import finding_of, ids_of_sizes, portfolio, study_of


def test_ordinary_data_gets_no_findings():
    assert study_of(portfolio(), group="policy", outcome="loss").findings == ()


def test_a_dominant_group_is_named_with_a_number_of_folds_that_fits():
    frame = {"policy": ids_of_sizes([30, *[2] * 35])}
    finding = finding_of(study_of(frame, group="policy", folds=10), "dominant-group")
    assert finding.message.startswith("Policy P000 holds 30% of the rows, so the score of fold")
    assert "P000" not in finding.anonymous
    assert finding.remedies[0].value == 3
    fewer = study_of(frame, group="policy", folds=3)
    assert finding_of(fewer, "large-group")
    assert not finding_of(fewer, "dominant-group")


def test_a_group_at_the_limit_is_not_dominant():
    assert not finding_of(study_of({"id": ids_of_sizes([55, *[1] * 45])}, group="id", folds=2), "dominant-group")
    assert finding_of(study_of({"id": ids_of_sizes([56, *[1] * 44])}, group="id", folds=2), "dominant-group")


def test_one_policy_with_most_of_the_losses():
    frame = portfolio()
    frame.loc[0, "loss"] = 3 * frame["loss"].sum()
    assert "P000 holds 75%" in finding_of(study_of(frame, group="policy", outcome="loss"), "dominant-outcome").message
    frame.loc[50, "loss"] = -1
    assert not finding_of(study_of(frame, group="policy", outcome="loss"), "dominant-outcome")


def test_rarity_is_counted_in_groups():
    frame = pd.DataFrame({"policy": ids_of_sizes([6] * 40)})
    frame["claim"] = np.where(frame["policy"] < "P002", "yes", "no")
    study = study_of(frame, group="policy", outcome="claim")
    assert 'Only 2 policies have "yes" in "claim", so 3 of 5 folds have none' in finding_of(study, "rare-class").message
    assert finding_of(study, "dominant-outcome")


def test_few_groups_are_stratified_only_on_request_if_the_outcome_is_a_number():
    frame = portfolio(policies=12)
    default = study_of(frame, group="policy", outcome="loss")
    assert default.choices.method == "greedy"
    assert finding_of(default, "few-groups").remedies[0].value == "leave-one-out"
    assert not finding_of(default, "stratified-few-groups")
    assert finding_of(study_of(frame, group="policy", outcome="loss", method="stratified"), "stratified-few-groups")
    assert finding_of(study_of(frame, group="policy", outcome="claim"), "stratified-few-groups")


def test_a_note_says_why_few_groups_are_even_in_size_only():
    frame = portfolio(policies=12)
    note = finding_of(study_of(frame, group="policy", outcome="loss"), "sizes-only")
    assert note.message.startswith('The folds are evened out in size, not in "loss". With only 12 policies')
    assert note.remedies[0].value == "stratified"
    for settings in ({"outcome": "loss", "method": "stratified"}, {"outcome": "claim"}, {}):
        assert not finding_of(study_of(frame, group="policy", **settings), "sizes-only")


def test_an_id_that_holds_nothing_together():
    assert finding_of(study_of({"id": range(40)}, group="id"), "id-is-unique")


def test_a_trait_that_varies_within_a_few_groups():
    frame = portfolio()
    frame["sex"] = np.where(frame["policy"].str[-1] < "5", "F", "M")
    frame["rare flag"] = frame.index == 1
    assert not finding_of(study_of(frame, group="policy"), "inconsistent-group")
    frame.loc[1, "sex"] = "M"
    message = finding_of(study_of(frame, group="policy"), "inconsistent-group").message
    assert message.startswith('"sex" stays the same within nearly every policy, but varies within 1 (P000)')


def test_copies_under_another_id_matter_only_in_another_fold():
    frame = portfolio().assign(fold=lambda rows: rows["policy"].str[-1].astype(int) % 2)
    for fold, is_found in ((0, False), (1, True)):
        copied = pd.concat([frame, frame.head(2).assign(policy="copy", fold=fold)])
        assert bool(finding_of(study_of(copied, group="policy", fold_column="fold"), "duplicate-rows")) == is_found


def test_rows_that_are_equal_by_chance_are_not_copies():
    assert not finding_of(study_of(portfolio()[["policy", "claim", "region"]], group="policy"), "duplicate-rows")


def test_repeats_that_cannot_differ():
    study = study_of({"id": ids_of_sizes([5, 4, 3])}, group="id", folds=3, repeats=2)
    assert "only one plan" in finding_of(study, "identical-repeats").message
    assert not finding_of(study_of(portfolio(), group="policy", repeats=3), "identical-repeats")


def numbered_policies(**columns):
    frame = portfolio()
    number = frame["policy"].str[1:].astype(int)
    return frame.assign(**{name: np.select(*zip(*rule(number), strict=True), "") for name, rule in columns.items()})


def test_a_part_that_only_trains_is_no_measure_of_a_fair_fold():
    frame = numbered_policies(f=lambda n: [(n == 0, "-1"), (n % 2 == 0, "0"), (n % 2 == 1, "1")])
    assert study_of(frame, group="policy", outcome="loss", fold_column="f").findings == ()


def test_one_validated_label_beside_training_is_a_holdout_whose_blanks_are_named():
    frame = numbered_policies(f=lambda n: [(n < 20, "0"), (n < 100, "-1")])
    study = study_of(frame, group="policy", fold_column="f")
    assert study.plan.shape == "holdout"
    assert f"no role to {(frame['f'] == '').sum()} rows" in finding_of(study, "unused-rows").message


def test_a_test_part_that_another_column_trains_on():
    frame = numbered_policies(
        a=lambda n: [(n < 20, "test"), (n < 70, "1"), (n >= 70, "2")],
        b=lambda n: [(n < 10, "test"), (n < 60, "1"), (n >= 60, "2")],
    )
    assert finding_of(study_of(frame, group="policy", fold_column=("a", "b")), "test-part-reused")
    assert not finding_of(study_of(frame, group="policy", repeats=2, test_share=0.2), "test-part-reused")


def test_splits_that_are_copies_and_leave_rows_unscored():
    def sides(number):
        return [(number < 20, "validate"), (number >= 20, "train")]

    study = study_of(numbered_policies(a=sides, b=sides), group="policy", fold_column=("a", "b"))
    assert "only 1 is different" in finding_of(study, "identical-repeats").message
    assert finding_of(study, "unvalidated-rows")


def test_a_test_share_that_kept_folds_put_out_of_reach():
    frame = numbered_policies(f=lambda n: [(n < 55, "1"), (n < 110, "2")])
    assert (
        "not the 30%"
        in finding_of(study_of(frame, group="policy", keep_folds="f", test_share=0.3), "share-missed").message
    )


def test_auc_that_uneven_folds_bias():
    settings = {"group": "policy", "outcome": "claim", "metric": "auc"}
    assert finding_of(study_of(portfolio(), method="leave-one-out", **settings), "pooling-bias")
    assert not finding_of(study_of(portfolio(), **settings), "pooling-bias")
